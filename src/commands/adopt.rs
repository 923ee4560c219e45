//! `scaffold adopt`.

use std::io;
use std::path::PathBuf;

use serde_json::Value;

use super::generate::{self, Options};
use super::output::{self, counted};
use super::{Format, Invocation, Status, prompt};
use crate::adopt::{self, Adopted, Assignment, Choices};
use crate::diagnostic::{Diagnostics, WayOut};
use crate::pipeline::Request;
use crate::source::Sources;
use crate::state::State;
use crate::{limits, workspace};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tofu -chdir=../old state pull | scaffold adopt --state - --dry-run --diff\n  \
    scaffold adopt --state old.tfstate --stack web --import --only module.web"
)]
pub struct Args {
    /// The estate's state, as `state pull` prints it; `-` is standard input
    #[arg(long, value_name = "FILE")]
    state: PathBuf,

    /// The stack that gets the entries, if there are several
    #[arg(long, value_name = "NAME")]
    stack: Option<String>,

    /// Write `import` IDs for a fresh state, in place of moves within this one
    #[arg(long)]
    import: bool,

    /// Adopt only this module, resource or type
    #[arg(long, value_name = "ADDRESS", requires = "import")]
    only: Vec<String>,

    /// Where a provider's resources go, as in `openstack.paris=eu` or `ibm=cloud/eu-de`
    #[arg(long, value_name = "PROVIDER=PLACE")]
    place: Vec<Assignment>,

    /// Stop managing what cannot be adopted, and keep it in the cloud
    #[arg(long, conflicts_with = "import")]
    forget_rest: bool,

    #[command(flatten)]
    options: Options,
}

pub fn run(invocation: &Invocation, args: Args) -> io::Result<Status> {
    let Args {
        state: path,
        stack,
        import,
        only,
        place,
        forget_rest,
        options,
    } = args;
    let bytes = workspace::read_argument(&path, limits::RECORD_BYTES)?;
    let state = State::parse(&bytes)
        .map_err(io::Error::other)
        .map_err(workspace::about(&path))?;
    let workspace = invocation.workspace()?;
    let mut choices = Choices {
        stack,
        import,
        only,
        places: place,
        forget_rest,
    };
    let may_ask = invocation.may_ask();
    let (adopted, findings) = loop {
        let (mut sources, mut diagnostics) = (Sources::default(), Diagnostics::default());
        let adopted = adopt::adopt(&workspace, &state, &choices, &mut sources, &mut diagnostics);
        let findings = diagnostics.into_sorted();
        if let Some(adopted) = adopted {
            break (adopted, findings);
        }
        let question = findings.iter().find(|found| found.is_error());
        let question = question.filter(|refusal| may_ask && !refusal.ways_out.is_empty());
        match question
            .map(|refusal| prompt::choose(refusal, &sources))
            .transpose()?
            .flatten()
        {
            Some(WayOut::AdoptInto { stack }) => choices.stack = Some(stack.clone()),
            Some(WayOut::AdoptAt { provider, place }) => choices.places.push(Assignment {
                provider: provider.clone(),
                place: place.clone(),
            }),
            Some(_) => choices.forget_rest = true,
            None => {
                return output::report(
                    invocation,
                    &findings,
                    &sources,
                    "Nothing was written.\n",
                    || Value::Null,
                );
            }
        }
    };

    let Adopted {
        edited,
        adoption,
        resources,
        entries,
    } = adopted;
    let stack = adoption.stack.clone();
    let request = Request {
        stacks: vec![stack.clone()],
        adoption: Some(adoption),
        ..options.request()
    };
    let mut outcome = generate::regenerate(invocation, &workspace, &edited, &options, request)?;
    outcome.diagnostics.extend(findings);
    let status = generate::report(invocation, &outcome, &options)?;
    let written = outcome.stacks.iter().find(|written| written.name == stack);
    if let Some(written) = written.filter(|_| invocation.format == Format::Human && resources > 0) {
        let (what, folder) = (counted(resources, "resource"), &written.folder);
        let verb = if options.dry_run {
            "Would adopt"
        } else {
            "Adopted"
        };
        let next = match import {
            true => {
                "After the apply, take them out of the old state with `tofu state rm`.".to_owned()
            }
            false => format!(
                "Plan {folder} against that same state: give the stack its `backend`, or copy the file there."
            ),
        };
        let entries = format!(
            "{entries} {}",
            if entries == 1 { "entry" } else { "entries" }
        );
        output::out(&format!("{verb} {what} as {entries}.\n{next}\n"))?;
    }
    Ok(status)
}

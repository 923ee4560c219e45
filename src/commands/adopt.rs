//! `scaffold adopt`.

use std::io;
use std::path::PathBuf;

use serde_json::Value;

use super::generating::regenerate;
use super::invocation::{Format, Invocation, Status};
use super::options::Options;
use super::outcome;
use super::output::{self, counted};
use super::prompt;
use crate::adopt::{self, Adopted, Choices, Note, ProviderPlace, UserData};
use crate::diagnostic::{Diagnostic, Diagnostics, WayOut, list};
use crate::limits;
use crate::pipeline::Request;
use crate::source::Sources;
use crate::state::State;
use crate::workspace::{self, Workspace};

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
    place: Vec<ProviderPlace>,

    /// Stop managing what cannot be adopted, and keep it in the cloud
    #[arg(long, conflicts_with = "import")]
    forget_rest: bool,

    /// Take a file as an entry's user data if its hash is the state's, as in `instances.web=web.yaml`
    #[arg(long, value_name = "ENTRY=FILE", value_parser = entry_and_file)]
    user_data: Vec<(String, PathBuf)>,

    #[command(flatten)]
    options: Options,
}

fn entry_and_file(text: &str) -> Result<(String, PathBuf), &'static str> {
    let (entry, file) = text
        .split_once('=')
        .ok_or("write it as in `instances.web=web.yaml`")?;
    Ok((entry.to_owned(), file.into()))
}

pub fn run(invocation: &Invocation, args: Args) -> io::Result<Status> {
    let bytes = workspace::read_argument(&args.state, limits::RECORD_BYTES)?;
    let state = State::parse(&bytes)
        .map_err(io::Error::other)
        .map_err(workspace::about(&args.state))?;
    let workspace = invocation.workspace()?;
    let mut user_data = Vec::new();
    for (entry, file) in args.user_data {
        let path = workspace.path_of(&file).map_err(workspace::about(&file))?;
        user_data.push(UserData { entry, path });
    }
    let mut choices = Choices {
        user_data,
        stack: args.stack,
        import: args.import,
        only: args.only,
        places: args.place,
        forget_rest: args.forget_rest,
    };
    // Each answer settles one refusal, and the next try may show another.
    loop {
        let mut sources = Sources::default();
        let mut diagnostics = Diagnostics::default();
        let adopted = adopt::adopt(&workspace, &state, &choices, &mut sources, &mut diagnostics);
        let findings = diagnostics.into_sorted();
        if let Some(adopted) = adopted {
            return write(
                invocation,
                &workspace,
                adopted,
                findings,
                &choices,
                &args.options,
            );
        }
        if !(invocation.may_ask() && ask(invocation, &findings, &sources, &mut choices)?) {
            let text = "Nothing was written.\n";
            return output::report(invocation, &findings, &sources, text, || Value::Null);
        }
    }
}

/// Adds the user's way out of the first refusal to the choices. False if there is none, or the
/// user stops.
fn ask(
    invocation: &Invocation,
    findings: &[Diagnostic],
    sources: &Sources,
    choices: &mut Choices,
) -> io::Result<bool> {
    let Some(refusal) = findings.iter().find(|found| found.is_error()) else {
        return Ok(false);
    };
    if refusal.ways_out.is_empty() {
        return Ok(false);
    }
    match prompt::choose(invocation, refusal, sources)?.cloned() {
        Some(WayOut::AdoptInto { stack }) => choices.stack = Some(stack),
        Some(WayOut::AdoptAt { provider, place }) => {
            choices.places.push(ProviderPlace { provider, place })
        }
        Some(WayOut::ForgetRest) => choices.forget_rest = true,
        Some(_) | None => return Ok(false),
    }
    Ok(true)
}

/// Generates the stack with its new entries, and says what is left to do.
fn write(
    invocation: &Invocation,
    workspace: &Workspace,
    adopted: Adopted,
    findings: Vec<Diagnostic>,
    choices: &Choices,
    options: &Options,
) -> io::Result<Status> {
    let name = adopted.adoption.stack.clone();
    let request = Request {
        stacks: vec![name.clone()],
        adoption: Some(adopted.adoption),
        ..options.request()
    };
    let mut outcome = regenerate(invocation, workspace, &adopted.edited, options, request)?;
    outcome.diagnostics.extend(findings);
    if invocation.format != Format::Human {
        outcome
            .diagnostics
            .extend(adopted.untold.iter().map(Note::as_warning));
    }
    let status = outcome::report(invocation, &outcome, options)?;
    if invocation.format == Format::Human
        && adopted.resources > 0
        && let Some(stack) = outcome.stacks.iter().find(|stack| stack.name == name)
    {
        let verb = if options.dry_run {
            "Would adopt"
        } else {
            "Adopted"
        };
        let resources = counted(adopted.resources, "resource");
        let entries = match adopted.entries {
            1 => "1 entry".to_owned(),
            count => format!("{count} entries"),
        };
        let next = invocation
            .engine()
            .retell(&next_step(choices, &stack.folder));
        output::out(&format!("{verb} {resources} as {entries}.\n{next}\n"))?;
        output::out(&untold(&adopted.untold))?;
    }
    Ok(status)
}

fn untold(notes: &[Note]) -> String {
    let line = |note: &Note| {
        format!(
            "  - {}: {}\n    {}\n",
            note.what,
            list(&note.entries),
            note.advice
        )
    };
    match notes {
        [] => String::new(),
        _ => {
            "\nBefore the first edit, see to what the state does not tell:\n".to_owned()
                + &notes.iter().map(line).collect::<String>()
        }
    }
}

fn next_step(choices: &Choices, folder: &str) -> String {
    if choices.import {
        "After the apply, take them out of the old state with `tofu state rm`.".to_owned()
    } else {
        format!(
            "Plan {folder} against that same state: give the stack its `backend`, or copy the file there."
        )
    }
}

//! `scaffold generate`.

use std::collections::BTreeMap;
use std::io;

use serde_json::json;

use super::generating::regenerate;
use super::invocation::{Invocation, Status};
use super::options::Options;
use super::{outcome, output, revisions};
use crate::diagnostic::{Code, Diagnostic, error, list};
use crate::pipeline::Request;
use crate::writes::Writes;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  scaffold generate --diff\n  scaffold generate --forget eu/SBG5"
)]
pub struct Args {
    /// Write nothing, and fail if the output is stale
    #[arg(long)]
    check: bool,

    /// Change only this stack
    #[arg(long, value_name = "NAME")]
    stack: Vec<String>,

    /// Take this git revision as what was applied, as after a revert
    #[arg(long, value_name = "REV")]
    since: Option<String>,
    #[command(flatten)]
    options: Options,
}

pub fn run(invocation: &Invocation, args: Args) -> io::Result<Status> {
    let workspace = invocation.workspace()?;
    let mut options = args.options;
    options.dry_run |= args.check;
    let since = match args
        .since
        .map(|name| revisions::lock_at(&workspace, &name))
        .transpose()?
        .transpose()
    {
        Ok(since) => since,
        Err(problem) => return output::refusal(invocation, *problem, json!({})),
    };
    let request = Request {
        stacks: args.stack,
        since,
        ..options.request()
    };
    let mut outcome = regenerate(invocation, &workspace, &BTreeMap::new(), &options, request)?;
    if args.check && !outcome.writes.is_empty() {
        outcome.diagnostics.push(stale(&outcome.writes));
    }
    outcome::report(invocation, &outcome, &options)
}

fn stale(writes: &Writes) -> Diagnostic {
    error(
        Code::OutputStale,
        "the generated code is not what the inventory gives",
    )
    .note(list(writes.all().map(|change| &change.path)))
    .help("run `scaffold generate`, and commit the result")
}

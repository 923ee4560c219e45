//! `scaffold prune`.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use super::generating::regenerate;
use super::invocation::{Invocation, Status};
use super::options::Options;
use super::outcome;
use crate::pipeline::Request;
use crate::state::State;
use crate::{limits, workspace};

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  tofu -chdir=terraform/prod state pull | scaffold prune --state -"
)]
pub struct Args {
    /// The stack's state after the apply; `-` is standard input
    #[arg(long, value_name = "FILE")]
    state: PathBuf,

    #[command(flatten)]
    options: Options,
}

pub fn run(invocation: &Invocation, args: Args) -> io::Result<Status> {
    let request = Request {
        prune: Some(read_state(&args.state)?),
        ..args.options.request()
    };
    let workspace = invocation.workspace()?;
    let outcome = regenerate(
        invocation,
        &workspace,
        &BTreeMap::new(),
        &args.options,
        request,
    )?;
    outcome::report(invocation, &outcome, &args.options)
}

fn read_state(path: &Path) -> io::Result<State> {
    let bytes = workspace::read_argument(path, limits::RECORD_BYTES)?;
    // `state pull` prints nothing for a stack that was never applied.
    if bytes.trim_ascii().is_empty() {
        return Ok(State::default());
    }
    State::parse(&bytes)
        .map_err(io::Error::other)
        .map_err(workspace::about(path))
}

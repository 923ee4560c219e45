//! `scaffold prune`.

use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;

use super::generate::{self, Options};
use super::{Invocation, Status};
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
    let bytes = workspace::read_argument(&args.state, limits::RECORD_BYTES)?;
    // `state pull` prints nothing for a stack that was never applied.
    let state = if bytes.trim_ascii().is_empty() {
        Ok(State::default())
    } else {
        State::parse(&bytes)
    };
    let state = state
        .map_err(io::Error::other)
        .map_err(workspace::about(&args.state))?;
    let request = Request {
        prune: Some(state),
        ..args.options.request()
    };
    let outcome = generate::regenerate(
        invocation,
        &invocation.workspace()?,
        &BTreeMap::new(),
        &args.options,
        request,
    )?;
    generate::report(invocation, &outcome, &args.options)
}

//! `scaffold prune`.

use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;

use super::generating::regenerate;
use super::invocation::{Invocation, Status};
use super::options::Options;
use super::outcome;
use crate::pipeline::Request;
use crate::workspace;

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
        prune: Some(workspace::read_state(&args.state)?),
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

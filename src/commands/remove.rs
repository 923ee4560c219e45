//! `scaffold remove`.

use std::io;

use super::editing;
use super::invocation::{Invocation, Status};
use super::options::Options;
use crate::edit;
use crate::names::Target;
use crate::select::parse_target;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  scaffold remove volumes.data --destroy volumes.data
  scaffold remove prod:instances.web@SBG5 --forget prod:instances.web@SBG5")]
pub struct Args {
    /// `[STACK:]KIND.KEY[@SITE]`. Without a stack, it leaves every stack and blueprint
    #[arg(value_name = "TARGET", required = true, value_parser = parse_target)]
    targets: Vec<Target>,

    #[command(flatten)]
    options: Options,
}

pub fn run(invocation: &Invocation, args: Args) -> io::Result<Status> {
    editing::run(invocation, &args.options, |editor| {
        Ok(edit::remove(editor, &args.targets)?)
    })
}

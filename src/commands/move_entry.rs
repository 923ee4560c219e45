//! `scaffold move`.

use std::io;
use std::path::PathBuf;

use super::editing;
use super::invocation::{Invocation, Status};
use super::options::Options;
use crate::diagnostic::{Approval, Flag};
use crate::names::Target;
use crate::{edit, workspace};

#[derive(clap::Args)]
#[command(after_help = "Example:
  tofu -chdir=terraform/app state pull | scaffold move app:volumes.data storage --state -")]
pub struct Args {
    /// A whole entry, as [STACK:]KIND.KEY
    #[arg(value_parser = crate::select::parse_target)]
    target: Target,

    /// The stack to move it to
    stack: String,

    /// The state of the stack that has it now; `-` is standard input
    #[arg(long, value_name = "FILE")]
    state: PathBuf,

    #[command(flatten)]
    options: Options,
}

pub fn run(invocation: &Invocation, args: Args) -> io::Result<Status> {
    let state = workspace::read_state(&args.state)?;
    editing::run(invocation, &args.options, |editor| {
        let forgotten = edit::move_entry(editor, &args.target, &args.stack, &state)?;
        editor.approvals.extend(forgotten.map(|target| Approval {
            flag: Flag::Forget,
            target,
        }));
        Ok(())
    })
}

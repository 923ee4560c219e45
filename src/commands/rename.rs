//! `scaffold rename`.

use std::io;

use super::editing;
use super::invocation::{Invocation, Status};
use super::options::Options;
use crate::edit;
use crate::names::Target;
use crate::wizard::{Mode, edits};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  scaffold rename instances.web front
  scaffold rename eu europe
  scaffold rename prod: live --migrated live:")]
pub struct Args {
    /// An entry as [STACK:]KIND.KEY, an account, or a stack as STACK:
    #[arg(value_parser = crate::select::parse_target)]
    target: Target,

    /// Its new key. Asked for if left out
    new: Option<String>,

    /// Let names in the cloud change too, which replaces some resources
    #[arg(long)]
    in_cloud: bool,

    #[command(flatten)]
    options: Options,
}

pub fn run(invocation: &Invocation, args: Args) -> io::Result<Status> {
    editing::run(invocation, &args.options, |editor| {
        let new = edits::new_key(
            &invocation.dialog(Mode::Brief),
            &args.target,
            args.new.as_deref(),
        )?;
        Ok(edit::rename(editor, args.target, &new, !args.in_cloud)?)
    })
}

//! `scaffold import`.

use std::io;

use super::editing;
use super::invocation::{Invocation, Status};
use super::options::Options;
use crate::edit;
use crate::names::Target;
use crate::wizard::{Mode, edits};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  scaffold import vracks.core pn-123456
  scaffold import prod:networks.app.subnet@SBG5 0f5e1c52-7b1d-4c57-9a52-3d1f6c0a9e11")]
pub struct Args {
    /// The entry, as [STACK:]KIND.KEY[.COPY][.PART][@SITE]
    #[arg(value_parser = crate::select::parse_target)]
    target: Target,

    /// The object's plain ID, or `new` for a part to create. Asked for if left out
    id: Option<String>,

    #[command(flatten)]
    options: Options,
}

pub fn run(invocation: &Invocation, args: Args) -> io::Result<Status> {
    editing::run(invocation, &args.options, |editor| {
        let dialog = invocation.dialog(Mode::Brief);
        let target = edits::one_of(
            &dialog,
            edit::import_targets(&editor.now.model, &args.target)?,
        )?;
        let id = edits::import_id(&dialog, &target, args.id.as_deref())?;
        Ok(edit::import(editor, &target, &id)?)
    })
}

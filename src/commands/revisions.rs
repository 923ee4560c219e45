//! The locks that git holds.

use std::io;

use crate::diagnostic::Diagnostic;
use crate::lock::{self, Lock};
use crate::pipeline;
use crate::workspace::{Revision, Workspace};

/// An unknown revision is the outer error. One from before the project has an empty lock.
pub fn lock_at(workspace: &Workspace, name: &str) -> io::Result<Result<Lock, Box<Diagnostic>>> {
    let revision = Revision::find(&workspace.root, name)?;
    Ok(match pipeline::read_lock(&revision) {
        Ok((lock, _)) => Ok(lock),
        Err(problem) => Err(problem
            .note(format!("this is the {} of `{name}`", lock::FILE))
            .into()),
    })
}

/// The locks of both parents, if a merge is under way and the project's lock is just one of them.
/// Taking one side, as `git checkout --ours` does, would lose the other's history.
pub fn merge_parents(workspace: &Workspace, own: &str) -> Option<[Lock; 2]> {
    let read = |name: &str| pipeline::read_lock(&Revision::find(&workspace.root, name).ok()?).ok();
    let (theirs, their_text) = read("MERGE_HEAD")?;
    let (ours, our_text) = read("HEAD")?;
    let is_one_side = [&our_text, &their_text]
        .iter()
        .any(|text| text.as_deref() == Some(own));
    (is_one_side && our_text != their_text).then_some([ours, theirs])
}

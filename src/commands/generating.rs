//! What the commands that generate share: run the pipeline, ask for approvals, and write.

use std::collections::BTreeMap;
use std::io;

use super::invocation::Invocation;
use super::options::Options;
use super::prompt;
use super::revisions;
use super::terminal::Progress;
use crate::folder::{Folder, Overlay};
use crate::limits;
use crate::lock;
use crate::pipeline::{self, Outcome, Request};
use crate::workspace::Workspace;
use crate::writes::FileChange;

/// Generates with the `edited` files in place of those on disk, and writes both, or neither.
pub fn regenerate(
    invocation: &Invocation,
    workspace: &Workspace,
    edited: &BTreeMap<String, String>,
    options: &Options,
    mut request: Request,
) -> io::Result<Outcome> {
    let folder = Overlay {
        files: edited,
        under: Some(workspace),
    };
    let may_ask = !options.dry_run && invocation.may_ask();
    let mut progress = Progress::start();
    let mut outcome = run_pipeline(&folder, &request, &mut progress);
    if request.since.is_none()
        && (outcome.is_refused() || !outcome.writes.is_empty())
        && let Ok(own) = workspace.text(lock::FILE, limits::RECORD_BYTES)
    {
        request.parents = revisions::merge_parents(workspace, &own.replace("\r\n", "\n"));
        if request.parents.is_some() {
            outcome = run_pipeline(&folder, &request, &mut progress);
        }
    }
    // An approval can bring a further refusal to light.
    while may_ask && prompt::approve(invocation, &outcome, &mut request)? {
        outcome = run_pipeline(&folder, &request, &mut progress);
    }
    if outcome.is_refused() {
        return Ok(outcome);
    }
    // The lock is written after the inventory that it was made from.
    outcome
        .writes
        .inputs
        .splice(..0, changes(workspace, edited));
    if !options.dry_run {
        workspace.write(&outcome.writes, &mut |done, all| {
            progress.show("Writing file", done, all)
        })?;
    }
    Ok(outcome)
}

fn run_pipeline(folder: &dyn Folder, request: &Request, progress: &mut Progress) -> Outcome {
    let outcome = pipeline::run(folder, request, &mut |done, all| {
        progress.show("Rendering stack", done, all)
    });
    progress.wipe();
    outcome
}

fn changes(workspace: &Workspace, edited: &BTreeMap<String, String>) -> Vec<FileChange> {
    let mut changes = Vec::new();
    for (path, text) in edited {
        let before = workspace.text(path, limits::FILE_BYTES).ok();
        if before.as_ref() != Some(text) {
            changes.push(FileChange {
                path: path.clone(),
                before,
                after: Some(text.clone()),
            });
        }
    }
    changes
}

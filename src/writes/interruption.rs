//! What an interrupted run was changing: by its journal, or failing that by what it left.

use std::collections::BTreeSet;

use super::journal::{self, JOURNAL, Journal, MARKER};
use super::list::Writes;
use crate::diagnostic::{Code, Diagnostic, WayOut, error, list, warning};
use crate::folder::Folder;
use crate::{limits, render};

pub struct Interruption {
    journal: Journal,
    /// Roots that hold a marker which the journal does not list.
    unlisted_roots: Vec<String>,
}

impl Interruption {
    pub fn find(folder: &dyn Folder, output: &str) -> Self {
        let journal = Journal::read(folder);
        let markers = folder.find(output, &format!("*/{MARKER}"));
        let mut unlisted_roots = Vec::new();
        for marker in markers.unwrap_or_default() {
            if !journal.paths.contains(&marker) {
                unlisted_roots.extend(journal::marked_root(&marker).map(str::to_owned));
            }
        }
        Self {
            journal,
            unlisted_roots,
        }
    }

    /// The markers and generated files that may be half done.
    pub fn half_done(&self, folder: &dyn Folder) -> BTreeSet<String> {
        let mut paths = self.journal.paths.clone();
        for root in &self.unlisted_roots {
            paths.insert(journal::marker_in(root));
            paths.insert(format!("{root}/README.md"));
            for pattern in ["*.tf", "modules/*/*.tf"] {
                let code = folder.find(root, pattern).unwrap_or_default();
                paths.extend(
                    code.into_iter()
                        .filter(|path| looks_generated(folder, path)),
                );
            }
        }
        paths
    }

    /// Without the journal, which files are scaffold's is a guess, and the user must confirm it.
    pub fn refusal(&self, writes: &Writes) -> Option<Diagnostic> {
        let fault = match &self.journal.damage {
            Some(damage) => format!("cannot be read: {damage}"),
            None if self.unlisted_roots.is_empty() => return None,
            None if self.journal.paths.is_empty() => "is missing or empty".to_owned(),
            None => "does not list all that it was changing".to_owned(),
        };
        let message = format!("a run was interrupted, and its journal {JOURNAL} {fault}");
        let mut problem = error(Code::RunInterrupted, message);
        if !self.unlisted_roots.is_empty() {
            let roots = list(&self.unlisted_roots);
            problem = problem.note(format!(
                "in {roots}, its half-written files cannot be told from edits of yours"
            ));
        }
        let deleted = writes.generated.iter().filter(|file| file.after.is_none());
        let deleted = list(deleted.map(|file| &file.path));
        if !deleted.is_empty() {
            problem = problem.note(format!("finishing it deletes {deleted}"));
        }
        let help = "check the inventory with `git diff`: an edit of several files may be half made";
        Some(problem.help(help).way_out(WayOut::FinishRun))
    }

    pub fn doubt_about_edit(&self, folder: &dyn Folder) -> Option<Diagnostic> {
        let changed = self.journal.changed_since(folder);
        if changed.is_empty() {
            return None;
        }
        let edited = list(self.journal.edited.iter().map(|file| &file.path));
        let message = format!("a run was interrupted while it edited {edited}");
        let note = format!("{} changed since, so it is left as it is", list(changed));
        let help = "check with `git diff` that the edit is whole";
        Some(warning(Code::RunInterrupted, message).note(note).help(help))
    }
}

/// A file that was cut short may hold only a part of the header, or nothing.
fn looks_generated(folder: &dyn Folder, path: &str) -> bool {
    let Ok(bytes) = folder.read(path, limits::RECORD_BYTES) else {
        return false;
    };
    let text = String::from_utf8_lossy(&bytes);
    render::is_generated(&text) || render::HEADER_START.starts_with(&*text)
}

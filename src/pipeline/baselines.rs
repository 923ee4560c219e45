//! The locks that a run compares the inventory with, when that is not simply the project's own.

use crate::folder::Folder;
use crate::limits;
use crate::lock::{self, Lock};

/// A lock that a state may be at. The project's own then counts as a branch off it.
#[derive(Clone)]
pub(super) struct Baseline {
    pub lock: Lock,
    /// The user says that it was applied, so its history is over.
    pub is_applied: bool,
}

/// Either side of a merge may have been applied, so the inventory is compared with each in turn.
/// Returns the lock to start from too: theirs, owning the files of both.
pub(super) fn of_merge([ours, theirs]: [Lock; 2], folder: &dyn Folder) -> (Lock, Vec<Baseline>) {
    let mut start = theirs.clone();
    for (name, our) in &ours.stacks {
        let record = start
            .stacks
            .entry(name.clone())
            .or_insert_with(|| our.clone());
        for (file, digest) in &our.files {
            let known = record
                .files
                .entry(file.clone())
                .or_insert_with(|| digest.clone());
            // What both sides have changed is git's work as it stands, and no edit by hand.
            if known != digest
                && let Ok(text) =
                    folder.text(&format!("{}/{file}", record.folder), limits::RECORD_BYTES)
            {
                *known = lock::digest(&text.replace("\r\n", "\n"));
            }
        }
    }
    let baselines = [ours, theirs].map(|lock| Baseline {
        lock,
        is_applied: false,
    });
    (start, baselines.into())
}

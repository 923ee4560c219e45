//! What the lock says was written for a stack.

use std::collections::BTreeMap;

use foldhash::HashSet;

use crate::lock::StackRecord;
use crate::names::Address;

/// The part of a stack's old record that is still needed once the comparison has used it up.
pub struct Written {
    pub(super) folder: String,
    /// The code of its `backend` block.
    pub(super) backend: String,
    /// Each file's digest, by its path in the folder.
    pub(super) files: BTreeMap<String, String>,
    pub(super) removed_stack: bool,
    pub(super) contents: Option<Contents>,
}

/// What the generated files must show, if the lock is whole.
pub(super) struct Contents {
    pub addresses: HashSet<Address>,
    pub history: Option<String>,
}

impl Written {
    /// `is_audited` says that the record is as it was written along with the files.
    pub fn new(record: &StackRecord, is_audited: bool) -> Self {
        let contents = is_audited.then(|| Contents {
            addresses: record.resources.keys().cloned().collect(),
            history: record.history_digest(),
        });
        Self {
            folder: record.folder.clone(),
            backend: record.backend.clone(),
            files: record.files.clone(),
            removed_stack: record.removed_stack,
            contents,
        }
    }
}

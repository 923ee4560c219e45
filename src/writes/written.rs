//! What the lock says was written for a stack.

use std::collections::BTreeMap;

use crate::lock::StackRecord;

/// The part of a stack's old record that is still needed once the comparison has used it up.
pub struct Written {
    pub(super) folder: String,
    /// The code of its `backend` block.
    pub(super) backend: String,
    /// Each file's digest, by its path in the folder.
    pub(super) files: BTreeMap<String, String>,
    pub(super) removed_stack: bool,
}

impl From<&StackRecord> for Written {
    fn from(record: &StackRecord) -> Self {
        Self {
            folder: record.folder.clone(),
            backend: record.backend.clone(),
            files: record.files.clone(),
            removed_stack: record.removed_stack,
        }
    }
}

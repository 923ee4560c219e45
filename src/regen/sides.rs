//! The two records that are compared. Neither needs to come from the lock on disk.

use super::below::Below;
use super::declared::Declared;
use crate::lock::StackRecord;

pub struct Sides<'a> {
    /// The stack's name now.
    pub stack: &'a str,
    /// `None` for a new stack.
    pub old: Option<Previous>,
    /// `None` for a stack that has left the inventory.
    pub new: Option<Observed>,
    /// What this run does to the stacks that it stands on.
    pub below: &'a Below,
}

/// A stack's earlier record, with the name that the stack had then.
#[derive(Clone)]
pub struct Previous {
    pub name: String,
    pub record: StackRecord,
}

/// A record with no history, as read off a draft, and what else the inventory says.
pub struct Observed {
    pub record: StackRecord,
    pub(super) declared: Declared,
}

impl Observed {
    /// A stack that has left the inventory keeps its folder and backend, so that it can still be applied.
    pub(super) fn removed(old: &StackRecord) -> Self {
        Self {
            record: StackRecord {
                folder: old.folder.clone(),
                backend: old.backend.clone(),
                removed_stack: true,
                ..StackRecord::default()
            },
            declared: Declared::nothing(),
        }
    }
}

//! The two records that are compared. Neither needs to come from the lock on disk.

use super::below::Below;
use super::declared::Declared;
use crate::lock::StackRecord;
use crate::names::Address;

pub struct Sides<'a> {
    /// The stack's name now.
    pub stack: &'a str,
    /// `None` for a new stack.
    pub old: Option<Previous>,
    /// `None` for a stack that has left the inventory.
    pub new: Option<Observed>,
    /// Another line of the stack's history, such as a git branch that `old` has not seen. What was
    /// approved there is approved here, and its history is kept.
    pub branch: Option<&'a StackRecord>,
    /// What this run does to the stacks that it stands on.
    pub below: &'a Below,
}

/// A stack's earlier record, with the name that the stack had then.
#[derive(Clone)]
pub struct Previous {
    pub name: String,
    pub record: StackRecord,
}

impl Previous {
    /// The record once it is applied: its history is over. All that stays is what tells that `new`
    /// undoes a move, or brings back what was forgotten.
    pub fn into_applied(mut self, new: Option<&Observed>) -> Self {
        let has =
            |address: &Address| new.is_some_and(|new| new.record.resources.contains_key(address));
        let pending = self.record.clone();
        self.record.drop_history();
        for (address, resource) in &mut self.record.resources {
            if !has(address) {
                let formerly = pending.resources[address].formerly.iter();
                resource.formerly = formerly.filter(|former| has(former)).cloned().collect();
            }
        }
        for (id, place) in &mut self.record.places {
            let is_back = |key: &&String| {
                new.is_some_and(|new| {
                    new.record.places.contains_key(key.as_str())
                        && !new.record.places.contains_key(id)
                })
            };
            place.formerly = pending.places[id]
                .formerly
                .iter()
                .filter(is_back)
                .cloned()
                .collect();
        }
        let returning = pending
            .removed
            .into_iter()
            .filter(|(address, it)| it.is_forgotten() && has(address));
        self.record.removed.extend(returning);
        self
    }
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
                guard: old.guard,
                ..StackRecord::default()
            },
            declared: Declared::nothing(),
        }
    }
}

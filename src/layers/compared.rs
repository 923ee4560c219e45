//! What a run has learnt from comparing its stacks one by one.

use std::collections::{BTreeMap, BTreeSet};

use crate::lock::Lock;
use crate::names::Address;
use crate::regen::{Below, Loss, Previous};
use crate::render::{Draft, Role};

#[derive(Default)]
pub struct Compared {
    /// The old records of the compared stacks that stand on or under another, by their new names.
    pub before: Lock,
    /// For every stack that was compared.
    pub losses: BTreeMap<String, Vec<Loss>>,
    /// The new name of each renamed stack.
    pub renames: BTreeMap<String, String>,
    pub below: Below,
    /// The foreign address of each data source that another stack could read.
    pub data_sources: BTreeSet<Address>,
}

impl Compared {
    /// False for a stack that this run leaves as it was.
    pub fn has(&self, stack: &str) -> bool {
        self.losses.contains_key(stack)
    }

    /// Keeps what the comparison of a stack uses up.
    pub fn remember(&mut self, stack: &str, old: Option<&Previous>, draft: Option<&Draft>) {
        if let Some(Previous { name, record }) = old {
            self.before.stacks.insert(stack.to_owned(), record.clone());
            if name != stack {
                self.renames.insert(name.clone(), stack.to_owned());
            }
        }
        let Some(draft) = draft else { return };
        for part in draft.parts.iter().filter(|part| part.role == Role::Lookup) {
            self.data_sources
                .insert(draft.address_of(part).in_stack(stack));
        }
    }
}

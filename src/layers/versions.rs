//! Two locks, and what differs between them that another stack can feel.

use std::collections::{BTreeSet, HashMap};

use crate::lock::{Located, Lock, Read, StackRecord};
use crate::names::Address;

/// A stack that `before` lacks counts as new. Addresses here are foreign: `STACK:ADDRESS`.
#[derive(Clone, Copy)]
pub struct Versions<'a> {
    pub before: &'a Lock,
    pub after: &'a Lock,
}

/// The old record of each resource that is now to be replaced, by its old address.
pub(super) type Replaced<'a> = HashMap<Address, Located<'a>>;

impl<'a> Versions<'a> {
    /// Each stack that both have: its name, its old record and its new one.
    pub(super) fn pairs(self) -> impl Iterator<Item = (&'a str, &'a StackRecord, &'a StackRecord)> {
        let stacks = self.before.stacks.iter();
        stacks.filter_map(|(name, old)| Some((name.as_str(), old, self.after.stacks.get(name)?)))
    }

    /// The old record of the resource at an old address, if it is now to be destroyed.
    pub(super) fn destroyed(self, address: &Address) -> Option<Located<'a>> {
        let (stack, local) = address.split_stack()?;
        let removed = &self.after.stacks.get(stack)?.removed;
        removed.get(&local).filter(|it| !it.is_forgotten())?;
        self.before.stacks.get(stack)?.find(&local)
    }

    pub(super) fn replaced(self) -> Replaced<'a> {
        let mut replaced = Replaced::new();
        for (stack, old, new) in self.pairs() {
            for is in new.live().filter(|it| it.replacements > 0) {
                let vacated = is.formerly.iter().filter(|it| new.find(it).is_none());
                for was in vacated.chain([is.address]).filter_map(|it| old.find(it)) {
                    if is.replacements > was.replacements {
                        replaced.insert(was.address.in_stack(stack), was);
                    }
                }
            }
        }
        replaced
    }

    /// Whether the value differs from the one that its stack's old code gives.
    pub(super) fn has_new_value(self, reader: &str, read: &Read, replaced: &Replaced) -> bool {
        let old_reader = self.before.stacks.get(reader);
        let old_read = old_reader.and_then(|record| record.reads.get(&read.key()));
        self.is_newly_offered(read)
            || old_read.is_some_and(|old| old.value != read.value)
            || replaced.contains_key(&read.address())
    }

    /// Whether its stack has gained the output.
    pub(super) fn is_newly_offered(self, read: &Read) -> bool {
        let lender = self.before.stacks.get(&read.stack);
        lender.is_some_and(|old| !old.offers.contains_key(&read.output))
    }
}

/// What a stack's state may refer to in other stacks, unless it has been applied and pruned since.
pub(super) fn ever_used(record: &StackRecord) -> BTreeSet<Address> {
    let removed = record.removed.iter().map(Located::from);
    let mut used = foreign(removed.filter(|it| !it.is_forgotten()));
    used.extend(used_now(record));
    used.extend(record.reads.values().map(Read::address));
    used
}

/// What a stack's code refers to in other stacks.
pub(super) fn used_now(record: &StackRecord) -> BTreeSet<Address> {
    let mut used = foreign(record.live());
    used.extend(record.live_reads().map(Read::address));
    used
}

pub(super) fn foreign<'a>(users: impl Iterator<Item = Located<'a>>) -> BTreeSet<Address> {
    users
        .flat_map(Located::dependencies)
        .filter(Address::is_foreign)
        .collect()
}

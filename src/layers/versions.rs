//! Two locks, and what differs between them that another stack can feel.

use std::collections::BTreeSet;

use crate::lock::{Located, Lock, Read, StackRecord};
use crate::names::Address;

/// A stack that `before` lacks counts as new. Addresses here are foreign: `STACK:ADDRESS`.
#[derive(Clone, Copy)]
pub struct Versions<'a> {
    pub before: &'a Lock,
    pub after: &'a Lock,
}

impl<'a> Versions<'a> {
    /// Each stack that both have: its name, its old record and its new one.
    pub(super) fn pairs(self) -> impl Iterator<Item = (&'a str, &'a StackRecord, &'a StackRecord)> {
        let stacks = self.before.stacks.iter();
        stacks.filter_map(|(name, old)| Some((name.as_str(), old, self.after.stacks.get(name)?)))
    }

    /// The old and the new record of the stack that an address names, and the address there.
    fn open(self, address: &Address) -> Option<(&'a StackRecord, &'a StackRecord, Address)> {
        let (stack, local) = address.split_stack()?;
        Some((
            self.before.stacks.get(stack)?,
            self.after.stacks.get(stack)?,
            local,
        ))
    }

    /// The old record of the resource at an old address, if it is now to be destroyed.
    pub(super) fn destroyed(self, address: &Address) -> Option<Located<'a>> {
        let (old, new, local) = self.open(address)?;
        new.removed.get(&local).filter(|it| !it.is_forgotten())?;
        old.find(&local)
    }

    /// The old record of the resource at an old address, if it is now to be replaced.
    pub(super) fn replaced(self, address: &Address) -> Option<Located<'a>> {
        let (old, new, local) = self.open(address)?;
        let was = old.find(&local)?;
        (new.follow(&local)?.replacements > was.replacements).then_some(was)
    }

    /// Whether the value differs from the one that its stack's old code gives.
    pub(super) fn has_new_value(self, reader: &str, read: &Read) -> bool {
        let old_reader = self.before.stacks.get(reader);
        let old_read = old_reader.and_then(|record| record.reads.get(&read.key()));
        self.is_newly_offered(read)
            || old_read.is_some_and(|old| old.value != read.value)
            || self.replaced(&read.address()).is_some()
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

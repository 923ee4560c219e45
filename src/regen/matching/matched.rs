//! What the first step hands on.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::diagnostic::{Diagnostic, Flag};
use crate::lock::{Fate, Located, StackRecord};
use crate::names::{Address, EntryName, Target};
use crate::regen::approvals::StackApprovals;
use crate::regen::below::Below;
use crate::regen::declared::{Declared, DeclaredResource};

pub(in crate::regen) const REUSE_HELP: &str =
    "apply what is pending and run `scaffold prune` first, or choose another key";

pub(in crate::regen) struct Matching<'a> {
    pub stack: &'a str,
    pub is_new_stack: bool,
    /// Its places have the keys that their accounts have now. Its addresses never change.
    pub old: StackRecord,
    /// Each resource that carries on has inherited its history from the old one.
    pub new: StackRecord,
    pub declared: Declared,
    pub below: &'a Below,
    pub branch: Option<&'a StackRecord>,
    pub approvals: StackApprovals<'a>,
    /// For each resource that carries on, its old address by its new one.
    pub sources: BTreeMap<Address, Address>,
    /// The new addresses of those that need a `moved` block.
    pub moved: Vec<Address>,
    pub reuses: Vec<Reuse>,
    /// What is wrong with the inventory's `renamed_from`.
    pub mistakes: Vec<Diagnostic>,
}

/// A new resource at an address where the state may still hold another.
pub(in crate::regen) struct Reuse {
    pub address: Address,
    pub former_holder: EntryName,
    /// `None` if that one has moved on.
    pub fate: Option<Fate>,
}

impl Matching<'_> {
    /// The old record of the resource at a new address, if it carries on.
    pub fn source_of(&self, address: &Address) -> Option<Located<'_>> {
        self.sources.get(address).map(|source| self.old.at(source))
    }

    /// For each resource that carries on, its new address by its old one.
    pub fn destinations(&self) -> HashMap<&Address, &Address> {
        self.sources.iter().map(|(new, old)| (old, new)).collect()
    }

    /// The old resources that do not carry on.
    pub fn gone(&self) -> impl Iterator<Item = Located<'_>> {
        let followed: BTreeSet<&Address> = self.sources.values().collect();
        self.old
            .live()
            .filter(move |old| !followed.contains(old.address))
    }

    /// The new record at an address, in this stack or one below it.
    pub fn find(&self, address: &Address) -> Option<Located<'_>> {
        self.new.find(address).or_else(|| self.below.find(address))
    }

    /// Whether this run brings the resource at a new address into its stack, by an import.
    pub fn is_newly_imported(&self, address: &Address) -> bool {
        let has_arrived = if address.is_foreign() {
            self.below.has_arrived(address)
        } else {
            !self.sources.contains_key(address)
        };
        has_arrived && self.find(address).is_some_and(|it| it.imported.is_some())
    }

    /// `KIND.KEY[.COPY][.PART]` of the resource at a new address, behind `STACK:` if that is another.
    pub fn name_of(&self, address: &Address) -> String {
        let name = self
            .find(address)
            .map_or(address.to_string(), |it| it.name());
        match address.split_stack() {
            Some((stack, _)) => format!("{stack}:{name}"),
            None => name,
        }
    }

    pub fn declared_at(&self, address: &Address) -> &DeclaredResource {
        &self.declared.resources[address]
    }

    /// Whether the resource at a new address carries on under another name in the cloud.
    pub fn has_new_name(&self, address: &Address) -> bool {
        self.below.has_new_name(address)
            || self
                .source_of(address)
                .is_some_and(|old| old.cloud_name() != self.new.at(address).cloud_name())
    }

    /// Whether it carries on in an entry of another key.
    pub fn has_new_key(&self, address: &Address) -> bool {
        let old = self.source_of(address);
        self.below.has_new_key(address)
            || old.is_some_and(|old| old.entry != self.new.at(address).entry)
    }

    /// The one of `flags` that is given for a resource that carries on, by its new or its old name.
    pub fn approval(&self, flags: &[Flag], address: &Address) -> Option<Flag> {
        let new = self.new.at(address);
        self.approvals.for_resource(flags, &new).or_else(|| {
            let old = self.source_of(address)?;
            self.approvals.for_resource_at(flags, &old, &new.place)
        })
    }

    /// The stack as a whole, to be narrowed.
    pub fn target(&self) -> Target {
        Target::stack(self.stack)
    }
}

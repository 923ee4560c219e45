//! Parts that are named after the entry which they join: an attachment, a port or a rule. They
//! follow that entry's rename.

use std::collections::{BTreeSet, HashMap};

use super::Comparison;
use super::fingerprint::{self, dependencies};
use crate::lock::Resource;
use crate::names::Address;
use crate::providers;

/// What a part is, whatever it is called.
#[derive(PartialEq, Eq, Hash)]
struct Join<'a> {
    place: &'a str,
    resource_type: crate::names::ResourceType,
    /// The new addresses of what it refers to.
    ends: BTreeSet<Address>,
    /// The arguments whose change would replace it, with their values.
    fixed: Vec<(&'a str, &'a str)>,
}

impl<'a> Join<'a> {
    /// `None` for a main resource, and for a part that has lost one of its ends.
    fn new(
        address: &'a Address,
        resource: &'a Resource,
        to_new: impl Fn(Address) -> Option<Address>,
    ) -> Option<Self> {
        let resource_type = address.resource_type();
        let fixed = resource
            .args
            .iter()
            .filter(|(path, _)| providers::rule(&address.resource_type()).replaces(path));
        let join = Self {
            place: &resource.place,
            resource_type,
            ends: dependencies(address, resource)
                .map(to_new)
                .collect::<Option<_>>()?,
            fixed: fixed
                .map(|(path, fingerprint)| (path.as_str(), fingerprint::value(fingerprint)))
                .collect(),
        };
        (!resource.part.is_empty()).then_some(join)
    }
}

impl Comparison<'_> {
    pub(super) fn match_joins(&mut self) {
        let moved: HashMap<&Address, &Address> =
            self.sources.iter().map(|(new, old)| (old, new)).collect();
        let is_renamed = |end: Address| {
            moved
                .get(&end)
                .is_some_and(|new| self.old.resources[&end].entry != self.new.resources[*new].entry)
        };
        let mut gone: HashMap<Join, Vec<&Address>> = HashMap::new();
        for (address, resource) in self
            .old
            .resources
            .iter()
            .filter(|(address, _)| !moved.contains_key(address))
        {
            if dependencies(address, resource).any(is_renamed)
                && let Some(join) =
                    Join::new(address, resource, |end| moved.get(&end).copied().cloned())
            {
                gone.entry(join).or_default().push(address);
            }
        }
        let mut found = Vec::new();
        for (address, resource) in self
            .new
            .resources
            .iter()
            .filter(|(address, _)| !self.sources.contains_key(*address))
        {
            let Some(candidates) =
                Join::new(address, resource, Some).and_then(|join| gone.get_mut(&join))
            else {
                continue;
            };
            // Ports of several copies join the same network, so the owner must match too.
            let former_entry = self.hints[address]
                .renamed_from
                .as_ref()
                .map(|(entry, _)| entry);
            let is_same_owner = |old: &Resource| {
                (old.entry == resource.entry || Some(&old.entry) == former_entry)
                    && old.copy == resource.copy
            };
            if let Some(at) = candidates
                .iter()
                .position(|old| is_same_owner(&self.old.resources[*old]))
            {
                found.push((address.clone(), candidates.remove(at).clone()));
            }
        }
        self.sources.extend(found);
    }
}

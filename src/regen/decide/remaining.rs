//! What a stack still has, so that a refusal can name just what is gone.

use std::collections::{HashMap, HashSet};

use crate::lock::Located;
use crate::names::{Address, EntryName, PlaceId, ResourceType, Target};
use crate::regen::matching::Matching;

#[derive(Default)]
pub(super) struct Remaining<'a> {
    firsts: HashMap<&'a EntryName, &'a Address>,
    copies: HashMap<(&'a EntryName, &'a PlaceId), HashSet<&'a str>>,
    /// The entries whose main resource is new, by its place and type.
    arrivals: HashMap<(&'a PlaceId, ResourceType), Vec<&'a EntryName>>,
}

impl<'a> Remaining<'a> {
    pub fn of(matching: &'a Matching) -> Self {
        let mut remaining = Self::default();
        for (address, resource) in &matching.new.resources {
            let (entry, place) = (&resource.entry, &resource.place);
            remaining.firsts.entry(entry).or_insert(address);
            let copies = remaining.copies.entry((entry, place)).or_default();
            copies.insert(&resource.copy);
            if resource.part.is_empty() && !matching.sources.contains_key(address) {
                let alike = remaining.arrivals.entry((place, address.resource_type()));
                alike.or_default().push(entry);
            }
        }
        remaining
    }

    /// The address of an entry's first resource.
    pub fn first_of(&self, entry: &EntryName) -> Option<&'a Address> {
        self.firsts.get(entry).copied()
    }

    /// The widest target that names `old`, and nothing that remains of its entry.
    pub fn widest_gone(&self, old: Located) -> Target {
        let mut target = Target::default().with_entry(&old.entry);
        if !self.firsts.contains_key(&old.entry) {
            return target;
        }
        let Some(copies) = self.copies.get(&(&old.entry, &old.place)) else {
            return target.at(&old.place);
        };
        let is_whole_copy = !old.copy.is_empty() && !copies.contains(old.copy.as_str());
        target.path.push(old.copy.clone());
        if !is_whole_copy {
            target.path.push(old.part.clone());
        }
        target.path.retain(|name| !name.is_empty());
        target
    }

    /// Whether another entry has a new main resource of the type of `old`, at its place.
    pub fn may_take_over(&self, old: Located) -> bool {
        let alike = self
            .arrivals
            .get(&(&old.place, old.address.resource_type()));
        alike.is_some_and(|entries| entries.iter().any(|entry| **entry != old.entry))
    }
}

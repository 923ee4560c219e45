//! What the comparison of one stack tells those that stand on it.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use crate::lock::{Located, Resource, StackRecord};
use crate::names::{Address, EntryName, PlaceId};

/// What this run does to one stack's resources. The addresses are its own, and the new ones.
#[derive(Default)]
pub struct Changes {
    /// For each resource that carries on, its old address by its new one.
    pub(super) sources: BTreeMap<Address, Address>,
    pub(super) replaced: BTreeSet<Address>,
    /// Those that a plan shows any change of.
    pub(super) planned: BTreeSet<Address>,
    /// Those that get another name in the cloud.
    pub(super) renamed: BTreeSet<Address>,
    /// Those whose entry has another key.
    pub(super) rekeyed: BTreeSet<Address>,
    pub losses: Vec<Loss>,
}

/// An object that others can no longer count on.
pub struct Loss {
    pub cause: Cause,
    /// Its old address, and its old record.
    pub address: Address,
    pub resource: Resource,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Cause {
    Destroyed,
    Replaced,
    Renamed,
}

/// The stacks that were compared so far. Every address here is foreign: `STACK:ADDRESS`.
#[derive(Default)]
pub struct Below {
    resources: HashMap<Address, Resource>,
    /// Their addresses, by stack, entry and place.
    parts: HashMap<(String, EntryName, PlaceId), Vec<Address>>,
    /// By their last address, under the name that their stack had.
    removed: HashMap<Address, Resource>,
    /// New addresses by old ones.
    destinations: HashMap<Address, Address>,
    /// Those that are new to their stack.
    arrived: HashSet<Address>,
    replaced: HashSet<Address>,
    planned: HashSet<Address>,
    renamed: HashSet<Address>,
    rekeyed: HashSet<Address>,
}

impl Below {
    /// `names` are the stack's name now, and in the lock. With no `changes`, it is left as it was.
    pub fn add(&mut self, names: [&str; 2], record: &StackRecord, changes: Option<&Changes>) {
        let [stack, former] = names;
        let foreign = |address: &Address| address.in_stack(stack);
        for (address, resource) in &record.resources {
            self.resources.insert(foreign(address), resource.clone());
            let owner = (
                stack.to_owned(),
                resource.entry.clone(),
                resource.place.clone(),
            );
            self.parts.entry(owner).or_default().push(foreign(address));
        }
        for (address, resource) in &record.removed {
            self.removed
                .insert(address.in_stack(former), resource.clone());
        }
        let Some(changes) = changes else {
            let addresses = record.resources.keys();
            return self
                .destinations
                .extend(addresses.map(|it| (foreign(it), foreign(it))));
        };
        for address in record.resources.keys() {
            if let Some(old) = changes.sources.get(address) {
                self.destinations
                    .insert(old.in_stack(former), foreign(address));
            } else {
                self.arrived.insert(foreign(address));
            }
        }
        self.replaced.extend(changes.replaced.iter().map(foreign));
        self.rekeyed.extend(changes.rekeyed.iter().map(foreign));
        self.planned.extend(changes.planned.iter().map(foreign));
        self.renamed.extend(changes.renamed.iter().map(foreign));
    }

    /// The addresses of an entry's resources at one place.
    pub fn parts(&self, stack: &str, entry: EntryName, place: &PlaceId) -> Vec<Address> {
        let owner = (stack.to_owned(), entry, place.clone());
        self.parts.get(&owner).cloned().unwrap_or_default()
    }

    pub fn find(&self, address: &Address) -> Option<Located<'_>> {
        self.resources.get_key_value(address).map(Located::from)
    }

    pub fn removed(&self, address: &Address) -> Option<&Resource> {
        self.removed.get(address)
    }

    pub fn destination(&self, old: &Address) -> Option<&Address> {
        self.destinations.get(old)
    }

    pub(super) fn has_arrived(&self, address: &Address) -> bool {
        self.arrived.contains(address)
    }

    pub fn is_replaced(&self, address: &Address) -> bool {
        self.replaced.contains(address)
    }

    pub fn is_planned(&self, address: &Address) -> bool {
        self.planned.contains(address)
    }

    pub(super) fn has_new_key(&self, address: &Address) -> bool {
        self.rekeyed.contains(address)
    }

    pub fn has_new_name(&self, address: &Address) -> bool {
        self.renamed.contains(address)
    }
}

//! Parts that are named after the entry which they join: an attachment, a port or a rule. They
//! follow that entry's rename.

use std::collections::{BTreeSet, HashMap};

use super::matched::Matching;
use crate::lock::Located;
use crate::names::{Address, PlaceId, ResourceType};
use crate::providers::{self, Replaces};

/// What a part is, whatever it is called.
#[derive(PartialEq, Eq, Hash)]
struct Join<'a> {
    place: &'a PlaceId,
    resource_type: ResourceType,
    /// The new addresses of what it refers to.
    ends: BTreeSet<Address>,
    /// The arguments whose change would replace it, with their values.
    fixed: Vec<(&'a str, &'a str)>,
}

impl<'a> Join<'a> {
    fn new(part: Located<'a>, ends: BTreeSet<Address>) -> Self {
        let resource_type = part.address.resource_type();
        let fixed = part
            .resource
            .args
            .iter()
            .filter(|(path, _)| providers::replaces(&resource_type, path) == Replaces::Yes);
        Self {
            place: &part.resource.place,
            resource_type: resource_type.clone(),
            ends,
            fixed: fixed
                .map(|(path, it)| (path.as_str(), it.value()))
                .collect(),
        }
    }
}

/// The new and the old address of each such part.
pub(super) fn find(matching: &Matching) -> Vec<(Address, Address)> {
    let mut gone = gone_joins(matching);
    let mut found = Vec::new();
    for new in matching.new.live() {
        if new.part.is_empty() || matching.sources.contains_key(new.address) {
            continue;
        }
        let Some(candidates) = gone.get_mut(&Join::new(new, new.dependencies().collect())) else {
            continue;
        };
        if let Some(at) = candidates
            .iter()
            .position(|old| has_same_owner(matching, *old, new))
        {
            found.push((new.address.clone(), candidates.remove(at).address.clone()));
        }
    }
    found
}

/// The old parts that are gone, whose ends all carry on, and one of them under another key.
fn gone_joins<'a>(matching: &'a Matching) -> HashMap<Join<'a>, Vec<Located<'a>>> {
    let destinations = matching.destinations();
    let mut gone: HashMap<Join, Vec<Located>> = HashMap::new();
    for old in matching.gone().filter(|old| !old.part.is_empty()) {
        let ends = old.dependencies().map(|end| {
            destinations
                .get(&end)
                .copied()
                .or(matching.below.destination(&end))
                .cloned()
        });
        if let Some(ends) = ends.collect::<Option<BTreeSet<Address>>>()
            && ends.iter().any(|end| matching.has_new_key(end))
        {
            gone.entry(Join::new(old, ends)).or_default().push(old);
        }
    }
    gone
}

/// Ports of several copies join the same network, so the owner must match too.
fn has_same_owner(matching: &Matching, old: Located, new: Located) -> bool {
    let mut formers = matching.declared_at(new.address).renamed_from.iter();
    let is_former_entry = formers.any(|former| former.entry == old.entry);
    (old.entry == new.entry || is_former_entry) && old.copy == new.copy
}

//! Until a state has seen a move or a removal, the object may still stand at its old address, so
//! nothing else may take that address.

use std::collections::{BTreeSet, HashMap};

use super::matched::{Matching, Reuse};
use crate::lock::{Located, Resource};
use crate::names::Address;

/// Notes each reuse, unless `--unapplied` frees the address.
pub(super) fn check(matching: &mut Matching) {
    let vacated = vacated_addresses(matching);
    if vacated.is_empty() {
        return;
    }
    let (mut freed, mut reuses) = (BTreeSet::new(), Vec::new());
    for new in matching.new.live() {
        let Some(holder) = vacated.get(new.address) else {
            continue;
        };
        if matching.approvals.is_unapplied(&new) {
            freed.insert(new.address.clone());
        } else {
            reuses.push(Reuse {
                address: new.address.clone(),
                former_holder: holder.entry.clone(),
                fate: holder.fate,
            });
        }
    }
    matching.reuses = reuses;

    let Matching { old, new, .. } = matching;
    old.removed.retain(|address, _| !freed.contains(address));
    for resources in [&mut new.resources, &mut old.resources, &mut old.removed] {
        for resource in resources.values_mut() {
            resource.formerly.retain(|former| !freed.contains(former));
        }
    }
}

/// Each with the resource that had it.
fn vacated_addresses<'a>(matching: &'a Matching) -> HashMap<&'a Address, &'a Resource> {
    let mut vacated = HashMap::new();
    let removed = matching.old.removed.iter().map(Located::from);
    for Located { resource, .. } in matching.new.live().chain(removed).chain(matching.gone()) {
        vacated.extend(resource.formerly.iter().map(|former| (former, resource)));
    }
    // A removed resource may come back to its own address, but no other may move there.
    for (address, source) in &matching.sources {
        if address != source {
            vacated.extend(matching.old.removed.get_key_value(address));
        }
    }
    vacated
}

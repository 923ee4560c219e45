//! Sums up a stack's comparison for the stacks that stand on it.

use crate::lock::Located;
use crate::regen::below::{Cause, Changes, Loss};
use crate::regen::diff::Diff;
use crate::regen::matching::Matching;

pub(super) fn of(matching: &Matching, diff: &Diff) -> Changes {
    let mut changes = Changes::default();
    for (address, effect) in &diff.effects {
        let old = matching.source_of(address);
        if effect.is_planned() {
            changes.planned.insert(address.clone());
        }
        if effect.is_replaced() {
            changes.replaced.insert(address.clone());
            changes
                .losses
                .extend(old.map(|old| loss(Cause::Replaced, old)));
        }
        if matching.has_new_name(address) {
            changes.renamed.insert(address.clone());
            changes
                .losses
                .extend(old.map(|old| loss(Cause::Renamed, old)));
        }
    }
    let moved = matching
        .sources
        .iter()
        .filter(|(new, old)| new != old)
        .map(|(new, _)| new);
    changes
        .rekeyed
        .extend(moved.filter(|it| matching.has_new_key(it)).cloned());
    for address in &diff.removals.decided {
        let removed = Located::from((address, &diff.removals.removed[address]));
        if !removed.is_forgotten() {
            changes.losses.push(loss(Cause::Destroyed, removed));
        }
    }
    changes
}

fn loss(cause: Cause, old: Located) -> Loss {
    Loss {
        cause,
        address: old.address.clone(),
        resource: old.resource.clone(),
    }
}

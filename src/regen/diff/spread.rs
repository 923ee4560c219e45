//! Follows changed arguments through references, until every resource that is reached has its effect.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::edits::EditReader;
use super::effect::Effect;
use super::removals::Removals;
use crate::lock::{Fingerprint, Located};
use crate::names::Address;
use crate::regen::matching::Matching;

/// How long a chain of returning resources is followed. No kind makes a longer one.
const RETURNING_DEPTH: usize = 8;

pub(super) fn effects(matching: &Matching, removals: &Removals) -> BTreeMap<Address, Effect> {
    let mut reader = EditReader::new(matching, removals);
    let mut queue = edited(matching);
    let is_unchanged = queue.is_empty() && matching.sources.len() == matching.new.resources.len();
    let mut users = if is_unchanged {
        HashMap::new()
    } else {
        users(matching)
    };
    // Another resource may stand where one stood, so what names a new address is looked at too.
    for (used, users) in &users {
        if matching.sources.get(used) != Some(used) {
            queue.extend(users);
        }
    }
    // What is taken along is reached against the direction of its reference.
    for (taken, taker) in &reader.takers {
        let Some(&taken) = reader.destinations.get(taken) else {
            continue;
        };
        match reader.destinations.get(taker.address) {
            Some(&taker) => users.entry(taker.clone()).or_default().push(taken),
            None => _ = queue.insert(taken),
        }
    }
    // In rounds, so that what refers to many changed resources is not read again for each of them.
    while !queue.is_empty() {
        for address in std::mem::take(&mut queue) {
            let old = matching.old.at(&matching.sources[address]);
            let effect = reader.effect(old, matching.new.at(address));
            if reader.effects.get(address) != Some(&effect) {
                reader.effects.insert(address.clone(), effect);
                queue.extend(users.get(address).into_iter().flatten());
            }
        }
    }
    add_returning(matching, &mut reader);
    reader.effects
}

/// The resources that carry on, and whose own record differs or refers to another stack.
fn edited<'a>(matching: &'a Matching) -> BTreeSet<&'a Address> {
    let mut edited = BTreeSet::new();
    for (address, source) in &matching.sources {
        let (old, new) = (matching.old.at(source), matching.new.at(address));
        let stands_on_other = new.args.values().any(Fingerprint::is_foreign)
            || matching
                .declared_at(address)
                .holds
                .iter()
                .any(Address::is_foreign);
        if address != source
            || old.args != new.args
            || !old.dormant.is_empty()
            || stands_on_other
            || matching.approvals.is_on_purpose(&new)
        {
            edited.insert(address);
        }
    }
    edited
}

/// For each address, the resources that carry on and refer to it.
fn users<'a>(matching: &'a Matching) -> HashMap<Address, Vec<&'a Address>> {
    let mut users: HashMap<Address, Vec<&Address>> = HashMap::new();
    for address in matching.sources.keys() {
        let held = matching.declared_at(address).holds.iter().cloned();
        for used in matching.new.at(address).dependencies().chain(held) {
            users.entry(used).or_default().push(address);
        }
    }
    users
}

/// A destroyed resource that comes back is created, unless the destruction was never applied.
/// Then the old object is still there, and the differences have their effect on it.
fn add_returning(matching: &Matching, reader: &mut EditReader) {
    let removed = matching.old.removed.iter().map(Located::from);
    let returning: Vec<(Located, Located)> = removed
        .filter(|old| !old.is_forgotten())
        .filter_map(|old| Some((old, matching.new.find(old.address)?)))
        .collect();
    for _ in 0..returning.len().min(RETURNING_DEPTH) {
        for &(old, new) in &returning {
            let effect = reader.effect(old, new);
            reader.effects.insert(new.address.clone(), effect);
        }
    }
}

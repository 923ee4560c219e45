//! What a comparison needs of a rendered block, and its fingerprints do not show.

use std::collections::{BTreeMap, BTreeSet};

use crate::hcl;
use crate::names::Address;
use crate::render::{Draft, Part, Referent, Role};

/// See [`crate::lock::Resource::measures`].
pub(super) fn measures(draft: &Draft, part: &Part) -> BTreeMap<String, u32> {
    let (rule, place) = (part.rule(), draft.item_of(part).place);
    let counts = rule
        .never_unset
        .keys()
        .map(|path| (path, part.block.codes_at(path).len()));
    let ranks = rule.ranks.iter().filter_map(|(path, ranks)| {
        let lookups = draft.parts_in(place, part.block.get(path)?);
        let size = lookups.first()?.block.literal(&ranks.by)?;
        Some((
            path,
            ranks.order.iter().position(|known| *known == size)? + 1,
        ))
    });
    let all = counts.chain(ranks).filter(|(_, measure)| *measure > 1);
    all.map(|(path, measure)| (path.clone(), measure as u32))
        .collect()
}

/// The resources that it keeps from being deleted, without referring to them.
pub(super) fn held(draft: &Draft, part: &Part) -> Vec<Address> {
    let holds = &part.rule().holds;
    if holds.is_empty() {
        return Vec::new();
    }
    let place = draft.item_of(part).place;
    let depends_on = part.block.get("depends_on").unwrap_or_default();
    let awaited = draft.parts_in(place, depends_on);
    let is_held = |other: &&Part| {
        let Some(shared) = holds.get(other.resource_type().as_str()) else {
            return false;
        };
        let is_shared = |name: &String| {
            part.block
                .get(name)
                .is_some_and(|code| other.block.get(name) == Some(code))
        };
        awaited.iter().any(|it| it.address == other.address)
            || shared.as_ref().is_some_and(is_shared)
    };
    let neighbours = draft.modules[place]
        .parts
        .iter()
        .map(|&index| &draft.parts[index]);
    let own = neighbours
        .filter(is_held)
        .map(|other| draft.address_of(other));
    let mut foreign = in_needed_stacks(draft, place, depends_on);
    foreign.retain(|other| holds.contains_key(other.resource_type().as_str()));
    own.chain(foreign).collect()
}

/// The resources of needed stacks that code refers to.
fn in_needed_stacks(draft: &Draft, place: usize, code: &str) -> Vec<Address> {
    let mut addresses = Vec::new();
    for traversal in hcl::traversals(code) {
        if let Referent::Remote(remote) = draft.referent(place, traversal.text) {
            addresses.push(
                remote
                    .offer
                    .address
                    .in_stack(&draft.stack.needs[remote.need].key),
            );
        }
    }
    addresses
}

/// See [`crate::lock::Resource::takes_along`].
pub(super) fn taken_along(draft: &Draft, part: &Part) -> BTreeSet<Address> {
    let Some(rule) = &part.rule().takes_along else {
        return BTreeSet::new();
    };
    let mut blocks: Vec<_> = part
        .block
        .blocks()
        .filter(|it| it.kind == rule.block)
        .collect();
    blocks.retain(|block| block.get(&rule.when).is_some_and(|code| code != "false"));
    let codes = blocks
        .into_iter()
        .filter_map(|block| block.get(&rule.through));
    let used = codes.flat_map(|code| draft.parts_in(draft.item_of(part).place, code));
    let taken =
        used.filter(|it| it.role == Role::Managed && it.resource_type() == rule.of.as_str());
    taken.map(|it| draft.address_of(it)).collect()
}

/// What the rule says that a replacement loses, if one of the part's blocks leaves that to the cloud.
pub(super) fn unstated(part: &Part) -> Option<&'static str> {
    let rule = part.rule().lost_if_unstated.as_ref()?;
    let mut blocks = part.block.blocks().filter(|block| block.kind == rule.block);
    let is_unstated = blocks.any(|block| rule.unless.iter().all(|name| block.get(name).is_none()));
    is_unstated.then_some(&rule.says)
}

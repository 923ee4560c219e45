//! What a comparison needs of a rendered block, and its fingerprints do not show.

use std::collections::BTreeMap;

use crate::names::Address;
use crate::render::{Draft, Part};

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
    let awaited = draft.parts_in(place, part.block.get("depends_on").unwrap_or_default());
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
    neighbours
        .filter(is_held)
        .map(|other| draft.address_of(other))
        .collect()
}

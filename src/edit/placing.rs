//! Rewrites `in`: once where it is written if every stack agrees, else in each stack that differs.

use serde_json::Value as Json;

use super::Reading;
use super::changes::Changes;
use super::written::{Layer, Spot, own};
use crate::model::{Place, Placed, Stack};
use crate::yaml::Node;
use crate::yaml::edit::Action;

/// Gives each entry the `in` that `wanted` returns, and returns the names of those that change.
pub fn rewrite(
    reading: &Reading,
    changes: &mut Changes,
    wanted: impl Fn(&Stack, &Placed) -> Vec<String>,
) -> Vec<String> {
    let mut changed = Vec::new();
    for layer in reading.owners().iter().flat_map(|owner| owner.layers()) {
        let heeding = heeding(reading, &layer);
        let wishes: Vec<Vec<String>> = heeding
            .iter()
            .map(|(stack, entry)| wanted(stack, entry))
            .collect();
        let is_agreed = wishes.iter().all(|wish| *wish == wishes[0]);
        for ((stack, entry), wish) in heeding.into_iter().zip(&wishes) {
            let mut layers = reading.layers_of(stack, entry).into_iter();
            let home = layers
                .rfind(|layer| layer.get("in").is_some())
                .or_else(|| reading.declaration(stack, entry));
            if *wish == selectors(&entry.pair.value)
                || home.is_none_or(|home| home.path != layer.spot.path)
            {
                continue;
            }
            changed.push(entry.name().to_string());
            if is_agreed {
                write(changes, &layer.spot, wish);
            } else {
                changes.below(
                    &own(stack),
                    &[&entry.kind.name, &entry.pair.key, "in"],
                    Action::SetFirst(one_or_many(wish)),
                );
            }
        }
    }
    changed
}

/// The entries for which no later layer sets `in`.
pub fn heeding<'a>(reading: &Reading, layer: &Layer<'a>) -> Vec<(&'a Stack, &'a Placed)> {
    let heeds = |(stack, entry): &(&Stack, &Placed)| {
        let later = reading.layers_of(stack, entry).into_iter().rev();
        later
            .take_while(|other| other.path != layer.spot.path)
            .all(|other| other.get("in").is_none())
    };
    layer.entries.iter().copied().filter(heeds).collect()
}

/// Changes as few of a list's items as it can.
pub fn write(changes: &mut Changes, layer: &Spot, wanted: &[String]) {
    let written = layer.values_of("in");
    let is_wanted = |spot: &&Spot| {
        wanted
            .iter()
            .any(|selector| spot.node.text() == Some(selector))
    };
    if written.iter().filter(is_wanted).count() >= wanted.len() {
        written
            .iter()
            .filter(|spot| !is_wanted(spot))
            .for_each(|spot| changes.at(spot, Action::Remove));
    } else if written.len() == wanted.len() {
        let differing = written
            .iter()
            .zip(wanted)
            .filter(|(spot, selector)| spot.node.text() != Some(selector));
        differing.for_each(|(spot, selector)| changes.set(spot, &[], selector.as_str()));
    } else {
        changes.below(layer, &["in"], Action::SetFirst(one_or_many(wanted)));
    }
}

pub fn selectors(entry: &Node) -> Vec<String> {
    entry
        .get("in")
        .map_or(&[][..], Node::one_or_many)
        .iter()
        .filter_map(Node::text)
        .map(str::to_owned)
        .collect()
}

/// The shortest name for a place that names no other in any stack.
pub fn selector(reading: &Reading, place: &Place) -> String {
    let is_unique = |name: &&str| {
        let places = reading.model.accounts.iter().flat_map(Place::all_of);
        places
            .filter(|other| other.is_named_by(name))
            .all(|other| other.id == place.id)
    };
    place
        .region_name()
        .filter(is_unique)
        .unwrap_or(&place.id)
        .to_owned()
}

/// Where an entry is, leaving out the account of one that spans sites.
pub fn places<'a>(stack: &'a Stack, entry: &Placed) -> Vec<&'a Place> {
    let mut places: Vec<&Place> = entry
        .places
        .iter()
        .map(|&index| &stack.places[index])
        .collect();
    if places.iter().any(|place| place.region.is_some()) {
        places.retain(|place| place.region.is_some());
    }
    places
}

fn one_or_many(selectors: &[String]) -> Json {
    match selectors {
        [one] => one.as_str().into(),
        many => many.into(),
    }
}

//! Rewrites `in`: once where it is written if every stack agrees, else in each stack that differs.

use serde_json::Value as Json;

use super::changes::Changes;
use super::outline::{Entry, Layer, Outline};
use super::spot::Spot;
use crate::model::Place;
use crate::names::EntryName;
use crate::yaml::Node;
use crate::yaml::edit::YamlEdit;

/// Gives each entry the `in` that `wanted` returns, and returns the names of those that change.
pub fn rewrite(
    outline: &Outline,
    changes: &mut Changes,
    wanted: impl Fn(&Entry) -> Vec<String>,
) -> Vec<EntryName> {
    let mut changed = Vec::new();
    for layer in outline.layers() {
        let entries = placed_by(layer);
        let wishes: Vec<Vec<String>> = entries.iter().map(|entry| wanted(entry)).collect();
        let is_agreed = wishes.iter().all(|wish| *wish == wishes[0]);
        for (entry, wish) in entries.into_iter().zip(&wishes) {
            let is_home = entry
                .home_of("in")
                .is_some_and(|home| home.path == layer.spot.path);
            if !is_home || *wish == selectors(entry.fields) {
                continue;
            }
            changed.push(entry.name());
            if is_agreed {
                write(changes, &layer.spot, wish);
            } else {
                changes.in_own_layer(entry, &["in"], YamlEdit::SetFirst(one_or_many(wish)));
            }
        }
    }
    changed
}

/// The entries that an `in` in this layer places, because no later layer has one.
pub fn placed_by<'l, 'a>(layer: &'l Layer<'a>) -> Vec<&'l Entry<'a>> {
    let mut placed = Vec::new();
    for entry in &layer.entries {
        let mut later = entry
            .layers
            .iter()
            .rev()
            .take_while(|other| other.path != layer.spot.path);
        if later.all(|other| other.get("in").is_none()) {
            placed.push(&**entry);
        }
    }
    placed
}

/// Changes as few of a list's items as it can.
pub fn write(changes: &mut Changes, layer: &Spot, wanted: &[String]) {
    let written = layer.values_of("in");
    let (kept, unwanted): (Vec<&Spot>, Vec<&Spot>) = written.iter().partition(|spot| {
        wanted
            .iter()
            .any(|selector| spot.node.text() == Some(selector))
    });
    if kept.len() >= wanted.len() {
        for spot in unwanted {
            changes.remove(spot);
        }
    } else if kept.len() == written.len()
        && layer.node.items_of("in").len() == kept.len()
        && !kept.is_empty()
    {
        for selector in wanted
            .iter()
            .filter(|it| kept.iter().all(|spot| spot.node.text() != Some(it)))
        {
            changes.below(layer, &["in"], YamlEdit::Append(selector.as_str().into()));
        }
    } else if written.len() == wanted.len() {
        for (spot, selector) in written.iter().zip(wanted) {
            if spot.node.text() != Some(selector) {
                changes.replace(spot, selector.as_str());
            }
        }
    } else {
        changes.below(layer, &["in"], YamlEdit::SetFirst(one_or_many(wanted)));
    }
}

/// The selectors, narrowed so that the entry is no longer at the places that it `leaves`.
pub fn without(
    outline: &Outline,
    entry: &Entry,
    selectors: Vec<String>,
    leaves: impl Fn(&Place) -> bool,
) -> Vec<String> {
    let mut narrowed = Vec::new();
    for selector in selectors {
        let places = entry.places.iter().copied();
        let named = places.filter(|place| selector == "all" || place.is_named_by(&selector));
        let (left, kept): (Vec<&Place>, Vec<&Place>) = named.partition(|place| leaves(place));
        if left.is_empty() {
            narrowed.push(selector);
        } else {
            narrowed.extend(kept.into_iter().map(|place| outline.selector(place)));
        }
    }
    narrowed
}

/// What an entry's or a layer's `in` says.
pub fn selectors(fields: &Node) -> Vec<String> {
    fields
        .one_or_many_of("in")
        .iter()
        .filter_map(Node::text)
        .map(str::to_owned)
        .collect()
}

pub fn one_or_many(selectors: &[String]) -> Json {
    match selectors {
        [one] => one.as_str().into(),
        many => many.into(),
    }
}

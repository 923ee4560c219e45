//! What a stack holds once its blueprints and defaults are merged in.

use std::collections::{HashMap, HashSet};

use smol_str::SmolStr;

use crate::inventory::or_empty;
use crate::schema::Kind;
use crate::yaml::{Node, Pair};

/// Blueprints in order, then the stack. Each one's `defaults` go over what it inherits, and under
/// its own entries. A blueprint's also go under the entries of what follows it.
pub(super) fn entries(kind: &Kind, stack: &Node, blueprints: &[&Node]) -> Vec<Pair> {
    let mut entries: Vec<Pair> = Vec::new();
    let mut defaults: Option<Node> = None;
    for layer in blueprints.iter().chain([&stack]) {
        if let Some(own) = layer.get("defaults").and_then(|all| all.get(&kind.name)) {
            for entry in &mut entries {
                entry.value = entry.value.overridden_by(own);
            }
            defaults = Some(defaults.map_or(own.clone(), |earlier| earlier.overridden_by(own)));
        }
        merge(
            &mut entries,
            layer.all_pairs_of(&kind.name),
            defaults.as_ref(),
        );
    }
    for entry in &mut entries {
        for field in &kind.by_region {
            entry.value = spread_by_region(&entry.value, field);
        }
    }
    entries
}

/// Lays a layer's entries over those inherited. Null drops one, and a new one starts from `defaults`.
fn merge(entries: &mut Vec<Pair>, layer: &[Pair], defaults: Option<&Node>) {
    let keys = entries.iter().map(|old| old.key.clone());
    let inherited: HashMap<SmolStr, usize> = keys.zip(0..).collect();
    let mut dropped = HashSet::new();
    for pair in layer {
        let mut merged = Pair {
            value: or_empty(&pair.value),
            ..pair.clone()
        };
        match inherited.get(&pair.key) {
            Some(_) if pair.value.is_null() => {
                dropped.insert(&pair.key);
            }
            Some(&at) => {
                merged.value = entries[at].value.overridden_by(&merged.value);
                entries[at] = merged;
            }
            None => {
                if let Some(defaults) = defaults {
                    merged.value = defaults.overridden_by(&merged.value);
                }
                entries.push(merged);
            }
        }
    }
    entries.retain(|entry| !dropped.contains(&entry.key));
}

/// `FIELD: {REGION: VALUE}` as `per_region: {REGION: {FIELD: VALUE}}`, under any that is written out.
fn spread_by_region(entry: &Node, field: &str) -> Node {
    let Some(values) = entry.get(field).filter(|values| values.is_map()) else {
        return entry.clone();
    };
    let overrides =
        values.map_children(|_, value| value.with(Node::map([(field, value.clone())]).value));
    let spread = entry.with(Node::map([("per_region", overrides)]).value);
    spread.overridden_by(&entry.without(&[field]))
}

/// A section of the blueprints and then of the stack, over `base`.
pub(super) fn section(name: &str, base: Node, blueprints: &[&Node], stack: &Node) -> Vec<Pair> {
    let mut merged = base;
    for layer in blueprints.iter().chain([&stack]) {
        let Some(section) = layer.get(name) else {
            continue;
        };
        // Null drops what an earlier layer declared. For a new key it is an empty map.
        let section = section.map_children(|pair, value| match pair {
            Some(pair) if merged.has(&pair.key) => value.clone(),
            _ => or_empty(value),
        });
        merged = merged.overridden_by(&section);
    }
    merged.pairs().cloned().collect()
}

//! What a stack holds once its blueprints and defaults are merged in.

use super::Stack;
use crate::inventory::or_empty;
use crate::schema::Kind;
use crate::yaml::{Node, Pair};

/// Blueprints in order, then the stack's defaults, then its own entry. Null drops an inherited entry.
pub(super) fn entries(kind: &Kind, stack: &Stack, blueprints: &[&Node]) -> Vec<Pair> {
    let defaults = stack
        .node
        .get("defaults")
        .and_then(|defaults| defaults.get(&kind.name));
    let merge = |entries: &mut Vec<Pair>, owner: &Node, under: Option<&Node>| {
        let mut inherited = entries.len();
        for pair in owner.all_pairs_of(&kind.name) {
            let value = or_empty(&pair.value);
            match entries[..inherited]
                .iter()
                .position(|old| old.key == pair.key)
            {
                Some(at) if pair.value.is_null() => {
                    entries.remove(at);
                    inherited -= 1;
                }
                Some(at) => {
                    entries[at] = Pair {
                        value: entries[at].value.overridden_by(&value),
                        ..pair.clone()
                    }
                }
                None => entries.push(Pair {
                    value: under.map_or(value.clone(), |under| under.overridden_by(&value)),
                    ..pair.clone()
                }),
            }
        }
    };
    let mut entries: Vec<Pair> = Vec::new();
    blueprints
        .iter()
        .for_each(|blueprint| merge(&mut entries, blueprint, None));
    if let Some(defaults) = defaults {
        entries
            .iter_mut()
            .for_each(|entry| entry.value = entry.value.overridden_by(defaults));
    }
    merge(&mut entries, &stack.node, defaults);
    for entry in &mut entries {
        entry.value = kind.by_region.iter().fold(entry.value.clone(), spread);
    }
    entries
}

/// `FIELD: {REGION: VALUE}` as `per_region: {REGION: {FIELD: VALUE}}`, under any that is written out.
fn spread(entry: Node, field: &String) -> Node {
    let Some(values) = entry.get(field).filter(|values| values.is_map()) else {
        return entry;
    };
    let overrides =
        values.map_children(|_, value| value.with(Node::map([(&**field, value.clone())]).value));
    let spread = entry.with(Node::map([("per_region", overrides)]).value);
    spread.overridden_by(&entry.without(&[field]))
}

/// A section of the blueprints and then the stack, over `base`. Null drops what an earlier one declared.
pub(super) fn section(section: &str, base: Node, blueprints: &[&Node], stack: &Node) -> Vec<Pair> {
    let layers = blueprints
        .iter()
        .copied()
        .chain([stack])
        .filter_map(|layer| layer.get(section));
    let merged = layers.fold(base, |base, over| {
        let over =
            over.map_children(
                |pair, value| match pair.is_some_and(|pair| base.has(&pair.key)) {
                    true => value.clone(),
                    false => or_empty(value),
                },
            );
        base.overridden_by(&over)
    });
    merged.pairs().cloned().collect()
}

//! Holds each rendered resource against its object, and says the difference in raw arguments.

use serde_json::{Map, Value, json};

use super::pairing::{PairedPart, Pairing, Patch};
use crate::estate::{Arguments, Object, is_blank, one_or_many, same};
use crate::hcl::{self, Block};
use crate::render;

/// What to merge into each row's fields, so that it plans no change.
pub(super) fn patches(pairing: &Pairing) -> Vec<Patch> {
    let mut patches = Vec::new();
    for pair in pairing.pairs.values() {
        let fields = raw_fields(pairing, pair);
        if fields.is_empty() {
            continue;
        }
        let patch = match pair.part.name.as_str() {
            "" => fields.into(),
            name => json!({"parts": {name: fields}}),
        };
        patches.extend(pair.rows.iter().map(|&row| (row, patch.clone())));
    }
    patches
}

/// The `args`, `blocks` and `ignore_changes` that one resource lacks.
fn raw_fields(pairing: &Pairing, pair: &PairedPart) -> Map<String, Value> {
    let mut fields = Map::new();
    if let Some(arguments) = pair.object.arguments() {
        let args = differing_arguments(pairing, pair, &arguments);
        let blocks = missing_blocks(pairing, pair, &arguments);
        fields.insert("args".to_owned(), args.into());
        fields.insert("blocks".to_owned(), blocks.into());
    }
    let (object, rule) = (pair.object, pair.object.adopt_rule());
    let already_ignored = render::ignored(pair.part, true);
    let mut unknown = unreadable(pair);
    let mut ignored = unknown.clone();
    let others = rule.spent.iter().chain(&rule.drifting).map(String::as_str);
    ignored.extend(
        others.filter(|name| {
            !is_blank(object.get(name)) || object.hidden.iter().any(|it| it == name)
        }),
    );
    ignored.dedup();
    ignored.retain(|path| already_ignored.iter().all(|other| other != path));
    fields.insert("ignore_changes".to_owned(), ignored.into());
    unknown.retain(|path| !pair.part.sets(path) && pair.part.unknown.iter().all(|it| it != path));
    fields.insert("unknown".to_owned(), unknown.into());
    fields.retain(|_, value| !is_blank(value));
    fields
}

fn differing_arguments(
    pairing: &Pairing,
    pair: &PairedPart,
    arguments: &Arguments,
) -> Map<String, Value> {
    let mut names: Vec<&str> = arguments.names().collect();
    names.extend(pair.part.block.arguments().map(|(name, _)| name));
    let mut differing = Map::new();
    for name in names {
        // An attribute that is missing is a secret, or is newer than the provider that wrote the state.
        let Some(stored) = pair.object.values.get(name) else {
            continue;
        };
        let wanted = arguments.written(name, stored);
        let differs = match pair.part.block.get(name) {
            Some(code) => code_differs(pairing, pair, name, code),
            None => !wanted.is_null() && (pairing.is_raw(pair) || !is_filled(pair.object, name)),
        };
        if differs {
            differing.insert(name.to_owned(), wanted);
        }
    }
    differing
}

/// Whether the code that was rendered for an argument would change the object.
fn code_differs(pairing: &Pairing, pair: &PairedPart, name: &str, code: &str) -> bool {
    let stored = pair.object.get(name);
    let is_loose = pair.object.adopt_rule().loose.iter().any(|it| it == name);
    // A state with no region leaves it to the provider's configuration.
    if is_loose || (name == "region" && is_blank(stored)) {
        return false;
    }
    match pairing.value(pair.part, code) {
        Some(value) if is_blank(&value) && is_blank(stored) => false,
        Some(value) => !same(&value, stored),
        None => false,
    }
}

/// Blocks that a template wrote are trusted to be right, if there are as many as in the state and
/// they name the same objects.
fn missing_blocks(
    pairing: &Pairing,
    pair: &PairedPart,
    arguments: &Arguments,
) -> Map<String, Value> {
    let is_raw = pairing.is_raw(pair);
    let mut missing = Map::new();
    for name in arguments.block_names() {
        let stored = pair.object.blocks(name);
        let rendered = pair.part.block.blocks().filter(|block| block.kind == name);
        let is_filled = is_filled(pair.object, name);
        // The provider makes one such block by itself.
        let provided = usize::from(is_filled && !is_raw);
        let says_nothing = is_filled && stored.iter().all(is_blank);
        let rendered: Vec<&Block> = rendered.collect();
        let mut both = rendered.iter().zip(&stored);
        let differs = both.any(|(block, stored)| names_another(pairing, pair, block, stored));
        if differs || (stored.len() > rendered.len().max(provided) && !says_nothing) {
            missing.insert(name.to_owned(), one_or_many(stored));
        }
    }
    missing
}

/// Such as the first subnet of a network, for a port that is on its second.
fn names_another(pairing: &Pairing, pair: &PairedPart, block: &Block, stored: &Value) -> bool {
    let mut ids = block
        .arguments()
        .filter(|(name, _)| name.ends_with("_id") && !is_blank(&stored[name]));
    ids.any(|(name, code)| {
        pairing
            .value(pair.part, code)
            .is_some_and(|id| id != stored[name])
    })
}

fn is_filled(object: &Object, name: &str) -> bool {
    object.adopt_rule().filled.iter().any(|it| it == name)
}

/// The arguments that an object has, and that cannot be written from the state.
pub(super) fn unreadable<'a>(pair: &PairedPart<'a>) -> Vec<&'a str> {
    let object = pair.object;
    let Some(arguments) = object.arguments() else {
        return Vec::new();
    };
    let unread = object.adopt_rule().unread.iter().map(String::as_str);
    let mut paths: Vec<&str> = unread.filter(|name| object.has_unread(name)).collect();
    for path in &object.hidden {
        let name = path.split('[').next().unwrap_or(path);
        // A reference says it without the secret.
        let code = pair.part.block.get(name).unwrap_or_default();
        if arguments.has(name) && (name != path || hcl::traversals(code).is_empty()) {
            paths.push(path);
        }
    }
    paths
}

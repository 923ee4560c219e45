//! Holds each rendered resource against its object, and says the difference in raw arguments.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value, json};

use super::pairing::{Pair, Pairing};
use crate::diagnostic::{Code, Diagnostics, list, warning};
use crate::estate::{Object, RAW, Row, is_blank, one_or_many, same, shape};
use crate::render;

/// What to merge into each row's fields, so that it plans no change.
pub(super) fn patches(pairing: &Pairing) -> Vec<(usize, Value)> {
    let mut patches = Vec::new();
    for pair in pairing.pairs.values() {
        let is_raw = pairing.rows[pair.rows[0]].kind == RAW;
        let ignored = render::ignored(pair.part, true);
        let ignores: Vec<&str> = unreadable(pair.object)
            .filter(|path| ignored.iter().all(|other| other != path))
            .collect();
        let patch = [
            ("args", arguments(pairing, pair, is_raw).into()),
            ("blocks", blocks(pair, is_raw).into()),
            ("ignore_changes", ignores.into()),
        ];
        let patch: Map<String, Value> = patch
            .into_iter()
            .filter(|(_, value)| !is_blank(value))
            .map(|(key, value)| (key.to_owned(), value))
            .collect();
        if !patch.is_empty() {
            let name = &pair.part.name;
            let patch = if name.is_empty() {
                patch.into()
            } else {
                json!({"parts": {name: patch}})
            };
            patches.extend(pair.rows.iter().map(|&row| (row, patch.clone())));
        }
    }
    patches
}

fn arguments(
    pairing: &Pairing,
    Pair { part, object, .. }: &Pair,
    is_raw: bool,
) -> Map<String, Value> {
    let shape = shape::of(&object.resource_type);
    let rendered = part.block.arguments().map(|(name, _)| name);
    let mut arguments = Map::new();
    for name in shape.arguments().map(String::as_str).chain(rendered) {
        // An attribute that is missing is a secret, or is newer than the provider that wrote the state.
        let Some(stored) = object.values.get(name) else {
            continue;
        };
        let wanted = shape.written(name, stored);
        let differs = match part.block.get(name) {
            None => !wanted.is_null() && (is_raw || !shape.is_filled(name)),
            Some(_) if name == "region" && is_blank(stored) => false,
            Some(_) if shape.loose.iter().any(|loose| loose == name) => false,
            Some(code) => pairing.value(part, code).is_some_and(|value| {
                !(same(&value, stored) || is_blank(&value) && is_blank(stored))
            }),
        };
        if differs {
            arguments.insert(name.to_owned(), wanted);
        }
    }
    arguments
}

/// Blocks that a template wrote are trusted to be right, if there are as many as in the state.
fn blocks(Pair { part, object, .. }: &Pair, is_raw: bool) -> Map<String, Value> {
    let shape = shape::of(&object.resource_type);
    let missing = |name: &String| {
        let (stored, rendered) = (
            object.blocks(name),
            part.block
                .blocks()
                .filter(|block| block.kind == *name)
                .count(),
        );
        let by_itself = usize::from(shape.is_filled(name) && !is_raw);
        let is_empty = shape.is_filled(name) && stored.iter().all(is_blank);
        (stored.len() > rendered.max(by_itself) && !is_empty)
            .then(|| (name.clone(), one_or_many(stored)))
    };
    shape.block_names().filter_map(missing).collect()
}

/// The arguments that an object has, and that no entry may state.
fn unreadable(object: &Object) -> impl Iterator<Item = &str> {
    let shape = shape::of(&object.resource_type);
    let is_argument = |path: &&String| {
        let name = path.split('[').next();
        shape
            .arguments()
            .chain(shape.block_names())
            .chain(&shape.unread)
            .any(|argument| Some(&**argument) == name)
    };
    let unread = shape
        .unread
        .iter()
        .filter(|name| !is_blank(object.get(name)));
    unread
        .chain(object.hidden.iter().filter(is_argument))
        .map(String::as_str)
}

pub(super) fn report_ignored(rows: &[Row], diagnostics: &mut Diagnostics) {
    let mut entries: BTreeMap<&str, BTreeSet<String>> = BTreeMap::new();
    for row in rows {
        for path in row.objects.iter().flat_map(|object| unreadable(object)) {
            entries
                .entry(path)
                .or_default()
                .insert(format!("{}.{}", row.kind, row.key));
        }
    }
    for (path, entries) in entries {
        let problem = warning(
            Code::AdoptIgnored,
            format!("`{path}` is not taken from the state, and is ignored for good"),
        );
        let problem = problem.note(format!(
            "the state has no value that is safe to write, for {}",
            list(entries)
        ));
        diagnostics.push(
            problem.help("what runs keeps its value; add it to the entry before you replace one"),
        );
    }
}

//! Gives rows their keys, from their names in the cloud. The rows of a family share one.

use std::collections::{HashMap, HashSet};

use heck::ToSnakeCase;
use serde_json::Value;

use super::families::{self, Family};
use super::naming::find_word;
use crate::estate::{RAW, Row, as_key, linked_row};
use crate::kinds;
use crate::model::{Place, Stack};

/// The names of blocks that are in use, each with the kind among whose keys it counts.
type Labels<'a> = HashSet<(&'a str, String)>;

/// By kind and wanted key, the last number that was added to it.
type Numbers<'a> = HashMap<(&'a str, String), usize>;

pub(super) fn assign(rows: &mut [Row], stack: &Stack) {
    let mut taken = Labels::new();
    for item in &stack.items {
        let space = key_space(&item.kind.name);
        taken.extend([
            (space, item.key.to_snake_case()),
            (space, item.label.clone()),
        ]);
    }
    let mut numbers = Numbers::new();
    for family in families::gather(rows, stack) {
        let key = take_key(&family, rows[family.first()].kind, &mut taken, &mut numbers);
        let is_spread = family.sites(rows) > 1;
        for (index, copy) in family.members {
            let row = &mut rows[index];
            row.key = key.clone();
            row.copy = copy;
            write_name(row, is_spread.then(|| &stack.places[row.place]));
        }
    }
    resolve_links(rows);
    kinds::tidy(rows);
}

fn key_space(kind: &str) -> &str {
    kinds::definition(kind).shares_keys_with.unwrap_or(kind)
}

/// The family's name as a key, with a number if its blocks would get the names of others.
fn take_key<'a>(
    family: &Family,
    kind: &'a str,
    taken: &mut Labels<'a>,
    numbers: &mut Numbers<'a>,
) -> String {
    let wanted = as_key(&family.name, kind, kinds::definition(kind).reserved_keys);
    let mut key = wanted.clone();
    let number = numbers.entry((kind, wanted.clone())).or_insert(1);
    while !labels(family, kind, &key).is_disjoint(taken) {
        *number += 1;
        key = format!("{wanted}-{number}");
    }
    taken.extend(labels(family, kind, &key));
    key
}

fn labels<'a>(family: &Family, kind: &'a str, key: &str) -> Labels<'a> {
    let mut labels = Labels::from([(key_space(kind), key.to_snake_case())]);
    for copy in family.members.iter().filter_map(|(_, copy)| copy.as_ref()) {
        labels.insert((key_space(kind), format!("{key}_{copy}").to_snake_case()));
    }
    labels
}

/// Adds `name` or `existing`, unless the key gives it.
fn write_name(row: &mut Row, site: Option<&Place>) {
    let pattern = name_pattern(row, site);
    let is_usual = match row.copy {
        Some(_) => pattern == format!("{}-{{copy}}", row.key),
        None => pattern == row.key,
    };
    if row.is_lookup() && is_usual {
        row.set("existing", true);
    } else if row.is_lookup() {
        row.set("existing", pattern);
    } else if row.name.contains('{') {
        // It could be taken for a placeholder, so the name becomes a raw argument.
    } else if !pattern.is_empty() && (!is_usual || row.kind == RAW) {
        let position = usize::from(row.kind == RAW && row.fields.contains_key("type"));
        row.fields
            .shift_insert(position, "name".to_owned(), pattern.into());
    }
}

/// The row's name, with placeholders for what differs within its entry.
fn name_pattern(row: &Row, site: Option<&Place>) -> String {
    let mut pattern = row.name.clone();
    if let Some(site) = site {
        if let Some(region) = site.region_name() {
            replace_word(&mut pattern, region, "{region}", char::is_alphanumeric);
        }
        replace_word(
            &mut pattern,
            &site.account.key,
            "{account}",
            char::is_alphanumeric,
        );
    }
    if let Some(copy) = &row.copy {
        replace_word(&mut pattern, copy, "{copy}", char::is_numeric);
    }
    pattern
}

/// Not inside another placeholder, nor where `${` or `%{` would come of it.
fn replace_word(pattern: &mut String, word: &str, placeholder: &str, continues: fn(char) -> bool) {
    let Some(at) = find_word(pattern, word, continues) else {
        return;
    };
    let before = &pattern[..at];
    if before.matches('{').count() == before.matches('}').count() && !before.ends_with(['$', '%']) {
        pattern.replace_range(at..at + word.len(), placeholder);
    }
}

/// Puts keys in place of the links between rows.
fn resolve_links(rows: &mut [Row]) {
    let keys: Vec<_> = rows
        .iter()
        .map(|row| (row.key.clone(), row.copy.clone()))
        .collect();
    for row in rows {
        for value in row.fields.values_mut() {
            // A copy names the like copy of another entry by the key alone.
            resolve(value, &|index| match &keys[index] {
                (key, Some(copy)) if Some(copy) != row.copy.as_ref() => format!("{key}.{copy}"),
                (key, _) => key.clone(),
            });
        }
    }
}

fn resolve(value: &mut Value, key: &dyn Fn(usize) -> String) {
    match (linked_row(value), &mut *value) {
        (Some(row), _) => *value = key(row).into(),
        (_, Value::Array(items)) => items.iter_mut().for_each(|item| resolve(item, key)),
        (_, Value::Object(pairs)) => pairs.values_mut().for_each(|item| resolve(item, key)),
        _ => {}
    }
}

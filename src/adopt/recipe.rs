//! Makes the copies of an entry a recipe for the next one: what differs only by the copy is said
//! in a way that holds for any copy.

use std::collections::BTreeMap;
use std::net::Ipv4Addr;

use serde_json::{Map, Value, json};

use super::user_data;
use crate::estate::{Row, is_computed};

/// Any text below these fields may be a `{format}`. Elsewhere it may be a key, which may not.
const FREE_TEXT: [&str; 6] = [
    "args",
    "blocks",
    "description",
    "metadata",
    "name",
    "port_name",
];

/// These of an entry's own fields are no values, or have placeholders already.
const NOT_VALUES: [&str; 2] = ["import", "name"];

/// Inside a list, these hold what only one copy can have.
const OF_ONE_COPY: [&str; 3] = ["ip", "name", "port_name"];

pub(super) fn generalise(rows: &mut [Row]) {
    let mut entries: BTreeMap<(&str, String), Vec<&mut Row>> = BTreeMap::new();
    for row in rows.iter_mut().filter(|row| row.copy.is_some()) {
        entries
            .entry((row.kind, row.key.clone()))
            .or_default()
            .push(row);
    }
    for mut rows in entries.into_values() {
        share_unknown(&mut rows);
        for site in rows.chunk_by_mut(|a, b| a.place == b.place) {
            generalise_at_site(site);
        }
    }
}

/// What is unknown of one copy is unknown of the next, and so is user data that differs by copy.
fn share_unknown(rows: &mut [&mut Row]) {
    rows.sort_by_key(|row| row.place);
    let mut unknown: Vec<Value> = Vec::new();
    let listed = rows
        .iter()
        .filter_map(|row| row.fields.get("unknown")?.as_array());
    let user_data = |row: &Row| row.fields.get(user_data::ARGUMENT).cloned();
    let differs = rows.iter().any(|row| user_data(row) != user_data(rows[0]));
    for path in listed
        .flatten()
        .cloned()
        .chain(differs.then(|| user_data::ARGUMENT.into()))
    {
        if !unknown.contains(&path) {
            unknown.push(path);
        }
    }
    for row in rows {
        row.set("unknown", unknown.clone());
    }
}

fn generalise_at_site(rows: &mut [&mut Row]) {
    let copies: Vec<String> = rows.iter().filter_map(|row| row.copy.clone()).collect();
    let mut names: Vec<String> = rows[0].fields.keys().cloned().collect();
    names.retain(|name| !NOT_VALUES.contains(&name.as_str()));
    for name in names {
        let values = rows.iter_mut().map(|row| row.fields.get_mut(&name));
        if let Some(values) = values.collect() {
            generalise_values(values, &copies, &name, false);
        }
    }
}

/// `values` has each copy's value of the field `name`.
fn generalise_values(mut values: Vec<&mut Value>, copies: &[String], name: &str, is_in_text: bool) {
    if values.iter().all(|value| **value == *values[0]) {
        return;
    }
    let is_text = is_in_text || FREE_TEXT.contains(&name);
    match values[0].clone() {
        Value::Object(pairs) if !is_computed(&pairs) => {
            for key in pairs.keys() {
                if let Some(inner) = values.iter_mut().map(|it| it.get_mut(key)).collect() {
                    generalise_values(inner, copies, key, is_text);
                }
            }
        }
        Value::Array(items) => {
            for index in 0..items.len() {
                if let Some(inner) = values.iter_mut().map(|it| it.get_mut(index)).collect() {
                    generalise_values(inner, copies, name, is_text);
                }
            }
        }
        _ => {
            let texts = values
                .iter()
                .zip(copies)
                .map(|(value, copy)| Some((value.as_str()?, copy.as_str())));
            let general = match texts.collect::<Option<Vec<_>>>() {
                Some(texts) if is_text => with_placeholder(&texts),
                Some(texts) if name == "ip" => counted(&texts),
                _ => None,
            };
            if let Some(general) = general {
                values
                    .into_iter()
                    .for_each(|value| *value = general.clone());
            }
        }
    }
}

/// The format that gives each of these texts for its copy.
fn with_placeholder(texts: &[(&str, &str)]) -> Option<Value> {
    let (first, copy) = *texts.first().filter(|(text, _)| !text.contains('{'))?;
    let splits = first
        .match_indices(copy)
        .map(|(at, _)| (&first[..at], &first[at + copy.len()..]));
    let mut plain = splits.filter(|(before, _)| !before.ends_with(['$', '%']));
    let (before, after) = plain.find(|(before, after)| {
        texts
            .iter()
            .all(|(text, copy)| *text == format!("{before}{copy}{after}"))
    })?;
    Some(json!({"format": format!("{before}{{copy}}{after}")}))
}

/// The `from` that gives each of these addresses for its copy.
fn counted(addresses: &[(&str, &str)]) -> Option<Value> {
    let of_first_copy = |(address, copy): &(&str, &str)| {
        let offset = copy.parse::<u32>().ok()?.checked_sub(1)?;
        address
            .parse::<Ipv4Addr>()
            .ok()?
            .to_bits()
            .checked_sub(offset)
    };
    let first = of_first_copy(addresses.first()?)?;
    let holds_for_all = addresses.iter().all(|it| of_first_copy(it) == Some(first));
    holds_for_all.then(|| json!({"from": Ipv4Addr::from_bits(first).to_string()}))
}

/// A list that differs by copy, such as the interfaces, as a new copy should have it.
pub(super) fn for_any_copy(list: &[Value]) -> Value {
    let item = |item: &Value| match without_own(item) {
        Value::Object(pairs) if pairs.len() == 1 && pairs.contains_key("network") => {
            pairs["network"].clone()
        }
        other => other,
    };
    list.iter().map(item).collect()
}

fn without_own(value: &Value) -> Value {
    let Value::Object(pairs) = value else {
        return value.clone();
    };
    let is_own = |key: &str, value: &Value| OF_ONE_COPY.contains(&key) && value.is_string();
    let kept = pairs.iter().filter(|(key, value)| !is_own(key, value));
    let kept: Map<String, Value> = kept
        .map(|(key, value)| (key.clone(), without_own(value)))
        .collect();
    kept.into()
}

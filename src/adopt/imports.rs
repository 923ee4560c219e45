//! The `import` of each row, for a fresh state.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::fold::WHOLE_IMPORT;
use super::pairing::{FailedRows, PairedPart, Pairing, Patch};
use crate::estate::Object;
use crate::providers;

/// How an entry imports one of its objects.
enum Importing {
    ById(String),
    /// Its ID follows from those of the objects that it joins.
    Implied,
    Impossible,
}

/// Fails with the rows that hold what the provider cannot import.
pub(super) fn patches(pairing: &Pairing) -> Result<Vec<Patch>, FailedRows> {
    let (mut ids, mut failed) = (Vec::new(), FailedRows::new());
    let mut ids_in_row: HashMap<usize, usize> = HashMap::new();
    for pair in pairing.pairs.values() {
        match importing(pair.object, pairing.is_raw(pair)) {
            Importing::ById(id) => {
                *ids_in_row.entry(pair.rows[0]).or_default() += 1;
                ids.push((pair, id));
            }
            Importing::Implied => {}
            Importing::Impossible => failed.extend(&pair.rows),
        }
    }
    if !failed.is_empty() {
        return Err(failed);
    }
    let mut patches = Vec::new();
    for (pair, id) in ids {
        let patch = import_field(pairing, pair, &id, ids_in_row[&pair.rows[0]] == 1);
        patches.extend(pair.rows.iter().map(|&row| (row, patch.clone())));
    }
    Ok(patches)
}

/// A row's only ID stands by itself. Several go by the names of their parts.
fn import_field(pairing: &Pairing, pair: &PairedPart, id: &str, is_only_id: bool) -> Value {
    let item = pairing.draft.item_of(pair.part);
    if item.place != pairing.rows[pair.rows[0]].place {
        return json!({WHOLE_IMPORT: id});
    }
    match pair.part.name.as_str() {
        "" if is_only_id => json!({"import": id}),
        "" => json!({"import": {&item.kind.part: id}}),
        name => json!({"import": {name: id}}),
    }
}

fn importing(object: &Object, is_raw: bool) -> Importing {
    let own_pattern = object.adopt_rule().import.as_deref();
    let own_id = own_pattern.map(|pattern| filled(pattern, object));
    let Some(import) = &providers::rule(&object.resource_type).import else {
        return own_id.map_or(Importing::Impossible, Importing::ById);
    };
    let id = match (own_id, &import.is) {
        (Some(id), _) => id,
        (None, Some(argument)) => object.text(argument).to_owned(),
        (None, None) => object.id().to_owned(),
    };
    match import.id.as_deref() {
        // What a raw resource belongs to need not be imported, so it gets the provider's whole ID.
        Some(pattern) if is_raw && pattern.contains('/') && !id.contains('/') => {
            Importing::ById(filled(&pattern.replace("{id}", &id), object))
        }
        Some(pattern) if !is_raw && !pattern.contains("{id}") => Importing::Implied,
        _ => Importing::ById(id),
    }
}

/// The pattern, with each `{NAME}` replaced by that attribute.
fn filled(pattern: &str, object: &Object) -> String {
    let mut id = pattern.to_owned();
    for (name, value) in &object.values {
        let text = match value {
            Value::String(text) => text.clone(),
            other => other.to_string(),
        };
        id = id.replace(&format!("{{{name}}}"), &text);
    }
    id
}

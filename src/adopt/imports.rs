//! The `import` of each row, for a fresh state.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::fold::WHOLE_IMPORT;
use super::pairing::{Pair, Pairing};
use crate::estate::{Object, RAW, shape};
use crate::providers;

/// Fails with the rows that hold what the provider cannot import.
pub(super) fn patches(pairing: &Pairing) -> Result<Vec<(usize, Value)>, Vec<usize>> {
    let (mut ids, mut patches, mut failed) = (Vec::new(), Vec::new(), Vec::new());
    let mut counts: HashMap<usize, usize> = HashMap::new();
    for pair @ Pair { object, rows, .. } in pairing.pairs.values() {
        match id(object, pairing.rows[rows[0]].kind == RAW) {
            Ok(Some(id)) => {
                *counts.entry(rows[0]).or_default() += 1;
                ids.push((pair, id));
            }
            Ok(None) => {}
            Err(CannotImport) => failed.extend(rows),
        }
    }
    for (Pair { part, rows, .. }, id) in ids {
        let (item, row) = (pairing.draft.item_of(part), rows[0]);
        let patch = match &*part.name {
            _ if item.place != pairing.rows[row].place => json!({WHOLE_IMPORT: id}),
            "" if counts[&row] == 1 => json!({"import": id}),
            "" => json!({"import": {&item.kind.part: id}}),
            name => json!({"import": {name: id}}),
        };
        patches.extend(rows.iter().map(|&row| (row, patch.clone())));
    }
    if failed.is_empty() {
        Ok(patches)
    } else {
        Err(failed)
    }
}

struct CannotImport;

/// `None` for a part whose ID follows from those of what it joins.
fn id(object: &Object, is_raw: bool) -> Result<Option<String>, CannotImport> {
    let own = shape::of(&object.resource_type)
        .import
        .as_deref()
        .map(|pattern| filled(pattern, object));
    let Some(rule) = providers::find(&object.resource_type.as_str().into()) else {
        return own.map(Some).ok_or(CannotImport);
    };
    let import = rule.import.as_ref().ok_or(CannotImport)?;
    let plain = own.unwrap_or_else(|| {
        import
            .is
            .as_ref()
            .map_or(object.id(), |name| object.text(name))
            .to_owned()
    });
    Ok(match import.id.as_deref() {
        // What a raw resource belongs to need not be imported, so it gets the provider's whole ID.
        Some(pattern) if is_raw && pattern.contains('/') && !plain.contains('/') => {
            Some(filled(&pattern.replace("{id}", &plain), object))
        }
        Some(pattern) if !pattern.contains("{id}") && !is_raw => None,
        _ => Some(plain),
    })
}

fn filled(pattern: &str, object: &Object) -> String {
    let fill = |id: String, (name, value): (&String, &Value)| {
        id.replace(
            &format!("{{{name}}}"),
            &value
                .as_str()
                .map_or_else(|| value.to_string(), str::to_owned),
        )
    };
    object.values.iter().fold(pattern.to_owned(), fill)
}

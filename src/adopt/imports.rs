//! The `import` of each row, for a fresh state.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::fold::WHOLE_IMPORT;
use super::pairing::{FailedRows, PairedPart, Pairing, Patch};
use crate::estate::{Importing, importing};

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

//! Rows to entries: what they have in common is said once, and the rest as overrides.

use std::collections::{BTreeMap, HashMap};

use serde_json::{Map, Value, json};

use super::placement::{self, selector};
use super::recipe;
use crate::estate::{Row, is_computed, merge};
use crate::model::Stack;
use crate::schema::KINDS;
use crate::yaml::edit::{Edit, YamlEdit};

/// The field of a row that holds the ID of a resource which spans its site and others.
pub(super) const WHOLE_IMPORT: &str = "import of the whole";

type Fields = Map<String, Value>;

pub(super) fn edits(rows: &[Row], stack: &Stack) -> Vec<Edit> {
    let mut kinds = Fields::new();
    for (kind, key, entry) in entries(rows, stack) {
        merge(&mut kinds, json!({kind: {key: entry}}));
    }
    // Whatever is new as a whole is written as a whole, so that it gets block style.
    if stack.node.all_pairs().is_empty() && !kinds.is_empty() {
        return vec![set_in(stack, &[], kinds.into())];
    }
    let mut edits = Vec::new();
    for (kind, entries) in kinds {
        match entries {
            Value::Object(entries) if !stack.node.all_pairs_of(&kind).is_empty() => {
                for (key, entry) in entries {
                    edits.push(set_in(stack, &[&kind, &key], entry));
                }
            }
            entries => edits.push(set_in(stack, &[&kind], entries)),
        }
    }
    edits
}

fn set_in(stack: &Stack, path: &[&str], value: Value) -> Edit {
    Edit::new(
        &[&["stacks", &stack.key], path].concat(),
        YamlEdit::Set(value),
    )
}

/// Each entry's kind, key and value, with the kinds in their usual order.
pub(super) fn entries<'a>(rows: &'a [Row], stack: &Stack) -> Vec<(&'a str, &'a str, Value)> {
    let mut grouped: BTreeMap<_, Vec<&Row>> = BTreeMap::new();
    for row in rows {
        let order = KINDS.iter().position(|kind| kind.name == row.kind);
        grouped
            .entry((order, row.kind, &*row.key))
            .or_default()
            .push(row);
    }
    let mut entries = Vec::new();
    for ((_, kind, key), mut rows) in grouped {
        rows.sort_by_key(|row| {
            let number = row.copy.as_ref().and_then(|copy| copy.parse::<u32>().ok());
            (row.place, number, &row.copy)
        });
        entries.push((kind, key, entry(&rows, stack).into()));
    }
    entries
}

/// The rows of one entry, folded. `rest` holds what has not been said yet of each.
fn entry(rows: &[&Row], stack: &Stack) -> Fields {
    let is_spread = rows.iter().any(|row| row.place != rows[0].place);
    let (mut rest, mut fixed_names, mut imports) = (Vec::new(), Vec::new(), Fields::new());
    for at_place in rows.chunk_by(|a, b| a.place == b.place) {
        let copies = copies(at_place);
        for row in at_place {
            let mut own = Fields::from_iter(copies.clone().map(|it| ("copies".to_owned(), it)));
            own.extend(row.fields.clone());
            move_imports(row, &mut own, &mut imports, is_spread, stack);
            fixed_names.push(take_fixed_name(row, &mut own));
            rest.push(own);
        }
    }

    let mut entry = Fields::new();
    if let Some(places) = placement::of(rows, stack) {
        entry.insert("in".to_owned(), places);
    }
    entry.extend(take_common(&mut Vec::from_iter(&mut rest), true));
    let mut overrides = Fields::new();
    let sites = grouped(rows, &mut rest, |row| {
        is_spread.then(|| site_of(row, stack))
    });
    for (site, mut members) in sites {
        add_override(
            &mut overrides,
            &["per_region", &site],
            take_common(&mut members, false),
        );
    }
    add_lists_for_new_copies(rows, &rest, &mut entry);
    for (fields, name) in rest.iter_mut().zip(fixed_names) {
        fields.extend(name.map(|name| ("name".to_owned(), name)));
    }
    for (copy, mut members) in grouped(rows, &mut rest, |row| row.copy.clone()) {
        add_override(
            &mut overrides,
            &["per_copy", &copy],
            take_common(&mut members, false),
        );
    }
    for (row, fields) in rows.iter().zip(rest) {
        let (site, copy) = (site_of(row, stack), row.copy.as_deref().unwrap_or_default());
        add_override(
            &mut overrides,
            &["per_region", &site, "per_copy", copy],
            fields,
        );
    }
    entry.extend(overrides.into_iter().chain(imports));
    entry
}

/// A list that each copy has one of its own of would be silently empty for the next.
fn add_lists_for_new_copies(rows: &[&Row], rest: &[Fields], entry: &mut Fields) {
    let of_copies = rest.iter().zip(rows).filter(|(_, row)| row.copy.is_some());
    for (name, value) in of_copies.flat_map(|(own, _)| own) {
        if let Value::Array(list) = value
            && !entry.contains_key(name)
            && rows.iter().all(|row| row.fields.contains_key(name))
        {
            entry.insert(name.clone(), recipe::for_any_copy(list));
        }
    }
}

fn site_of(row: &Row, stack: &Stack) -> String {
    selector(&stack.places[row.place], stack)
}

/// Moves a row's IDs out of its `own` fields, into the entry's one `import` by site and copy.
fn move_imports(row: &Row, own: &mut Fields, imports: &mut Fields, is_spread: bool, stack: &Stack) {
    if let Some(id) = own.shift_remove(WHOLE_IMPORT) {
        let account = &*stack.places[row.place].account.key;
        merge(imports, json!({"import": {account: id}}));
    }
    let Some(mut id) = own.shift_remove("import") else {
        return;
    };
    if let Some(copy) = &row.copy {
        id = json!({copy: id});
    }
    if is_spread || row.fields.contains_key(WHOLE_IMPORT) {
        id = json!({site_of(row, stack): id});
    }
    merge(imports, json!({"import": id}));
}

/// A copy's name that has no `{copy}`. Anywhere but under `per_copy`, it would get one added.
fn take_fixed_name(row: &Row, own: &mut Fields) -> Option<Value> {
    if row.copy.is_none() || own.get("name")?.to_string().contains("{copy}") {
        return None;
    }
    own.shift_remove("name")
}

fn add_override(overrides: &mut Fields, path: &[&str], fields: Fields) {
    if fields.is_empty() {
        return;
    }
    let mut nested = Value::from(fields);
    for &key in path.iter().rev() {
        nested = json!({key: nested});
    }
    merge(overrides, nested);
}

/// Each row's fields, gathered by a name of the row, in the rows' order.
fn grouped<'a>(
    rows: &[&Row],
    fields: &'a mut [Fields],
    name: impl Fn(&Row) -> Option<String>,
) -> Vec<(String, Vec<&'a mut Fields>)> {
    let mut groups: Vec<(String, Vec<&mut Fields>)> = Vec::new();
    let mut positions = HashMap::new();
    for (row, fields) in rows.iter().zip(fields) {
        let Some(name) = name(row) else { continue };
        let position = *positions.entry(name.clone()).or_insert(groups.len());
        if position == groups.len() {
            groups.push((name, Vec::new()));
        }
        groups[position].1.push(fields);
    }
    groups
}

/// Moves out the values that all have, or that most have. A key that any lacks stays, so that no
/// override has to unset it.
fn take_common(all: &mut [&mut Fields], by_majority: bool) -> Fields {
    let mut keys: Vec<String> = all[0].keys().cloned().collect();
    keys.retain(|key| all.iter().all(|fields| fields.contains_key(key)));
    let mut common = Fields::new();
    for key in keys {
        if let Some(value) = take_common_value(all, &key, by_majority) {
            common.insert(key, value);
        }
    }
    common
}

fn take_common_value(all: &mut [&mut Fields], key: &str, by_majority: bool) -> Option<Value> {
    let values: Vec<&Value> = all.iter().map(|fields| &fields[key]).collect();
    let common = if values.iter().all(|value| *value == values[0]) {
        values[0].clone()
    } else if values.iter().all(|value| is_merged(value)) {
        let mut inner: Vec<&mut Fields> = all
            .iter_mut()
            .filter_map(|fields| fields[key].as_object_mut())
            .collect();
        let shared = take_common(&mut inner, by_majority);
        if shared.is_empty() {
            return None;
        }
        remove_where(all, key, &json!({}));
        return Some(shared.into());
    } else if by_majority {
        majority(&values)?.clone()
    } else {
        return None;
    };
    remove_where(all, key, &common);
    Some(common)
}

/// The value that more than half have, if an override can replace it.
fn majority<'a>(values: &[&'a Value]) -> Option<&'a Value> {
    let mut counts: HashMap<&Value, usize> = HashMap::new();
    values.iter().copied().find(|value| {
        let count = counts.entry(value).or_default();
        *count += 1;
        *count * 2 > values.len() && !is_merged(value)
    })
}

fn remove_where(all: &mut [&mut Fields], key: &str, value: &Value) {
    for fields in all.iter_mut().filter(|fields| fields[key] == *value) {
        fields.shift_remove(key);
    }
}

/// Whether an override merges with this value. It replaces a list or an expression.
fn is_merged(value: &Value) -> bool {
    value.as_object().is_some_and(|pairs| !is_computed(pairs))
}

/// The value of `copies` for the rows at one place: their number if they are 1, 2, 3, or else their names.
fn copies(rows: &[&Row]) -> Option<Value> {
    let names: Vec<Value> = rows
        .iter()
        .map(|row| row.copy.as_deref().map(copy_name))
        .collect::<Option<_>>()?;
    let is_counted = names
        .iter()
        .zip(1u32..)
        .all(|(name, number)| *name == number);
    Some(if is_counted {
        names.len().into()
    } else {
        names.into()
    })
}

/// A number, unless that would be spelt otherwise, as `01` would.
fn copy_name(name: &str) -> Value {
    match name.parse::<u32>() {
        Ok(number) if number.to_string() == name => number.into(),
        _ => name.into(),
    }
}

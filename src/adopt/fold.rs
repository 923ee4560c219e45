//! Rows to entries: what they have in common is said once, and the rest as overrides.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use super::estate::Row;
use crate::model::{Place, Stack};
use crate::names::ResourceType;
use crate::schema::KINDS;
use crate::yaml::edit::{Action, Edit};

/// The field of a row that holds the ID of a resource which spans its site and others.
pub(super) const WHOLE_IMPORT: &str = "import of the whole";

type Fields = Map<String, Value>;

pub(super) fn edits(rows: &[Row], stack: &Stack) -> Vec<Edit> {
    let mut kinds = Fields::new();
    for (kind, key, entry) in entries(rows, stack) {
        merge(&mut kinds, json!({kind: {key: entry}}));
    }
    let set = |path: &[&str], value: Value| {
        Edit::new(
            &[&["stacks", &stack.key], path].concat(),
            Action::Set(value),
        )
    };
    // Whatever is new as a whole is written as a whole, so that it gets block style.
    if stack.node.all_pairs().is_empty() && !kinds.is_empty() {
        return vec![set(&[], kinds.into())];
    }
    let mut edits = Vec::new();
    for (kind, entries) in kinds {
        match entries {
            Value::Object(entries) if !stack.node.all_pairs_of(&kind).is_empty() => {
                edits.extend(
                    entries
                        .into_iter()
                        .map(|(key, entry)| set(&[&kind, &key], entry)),
                );
            }
            entries => edits.push(set(&[&kind], entries)),
        }
    }
    edits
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
    let fold = |((_, kind, key), mut rows): ((_, &'a str, &'a str), Vec<&Row>)| {
        rows.sort_by_key(|row| {
            (
                row.place,
                row.copy
                    .as_ref()
                    .map(|copy| (copy.parse::<u32>().ok(), copy)),
            )
        });
        (kind, key, entry(&rows, stack).into())
    };
    grouped.into_iter().map(fold).collect()
}

fn entry(rows: &[&Row], stack: &Stack) -> Fields {
    let site_of = |row: &Row| selector(&stack.places[row.place], stack);
    let is_spread = rows.iter().any(|row| row.place != rows[0].place);
    let (mut rest, mut names, mut imports) = (Vec::new(), Vec::new(), Fields::new());
    for row in rows {
        let mut own =
            Fields::from_iter(copies(rows, row.place).map(|copies| ("copies".to_owned(), copies)));
        own.extend(row.fields.clone());
        if let Some(id) = own.shift_remove(WHOLE_IMPORT) {
            merge(
                &mut imports,
                json!({"import": {&*stack.places[row.place].account.key: id}}),
            );
        }
        if let Some(id) = own.shift_remove("import") {
            let is_spread = is_spread || row.fields.contains_key(WHOLE_IMPORT);
            let id = row.copy.iter().fold(id, |id, copy| json!({copy: id}));
            merge(
                &mut imports,
                json!({"import": if is_spread { json!({site_of(row): id}) } else { id }}),
            );
        }
        // Anywhere but under `per_copy`, a name with no place for the copy gets it added.
        let is_fixed = row.copy.is_some()
            && own
                .get("name")
                .is_some_and(|name| !name.to_string().contains("{copy}"));
        names.push(is_fixed.then(|| own.shift_remove("name")).flatten());
        rest.push(own);
    }

    let mut entry =
        Fields::from_iter(placement(rows, stack).map(|places| ("in".to_owned(), places)));
    entry.extend(take_common(&mut rest.iter_mut().collect::<Vec<_>>(), true));
    let mut overrides = Fields::new();
    let mut add = |path: &[&str], fields: Fields| {
        if !fields.is_empty() {
            merge(
                &mut overrides,
                path.iter()
                    .rfold(fields.into(), |inner: Value, key| json!({*key: inner})),
            );
        }
    };
    for (site, mut members) in grouped(rows, &mut rest, |row| is_spread.then(|| site_of(row))) {
        add(&["per_region", &site], take_common(&mut members, false));
    }
    for (fields, name) in rest.iter_mut().zip(names) {
        fields.extend(name.map(|name| ("name".to_owned(), name)));
    }
    for (copy, mut members) in grouped(rows, &mut rest, |row| row.copy.clone()) {
        add(&["per_copy", &copy], take_common(&mut members, false));
    }
    for (row, fields) in rows.iter().zip(rest) {
        add(
            &[
                "per_region",
                &site_of(row),
                "per_copy",
                row.copy.as_deref().unwrap_or_default(),
            ],
            fields,
        );
    }
    entry.extend(overrides.into_iter().chain(imports));
    entry
}

/// Each row's fields, gathered by a name of the row, in the rows' order.
fn grouped<'a>(
    rows: &[&Row],
    fields: &'a mut [Fields],
    name: impl Fn(&Row) -> Option<String>,
) -> Vec<(String, Vec<&'a mut Fields>)> {
    let mut groups: Vec<(String, Vec<&mut Fields>)> = Vec::new();
    for (name, fields) in rows
        .iter()
        .zip(fields)
        .filter_map(|(row, fields)| Some((name(row)?, fields)))
    {
        match groups.iter_mut().find(|(other, _)| *other == name) {
            Some((_, members)) => members.push(fields),
            None => groups.push((name, vec![fields])),
        }
    }
    groups
}

/// Moves out the values that all have, or that most have. A key that any lacks stays, so that no
/// override has to unset it.
fn take_common(all: &mut [&mut Fields], by_majority: bool) -> Fields {
    let mut common = Fields::new();
    let keys: Vec<String> = all[0]
        .keys()
        .filter(|key| all.iter().all(|fields| fields.contains_key(*key)))
        .cloned()
        .collect();
    for key in keys {
        let values: Vec<&Value> = all.iter().map(|fields| &fields[&key]).collect();
        let count = |value: &Value| values.iter().filter(|other| **other == value).count();
        let is_shared = count(values[0]) == values.len();
        if !is_shared && values.iter().all(|value| is_merged(value)) {
            let mut inner: Vec<&mut Fields> = all
                .iter_mut()
                .filter_map(|fields| fields[&key].as_object_mut())
                .collect();
            let shared = take_common(&mut inner, by_majority);
            if !shared.is_empty() {
                all.iter_mut().for_each(|fields| {
                    fields.retain(|name, value| *name != key || *value != json!({}))
                });
                common.insert(key, shared.into());
            }
            continue;
        }
        let is_most =
            |value: &&&Value| by_majority && !is_merged(value) && count(value) * 2 > values.len();
        let Some(value) = values
            .iter()
            .find(|value| is_shared || is_most(value))
            .map(|&value| value.clone())
        else {
            continue;
        };
        all.iter_mut()
            .for_each(|fields| fields.retain(|name, own| *name != key || *own != value));
        common.insert(key, value);
    }
    common
}

/// Whether an override merges with this value. It replaces a list or an expression.
fn is_merged(value: &Value) -> bool {
    value.is_object() && ["ref", "hcl"].iter().all(|form| value.get(form).is_none())
}

pub(super) fn merge(fields: &mut Fields, patch: Value) {
    let Value::Object(patch) = patch else { return };
    for (key, value) in patch {
        match fields.get_mut(&key) {
            Some(Value::Object(inner)) if value.is_object() => merge(inner, value),
            _ => drop(fields.insert(key, value)),
        }
    }
}

fn copies(rows: &[&Row], place: usize) -> Option<Value> {
    let names: Vec<&str> = rows
        .iter()
        .filter(|row| row.place == place)
        .map(|row| row.copy.as_deref())
        .collect::<Option<_>>()?;
    let is_counted = names
        .iter()
        .zip(1..)
        .all(|(name, number): (_, u32)| *name == number.to_string());
    let typed = |name: &&str| {
        name.parse::<u32>()
            .ok()
            .filter(|number| number.to_string() == *name)
            .map_or(json!(name), Value::from)
    };
    Some(if is_counted {
        names.len().into()
    } else {
        names.iter().map(typed).collect()
    })
}

/// The value of `in`. `None` while there is only one place to choose from.
fn placement(rows: &[&Row], stack: &Stack) -> Option<Value> {
    let provider = rows[0].objects.first().map_or("openstack", |main| {
        ResourceType::provider_of(&main.resource_type)
    });
    let is_site = stack.places[rows[0].place].region.is_some();
    let offered = stack.places.iter().enumerate().filter(|(_, place)| {
        place.region.is_some() == is_site && place.account.cloud.providers().contains(&provider)
    });
    let (chosen, others): (Vec<_>, Vec<_>) =
        offered.partition(|(index, _)| rows.iter().any(|row| row.place == *index));
    if others.is_empty() {
        return (chosen.len() > 1).then(|| "all".into());
    }
    let name = |(_, place): &(usize, &Place)| {
        let count = |places: &[(usize, &Place)]| {
            places
                .iter()
                .filter(|(_, other)| other.account.key == place.account.key)
                .count()
        };
        if count(&others) == 0 && count(&chosen) > 1 {
            place.account.key.to_string()
        } else {
            selector(place, stack)
        }
    };
    let mut names: Vec<Value> = chosen.iter().map(|place| name(place).into()).collect();
    names.dedup();
    Some(super::shape::one_or_many(names))
}

/// A region's name alone, unless that names something else too.
pub(super) fn selector(place: &Place, stack: &Stack) -> String {
    let is_unique = |name: &&str| {
        stack
            .places
            .iter()
            .filter(|other| other.is_named_by(name))
            .count()
            == 1
    };
    place
        .region_name()
        .filter(is_unique)
        .unwrap_or(&place.id)
        .to_owned()
}

//! Turns the IDs in raw arguments into references.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::pairing::Pairing;
use super::placement::selector;
use crate::estate::{Object, Row, texts};
use crate::kinds;
use crate::model::Stack;
use crate::names::Reference;
use crate::providers::{self, Conventions};

/// The fields of an entry that hold raw arguments.
const RAW_FIELDS: [&str; 3] = ["args", "blocks", "parts"];

/// What these maps hold is the user's text, and a reference there could close a cycle.
const TEXT_MAPS: [&str; 3] = ["metadata", "value_specs", "tags"];

/// An attribute that names an adopted object.
struct NamingAttribute {
    row: usize,
    place: usize,
    /// Empty for the row's main resource.
    part: String,
    name: &'static str,
}

/// The attribute that has each ID as its value. `None` for an ID that several objects have.
pub(super) struct KnownIds(HashMap<String, Option<NamingAttribute>>);

/// An object that raw arguments name by its ID, and that the old code looked up by its name.
pub(super) struct Lookup {
    pub kind: &'static str,
    pub place: usize,
    pub name: String,
    pub id: String,
}

/// The UUIDs in a row's fields. They mean nothing in another region.
pub(super) fn uuids<'a>(row: &'a Row) -> impl Iterator<Item = &'a str> {
    let values = row
        .fields
        .iter()
        .filter(|(name, _)| !name.starts_with("import"));
    let all = values.flat_map(|(_, value)| texts(value));
    let looked_up = Some(row.name.as_str()).filter(|_| row.is_lookup());
    all.chain(looked_up).filter(|text| providers::is_uuid(text))
}

/// The lookups that would take the place of UUIDs.
pub(super) fn missing_lookups(rows: &[Row], objects: &[Object], stack: &Stack) -> Vec<Lookup> {
    let sources = objects
        .iter()
        .filter(|it| !it.is_managed && !it.text("name").is_empty());
    let by_id: HashMap<&str, &Object> = sources.map(|source| (source.id(), source)).collect();
    let mut missing = Vec::new();
    for row in rows
        .iter()
        .filter(|row| stack.places[row.place].region.is_some())
    {
        for source in uuids(row).filter_map(|id| by_id.get(id)) {
            missing.extend(kinds::looking_up(&source.resource_type).map(|kind| Lookup {
                kind,
                place: row.place,
                name: source.text("name").to_owned(),
                id: source.id().to_owned(),
            }));
        }
    }
    missing
}

impl KnownIds {
    pub fn new(pairing: &Pairing) -> Self {
        let mut ids = HashMap::new();
        for pair in pairing.pairs.values() {
            for name in naming_attributes(pair.object) {
                let attribute = NamingAttribute {
                    row: pair.rows[0],
                    place: pairing.draft.item_of(pair.part).place,
                    part: pair.part.name.clone(),
                    name,
                };
                ids.entry(pair.object.text(name).to_owned())
                    .and_modify(|known| *known = None)
                    .or_insert(Some(attribute));
            }
        }
        for (index, row) in pairing.rows.iter().enumerate() {
            ids.entry(row.found_id.clone())
                .or_insert(Some(NamingAttribute {
                    row: index,
                    place: row.place,
                    part: String::new(),
                    name: "id",
                }));
        }
        ids.remove("");
        Self(ids)
    }

    pub fn link(&self, rows: &mut [Row], stack: &Stack) {
        for from in 0..rows.len() {
            // A lookup has no object, and no raw arguments.
            let Some(main) = rows[from].objects.first() else {
                continue;
            };
            let conventions = providers::conventions(main.resource_type.provider());
            let mut fields = std::mem::take(&mut rows[from].fields);
            let linker = RowLinker {
                ids: self,
                rows,
                from,
                stack,
                conventions,
            };
            for name in RAW_FIELDS {
                if let Some(value) = fields.get_mut(name) {
                    linker.link(name, value);
                }
            }
            rows[from].fields = fields;
        }
    }
}

/// The attributes by which other resources name an object: its ID, and any with another value.
fn naming_attributes(object: &Object) -> Vec<&'static str> {
    let rule = object.adopt_rule();
    if rule.borrows_id {
        return Vec::new();
    }
    let of_provider = &providers::conventions(object.resource_type.provider()).naming_attributes;
    let mut names = vec![rule.id.as_deref().unwrap_or("id")];
    for name in of_provider.iter().chain(&rule.naming_attributes) {
        if object.text(name) != object.id() {
            names.push(name);
        }
    }
    names
}

/// Links the raw arguments of the row `from`.
struct RowLinker<'a> {
    ids: &'a KnownIds,
    rows: &'a [Row<'a>],
    from: usize,
    stack: &'a Stack,
    conventions: &'static Conventions,
}

impl RowLinker<'_> {
    fn link(&self, name: &str, value: &mut Value) {
        match value {
            Value::String(text) => {
                if self.is_id(name, text)
                    && let Some(reference) = self.reference(text)
                {
                    *value = json!({"ref": reference.to_string()});
                }
            }
            Value::Array(items) => {
                for item in items {
                    self.link(name, item);
                }
            }
            Value::Object(pairs) if !TEXT_MAPS.contains(&name) => {
                for (name, item) in pairs {
                    self.link(name, item);
                }
            }
            _ => {}
        }
    }

    /// An ID that could be any other text counts only in an argument that is named for one.
    fn is_id(&self, argument: &str, text: &str) -> bool {
        argument.ends_with("_id")
            || argument.ends_with("_ids")
            || self
                .conventions
                .id_arguments
                .iter()
                .any(|it| it == argument)
            || self.conventions.is_global_id(text)
            || providers::is_uuid(text)
    }

    fn reference(&self, id: &str) -> Option<Reference> {
        let attribute = self.ids.0.get(id)?.as_ref()?;
        if attribute.row == self.from {
            return None;
        }
        let (to, from) = (&self.rows[attribute.row], &self.rows[self.from]);
        let mut path = Vec::new();
        if to.copy != from.copy {
            path.extend(to.copy.clone());
        }
        if !attribute.part.is_empty() {
            path.push(attribute.part.clone());
        }
        path.push(attribute.name.to_owned());
        Some(Reference {
            stack: None,
            kind: to.kind.to_owned(),
            key: to.key.clone(),
            site: self.site(attribute.place),
            path,
        })
    }

    /// `None` where a reference finds the place by itself: the row's own, or its account.
    fn site(&self, place: usize) -> Option<String> {
        let there = &self.stack.places[place];
        let here = &self.stack.places[self.rows[self.from].place];
        let is_own_account = there.region.is_none() && there.account.key == here.account.key;
        if there.id == here.id || is_own_account {
            None
        } else {
            Some(selector(there, self.stack))
        }
    }
}

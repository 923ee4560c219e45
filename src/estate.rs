//! A hand-written estate, as its state shows it: its objects, and the rows that they are gathered into.
//!
//! Each kind's recogniser reads objects and adds rows. `adopt` then writes the rows as entries.

mod arguments;
mod importing;
mod key;
pub mod object;
mod row;
mod secrets;
mod values;

use std::collections::HashMap;

use serde_json::Value;

pub use arguments::Arguments;
pub use importing::{Importing, importing};
pub use key::{KEY_LENGTH, as_key, is_key_character};
pub use object::Object;
pub use row::{Failure, RAW, Row, Untold, link, linked_row, members};
pub use values::{is_blank, merge, one_or_many, same, stated, text, texts};

use crate::model::{Place, Stack};

pub struct Estate<'a> {
    pub stack: &'a Stack,
    pub objects: &'a [Object],
    pub rows: Vec<Row<'a>>,
    /// The row that has taken each object, by the object's address.
    owners: HashMap<&'a str, usize>,
    /// The objects, by the text of each of their attributes.
    by_text: HashMap<&'a str, Vec<&'a Object>>,
}

impl<'a> Estate<'a> {
    /// An estate that has no rows yet.
    pub fn new(stack: &'a Stack, objects: &'a [Object]) -> Self {
        Self {
            stack,
            objects,
            rows: Vec::new(),
            owners: HashMap::new(),
            by_text: index_by_text(objects),
        }
    }

    /// Returns the row's index.
    pub fn add(&mut self, row: Row<'a>) -> usize {
        let index = self.rows.len();
        for object in &row.objects {
            self.owners.entry(object.address.as_str()).or_insert(index);
        }
        self.rows.push(row);
        index
    }

    pub fn add_part(&mut self, row: usize, object: &'a Object) {
        self.owners.insert(object.address.as_str(), row);
        self.rows[row].objects.push(object);
    }

    /// The row that has taken an object.
    pub fn owner(&self, object: &Object) -> Option<usize> {
        self.owners.get(object.address.as_str()).copied()
    }

    /// Whether it is a resource that no row has taken.
    pub fn is_free(&self, object: &Object) -> bool {
        object.is_managed && self.owner(object).is_none()
    }

    pub fn place(&self, row: &Row) -> &'a Place {
        &self.stack.places[row.place]
    }

    /// Resources and data sources of a type.
    pub fn of_type(&self, resource_type: &'a str) -> impl Iterator<Item = &'a Object> + use<'a> {
        self.objects
            .iter()
            .filter(move |object| object.resource_type == resource_type)
    }

    /// Resources and data sources of a type, in which an attribute has a value.
    pub fn all(&self, resource_type: &str, attribute: &str, value: &str) -> Vec<&'a Object> {
        let mut found = self.with_attribute(attribute, value);
        found.retain(|object| object.resource_type == resource_type);
        found
    }

    /// The same, but only resources that no row has taken.
    pub fn free(&self, resource_type: &str, attribute: &str, value: &str) -> Vec<&'a Object> {
        let mut found = self.all(resource_type, attribute, value);
        found.retain(|object| self.is_free(object));
        found
    }

    /// The row of a kind, at a place, whose main resource has this attribute.
    pub fn row(&self, kind: &str, place: usize, attribute: &str, value: &str) -> Option<usize> {
        for object in self.with_attribute(attribute, value) {
            let Some(index) = self.owner(object) else {
                continue;
            };
            let row = &self.rows[index];
            if row.kind == kind && row.place == place && std::ptr::eq(row.main(), object) {
                return Some(index);
            }
        }
        None
    }

    /// The row that looks up what the state does not manage. It is added if there is none yet.
    pub fn lookup(&mut self, kind: &'static str, place: usize, name: &str) -> Option<usize> {
        if name.is_empty() {
            return None;
        }
        let known = self.rows.iter().position(|row| {
            row.is_lookup() && row.kind == kind && row.place == place && row.name == name
        });
        known.or_else(|| {
            Some(self.add(Row {
                kind,
                place,
                name: name.to_owned(),
                ..Row::default()
            }))
        })
    }

    fn with_attribute(&self, attribute: &str, value: &str) -> Vec<&'a Object> {
        let candidates = self.by_text.get(value).into_iter().flatten().copied();
        candidates
            .filter(|object| object.text(attribute) == value)
            .collect()
    }
}

fn index_by_text(objects: &[Object]) -> HashMap<&str, Vec<&Object>> {
    let mut index: HashMap<&str, Vec<&Object>> = HashMap::new();
    for object in objects {
        let texts = object.values.values().filter_map(Value::as_str);
        for text in texts.filter(|text| !text.is_empty()) {
            let known = index.entry(text).or_default();
            if known.last().is_none_or(|last| !std::ptr::eq(*last, object)) {
                known.push(object);
            }
        }
    }
    index
}

//! A hand-written estate, as its state shows it: its objects, and the rows that they are gathered into.
//!
//! Each kind's recogniser reads objects and adds rows. `adopt` then writes the rows as entries.

mod arguments;
mod importing;
mod index;
mod key;
pub mod object;
mod row;
mod secrets;
mod values;

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

pub use arguments::Arguments;
pub use importing::{Importing, importing};
pub use key::{KEY_LENGTH, as_key, is_key_character};
pub use object::Object;
pub use row::{Failure, RAW, Row, Untold, link, linked_row, members, network_of};
pub use values::{is_blank, is_computed, merge, one_or_many, same, stated, text, texts};

use crate::model::{Place, Stack};
use index::Index;

pub struct Estate<'a> {
    pub stack: &'a Stack,
    pub objects: &'a [Object],
    pub rows: Vec<Row<'a>>,
    /// The row that has taken each object, by the object's address.
    owners: HashMap<&'a str, usize>,
    rows_by_kind: HashMap<&'static str, Vec<usize>>,
    /// The row of each lookup, by its kind, place and name.
    lookups: HashMap<(&'static str, usize, String), usize>,
    index: Index<'a>,
}

impl<'a> Estate<'a> {
    /// An estate that has no rows yet.
    pub fn new(stack: &'a Stack, objects: &'a [Object]) -> Self {
        Self {
            stack,
            objects,
            rows: Vec::new(),
            owners: HashMap::new(),
            rows_by_kind: HashMap::new(),
            lookups: HashMap::new(),
            index: Index::of(objects),
        }
    }

    /// Returns the row's index.
    pub fn add(&mut self, row: Row<'a>) -> usize {
        let index = self.rows.len();
        for object in &row.objects {
            self.owners.entry(object.address.as_str()).or_insert(index);
        }
        self.rows_by_kind.entry(row.kind).or_default().push(index);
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
        self.having(resource_type, attribute, value).collect()
    }

    /// The same, one by one.
    pub fn having<'s>(
        &'s self,
        resource_type: &'s str,
        attribute: &'s str,
        value: &'s str,
    ) -> impl Iterator<Item = &'a Object> + 's {
        let found = self.index.with_attribute(attribute, value).iter().copied();
        found.filter(move |object| object.resource_type == resource_type)
    }

    /// Resources and data sources of a type, in one of whose blocks an attribute has a value.
    pub fn with_block(
        &self,
        resource_type: &str,
        block: &str,
        attribute: &str,
        value: &str,
    ) -> Vec<&'a Object> {
        let mut found = self.index.with_block(block, attribute, value).to_vec();
        found.retain(|object| object.resource_type == resource_type);
        found
    }

    /// Each text that an attribute has among a place's objects of a type.
    pub fn texts_at(
        &self,
        place: Option<usize>,
        resource_type: &'static str,
        attribute: &'static str,
    ) -> Rc<BTreeSet<&'a str>> {
        self.index.texts_at(place, resource_type, attribute)
    }

    /// As [`Self::all`], but only resources that no row has taken.
    pub fn free(&self, resource_type: &str, attribute: &str, value: &str) -> Vec<&'a Object> {
        let mut found = self.all(resource_type, attribute, value);
        found.retain(|object| self.is_free(object));
        found
    }

    pub fn rows_of(&self, kind: &str) -> &[usize] {
        self.rows_by_kind.get(kind).map_or(&[], Vec::as_slice)
    }

    /// The row of a kind, at a place, whose main resource has this attribute.
    pub fn row(&self, kind: &str, place: usize, attribute: &str, value: &str) -> Option<usize> {
        for &object in self.index.with_attribute(attribute, value) {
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
        let wanted = (kind, place, name.to_owned());
        if let Some(&known) = self.lookups.get(&wanted) {
            return Some(known);
        }
        let row = self.add(Row {
            kind,
            place,
            name: name.to_owned(),
            ..Row::default()
        });
        self.lookups.insert(wanted, row);
        Some(row)
    }
}

//! A row is what `adopt` will write of one item: its fields, and the objects that they stand for.

use serde_json::{Map, Value, json};

use super::key::as_key;
use super::object::Object;
use super::values::is_blank;
use crate::names::Address;
use crate::providers;

/// The kind that can say an object of any type.
pub const RAW: &str = "resources";

/// One copy of one entry at one place.
#[derive(Default)]
pub struct Row<'a> {
    pub kind: &'static str,
    pub place: usize,
    /// In the cloud.
    pub name: String,
    /// What to make its key from, if it has no name.
    pub title: String,
    pub fields: Map<String, Value>,
    /// The main resource, then the parts, those of one type in the template's order. None for a lookup.
    pub objects: Vec<&'a Object>,
    /// For a lookup that raw arguments refer to, the ID that it stands for.
    pub found_id: String,
    pub untold: Vec<&'static Untold>,
    pub key: String,
    pub copy: Option<String>,
}

/// Something that a state does not tell of a row, and what to do about it.
pub struct Untold {
    pub what: &'static str,
    pub advice: &'static str,
}

/// The way of writing an object that was tried last, and failed.
#[derive(Clone, Copy, PartialEq)]
pub enum Failure {
    AsKind,
    AsRaw,
}

impl<'a> Row<'a> {
    pub fn new(kind: &'static str, main: &'a Object, place: usize) -> Self {
        let mut row = Self {
            kind,
            place,
            name: main.text("name").to_owned(),
            objects: vec![main],
            ..Self::default()
        };
        // Nothing that costs an order may be created, even from a state that has lost it.
        if providers::rule(&main.resource_type).ordered {
            row.set("import", main.id());
        }
        row
    }

    pub fn main(&self) -> &'a Object {
        self.objects[0]
    }

    /// Whether it only looks up what the state does not manage.
    pub fn is_lookup(&self) -> bool {
        self.objects.is_empty()
    }

    /// Leaves a blank value out.
    pub fn set(&mut self, field: &str, value: impl Into<Value>) {
        let value = value.into();
        if !is_blank(&value) {
            self.fields.insert(field.to_owned(), value);
        }
    }

    /// For a field whose default is `true`.
    pub fn switch_off(&mut self, field: &str, is_off: bool) {
        if is_off {
            self.fields.insert(field.to_owned(), false.into());
        }
    }

    /// What to remember if this row cannot be written. A lookup has no other way to be.
    pub fn failure(&self) -> Option<(Address, Failure)> {
        let failure = if self.kind == RAW {
            Failure::AsRaw
        } else {
            Failure::AsKind
        };
        Some((self.objects.first()?.address.clone(), failure))
    }
}

const LINK: &str = "\0row";

/// Stands for a row's key until the rows have keys.
pub fn link(row: usize) -> Value {
    json!({LINK: row})
}

pub fn linked_row(value: &Value) -> Option<usize> {
    usize::try_from(value.get(LINK)?.as_u64()?).ok()
}

/// The network of an interface in a row's fields, which is written alone or beside its settings.
pub fn network_of(interface: &Value) -> &Value {
    interface.get("network").unwrap_or(interface)
}

/// Parts by key. One whose name is no key has a `name`.
pub fn members<'a>(
    parts: &[&'a Object],
    name_of: impl Fn(&'a Object) -> &'a str,
    fields_of: impl Fn(&Object) -> Map<String, Value>,
) -> Map<String, Value> {
    let mut members = Map::new();
    for &part in parts {
        let name = name_of(part);
        let key = as_key(name, "parts", &[]);
        let mut fields = fields_of(part);
        if key != name {
            fields.insert("name".to_owned(), name.into());
        }
        members.insert(key, fields.into());
    }
    members
}

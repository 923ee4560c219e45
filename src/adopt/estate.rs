//! The objects of a state, as recognisers gather them into rows.

use std::collections::HashMap;

use serde_json::{Map, Value, json};

use super::object::{Object, is_blank};
use super::{ibm, instances, keys, openstack, ovh, shape};
use crate::model::{Place, Stack};
use crate::names::Address;
use crate::providers;

pub(super) const RAW: &str = "resources";

/// Fills in a row from its main resource, and takes its parts. `None` if the kind cannot say it.
pub(super) type Recogniser = for<'a> fn(&mut Estate<'a>, &mut Row<'a>) -> Option<()>;

/// A kind, its main resource's type, the fields that are plain copies of attributes, and the rest.
/// Each kind comes after those that it refers to.
pub(super) type Pattern = (
    &'static str,
    &'static str,
    &'static [(&'static str, &'static str)],
    Recogniser,
);

/// One copy of one entry at one place.
#[derive(Default)]
pub(super) struct Row<'a> {
    pub kind: &'static str,
    pub place: usize,
    /// In the cloud.
    pub name: String,
    /// What to make its key from, if it has no name.
    pub title: String,
    pub fields: Map<String, Value>,
    /// The main resource, then the parts, those of one type in the template's order. None for a lookup.
    pub objects: Vec<&'a Object>,
    /// Objects whose work one of its arguments takes over.
    pub absorbed: Vec<&'a Object>,
    pub key: String,
    pub copy: Option<String>,
}

/// The way of writing an object that was tried last, and failed.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Failure {
    AsKind,
    AsRaw,
}

pub(super) struct Estate<'a> {
    pub stack: &'a Stack,
    pub objects: &'a [Object],
    pub rows: Vec<Row<'a>>,
    /// By address.
    owners: HashMap<&'a str, usize>,
    /// By the text of each of their attributes.
    holders: HashMap<&'a str, Vec<&'a Object>>,
}

impl<'a> Estate<'a> {
    pub fn recognise(
        stack: &'a Stack,
        objects: &'a [Object],
        failures: &HashMap<Address, Failure>,
    ) -> Self {
        let mut holders: HashMap<&str, Vec<&Object>> = HashMap::new();
        for object in objects {
            for text in object
                .values
                .values()
                .filter_map(Value::as_str)
                .filter(|text| !text.is_empty())
            {
                let known = holders.entry(text).or_default();
                known.extend(
                    known
                        .last()
                        .is_none_or(|last| !std::ptr::eq(*last, object))
                        .then_some(object),
                );
            }
        }
        let mut estate = Self {
            stack,
            objects,
            rows: Vec::new(),
            owners: HashMap::new(),
            holders,
        };
        let placed = || {
            objects
                .iter()
                .filter_map(|object| Some((object, object.place?)))
        };
        for (kind, main_type, copied, rest) in [
            ovh::NETWORKING,
            openstack::KINDS,
            instances::KINDS,
            ovh::SERVICES,
            ibm::KINDS,
        ]
        .concat()
        {
            let mains = placed().filter(|(object, _)| object.resource_type == main_type);
            for (main, place) in mains.filter(|(object, _)| !failures.contains_key(&object.address))
            {
                let mut row = Row::new(kind, main, place);
                copied
                    .iter()
                    .for_each(|(field, attribute)| row.set(field, main.get(attribute).clone()));
                if estate.is_free(main) && rest(&mut estate, &mut row).is_some() {
                    estate.add(row);
                }
            }
        }
        openstack::add_rules(&mut estate);
        for (object, place) in placed().filter(|(object, _)| shape::can_write(object)) {
            if estate.is_free(object) && failures.get(&object.address) != Some(&Failure::AsRaw) {
                let mut row = Row::new(RAW, object, place);
                row.set("type", &*object.resource_type);
                estate.add(row);
            }
        }
        estate
    }

    pub fn add(&mut self, row: Row<'a>) -> usize {
        for object in row.objects.iter().chain(&row.absorbed) {
            self.owners
                .entry(&object.address)
                .or_insert(self.rows.len());
        }
        self.rows.push(row);
        self.rows.len() - 1
    }

    pub fn add_part(&mut self, row: usize, object: &'a Object) {
        self.owners.insert(&object.address, row);
        self.rows[row].objects.push(object);
    }

    pub fn is_free(&self, object: &Object) -> bool {
        object.is_managed && !self.owners.contains_key(&*object.address)
    }

    pub fn place(&self, row: &Row) -> &'a Place {
        &self.stack.places[row.place]
    }

    /// Resources and data sources of a type, in which an attribute has a value.
    pub fn all(&self, resource_type: &str, attribute: &str, value: &str) -> Vec<&'a Object> {
        let holders = self.holders.get(value).into_iter().flatten().copied();
        holders
            .filter(|object| {
                object.resource_type == resource_type && object.text(attribute) == value
            })
            .collect()
    }

    /// The same, but only resources that no row has taken.
    pub fn free(&self, resource_type: &str, attribute: &str, value: &str) -> Vec<&'a Object> {
        let mut found = self.all(resource_type, attribute, value);
        found.retain(|object| self.is_free(object));
        found
    }

    /// The row of a kind, at a place, whose main resource has this attribute.
    pub fn row(&self, kind: &str, place: usize, attribute: &str, value: &str) -> Option<usize> {
        let holders = self
            .holders
            .get(value)?
            .iter()
            .filter(|object| object.text(attribute) == value);
        holders
            .filter_map(|object| Some((object, *self.owners.get(&*object.address)?)))
            .find_map(|(object, at)| {
                let row = &self.rows[at];
                (row.kind == kind && row.place == place && std::ptr::eq(row.main(), *object))
                    .then_some(at)
            })
    }

    /// The row of either kind of network that has this OpenStack ID.
    pub fn network(&self, place: usize, id: &str) -> Option<usize> {
        let subnets = self.all(
            "ovh_cloud_project_network_private_subnet_v2",
            "network_id",
            id,
        );
        let mut private = subnets
            .iter()
            .filter_map(|subnet| self.owners.get(&*subnet.address).copied());
        self.row("networks", place, "id", id)
            .or_else(|| private.find(|&row| self.rows[row].place == place))
    }

    /// The row that looks up what the state does not manage.
    pub fn lookup(&mut self, kind: &'static str, place: usize, name: &str) -> Option<usize> {
        let is_it = |row: &Row| {
            row.objects.is_empty() && (row.kind, row.place, &*row.name) == (kind, place, name)
        };
        let row = || Row {
            kind,
            place,
            name: name.to_owned(),
            ..Row::default()
        };
        (!name.is_empty()).then(|| {
            self.rows
                .iter()
                .position(is_it)
                .unwrap_or_else(|| self.add(row()))
        })
    }

    /// An image's name, if a data source tells it, or else its ID.
    pub fn image(&self, id: &'a str) -> &'a str {
        let found = self.all("openstack_images_image_v2", "id", id);
        found
            .iter()
            .map(|image| image.text("name"))
            .find(|name| !name.is_empty())
            .unwrap_or(id)
    }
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
        if providers::rule(&main.resource_type.as_str().into()).ordered {
            row.set("import", main.id());
        }
        row
    }

    pub fn main(&self) -> &'a Object {
        self.objects[0]
    }

    /// Leaves a blank value out.
    pub fn set(&mut self, field: &str, value: impl Into<Value>) {
        self.fields
            .extend(Some((field.to_owned(), value.into())).filter(|(_, value)| !is_blank(value)));
    }

    /// For a field whose default is `true`.
    pub fn switch_off(&mut self, field: &str, is_off: bool) {
        self.fields
            .extend(is_off.then(|| (field.to_owned(), false.into())));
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
pub(super) fn link(row: usize) -> Value {
    json!({LINK: row})
}

pub(super) fn linked_row(value: &Value) -> Option<usize> {
    usize::try_from(value.get(LINK)?.as_u64()?).ok()
}

/// The fields that are not blank.
pub(super) fn stated<const N: usize>(fields: [(&str, &Value); N]) -> Map<String, Value> {
    let fields = fields.into_iter().filter(|(_, value)| !is_blank(value));
    fields
        .map(|(name, value)| (name.to_owned(), value.clone()))
        .collect()
}

/// Parts by key. One whose name is no key has a `name`.
pub(super) fn members<'a>(
    parts: &[&'a Object],
    name: impl Fn(&'a Object) -> &'a str,
    fields: impl Fn(&Object) -> Map<String, Value>,
) -> Map<String, Value> {
    let member = |part: &&'a Object| {
        let (key, mut fields) = (keys::as_key(name(part), "parts"), fields(part));
        fields.extend((key != name(part)).then(|| ("name".to_owned(), name(part).into())));
        (key, fields.into())
    };
    parts.iter().map(member).collect()
}

//! What each kind knows beyond its schema and its template: the checks that a schema cannot make,
//! the values that its template needs worked out, and its way back from a state.
//!
//! Each kind is the module of its name, which states a [`Definition`]. The other modules hold what
//! kinds share: `subject`, `address`, `ranges`, `interface`, `ibm`, `openstack` and `ovh`.

mod address;
mod buckets;
mod databases;
mod definition;
mod dns_records;
mod floating_ips;
mod ibm;
mod images;
mod instances;
mod interface;
mod keypairs;
mod kube_clusters;
mod load_balancers;
mod modules;
mod networks;
mod openstack;
mod ovh;
mod ports;
mod private_networks;
mod project_users;
mod projects;
mod ranges;
mod registries;
mod resources;
mod routers;
mod secrets_managers;
mod security_groups;
mod server_groups;
mod ssh_keys;
mod subject;
mod volumes;
mod vpc_clusters;
mod vpc_instances;
mod vpcs;
mod vracks;

use std::collections::HashMap;

use crate::diagnostic::Diagnostics;
use crate::estate::{Estate, Failure, Object, RAW, Row};
use crate::model::{Model, Stack};
use crate::names::{Address, ResourceType};
use crate::schema;
pub use definition::Definition;
use subject::{Claims, StackNotes, Subject};

/// A state is recognised in this order, so each kind comes after those that it refers to.
const DEFINITIONS: &[Definition] = &[
    vracks::DEFINITION,
    projects::DEFINITION,
    private_networks::DEFINITION,
    keypairs::DEFINITION,
    images::DEFINITION,
    routers::DEFINITION,
    networks::DEFINITION,
    security_groups::DEFINITION,
    floating_ips::DEFINITION,
    ports::DEFINITION,
    server_groups::DEFINITION,
    volumes::DEFINITION,
    instances::DEFINITION,
    load_balancers::DEFINITION,
    kube_clusters::DEFINITION,
    databases::DEFINITION,
    buckets::DEFINITION,
    project_users::DEFINITION,
    registries::DEFINITION,
    dns_records::DEFINITION,
    vpcs::DEFINITION,
    ssh_keys::DEFINITION,
    vpc_instances::DEFINITION,
    secrets_managers::DEFINITION,
    vpc_clusters::DEFINITION,
    resources::DEFINITION,
    modules::DEFINITION,
];

/// An empty one for a kind that has no module.
pub fn definition(kind: &str) -> &'static Definition {
    let found = DEFINITIONS
        .iter()
        .find(|definition| definition.kind == kind);
    found.unwrap_or(&Definition::EMPTY)
}

/// The kind whose `existing` looks up an object of this type by its name.
pub fn looking_up(resource_type: &ResourceType) -> Option<&'static str> {
    let found = DEFINITIONS
        .iter()
        .find(|it| *resource_type == it.main_type)?;
    let is_named = schema::kind(found.kind).is_some_and(|kind| kind.lookup && !kind.unnamed);
    is_named.then_some(found.kind)
}

/// Has each item's kind check it, and work out what its template needs.
pub fn prepare(model: &mut Model, diagnostics: &mut Diagnostics) {
    let mut claims = Claims::new();
    for stack in &mut model.stacks {
        let (key, span, text) = (stack.key.clone(), stack.span, stack.node.span);
        diagnostics.in_stack(&key, span, text, |diagnostics| {
            let mut notes = StackNotes::default();
            for index in 0..stack.items.len() {
                prepare_item(stack, index, &mut claims, &mut notes, diagnostics);
            }
        });
    }
}

fn prepare_item(
    stack: &mut Stack,
    index: usize,
    claims: &mut Claims,
    notes: &mut StackNotes,
    diagnostics: &mut Diagnostics,
) {
    let item = &stack.items[index];
    if !item.fields.is_map() {
        return;
    }
    let errors = diagnostics.error_count();
    let mut subject = Subject {
        stack,
        index,
        item,
        fields: &item.fields,
        place: &stack.places[item.place],
        claims,
        notes,
        diagnostics,
        derived: Vec::new(),
    };
    (definition(&item.kind.name).prepare)(&mut subject);
    subject.derived.shrink_to_fit();
    stack.items[index].derived = subject.derived;
    stack.items[index].is_broken |= diagnostics.error_count() > errors;
}

/// Gathers a state's objects into rows, but for the ways of writing them that have failed already.
pub fn recognise<'a>(
    stack: &'a Stack,
    objects: &'a [Object],
    failures: &HashMap<Address, Failure>,
) -> Estate<'a> {
    let mut estate = Estate::new(stack, objects);
    for definition in DEFINITIONS {
        for main in estate.of_type(definition.main_type) {
            if !failures.contains_key(&main.address) {
                recognise_as(definition, main, &mut estate);
            }
        }
        (definition.complete_rows)(&mut estate);
    }
    for object in objects {
        if failures.get(&object.address) != Some(&Failure::AsRaw) {
            recognise_as_raw(object, &mut estate);
        }
    }
    estate
}

/// Lets each kind shorten its rows, once all have their keys.
pub fn tidy(rows: &mut [Row]) {
    for definition in DEFINITIONS {
        (definition.tidy)(rows);
    }
}

fn recognise_as<'a>(definition: &Definition, main: &'a Object, estate: &mut Estate<'a>) {
    let Some(place) = main.place else { return };
    let mut row = Row::new(definition.kind, main, place);
    for (field, attribute) in definition.plain_fields {
        row.set(field, main.get(attribute).clone());
    }
    if estate.is_free(main) && (definition.recognise)(estate, &mut row).is_some() {
        estate.add(row);
    }
}

/// What no kind has taken becomes a `resources` entry.
fn recognise_as_raw<'a>(object: &'a Object, estate: &mut Estate<'a>) {
    if let Some(place) = object.place
        && estate.is_free(object)
        && object.can_be_raw()
    {
        let mut row = Row::new(RAW, object, place);
        row.set("type", object.resource_type.as_str());
        estate.add(row);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::providers;
    use crate::schema::KINDS;

    #[test]
    fn each_definition_names_a_schema_and_a_type_that_has_a_row() {
        for Definition {
            kind, main_type, ..
        } in DEFINITIONS
        {
            assert!(KINDS.iter().any(|schema| schema.name == *kind), "{kind}");
            assert!(
                main_type.is_empty() || providers::find(&(*main_type).into()).is_some(),
                "{kind}"
            );
        }
    }
}

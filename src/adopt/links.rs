//! Turns the IDs in raw arguments into references.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::pairing::Pairing;
use super::placement::selector;
use crate::estate::{Row, shape};
use crate::model::Stack;
use crate::providers;

/// Types whose ID is another object's.
const BORROWERS: [&str; 6] = [
    "openstack_networking_router_interface_v2",
    "openstack_networking_floatingip_associate_v2",
    "openstack_networking_port_secgroup_associate_v2",
    "ovh_cloud_project_kube_iprestrictions",
    "ovh_cloud_project_user_s3_policy",
    "ovh_cloud_project_containerregistry_ip_restrictions_registry",
];

/// The attributes that other resources name an object by, beside its ID.
const NAMING: [&str; 2] = ["crn", "guid"];

struct Target {
    row: usize,
    place: usize,
    /// `[PART.]ATTRIBUTE`.
    path: String,
}

/// By ID. `None` for one that several objects have.
pub(super) struct Targets(HashMap<String, Option<Target>>);

impl Targets {
    pub fn new(pairing: &Pairing) -> Self {
        let mut targets = HashMap::new();
        for pair in pairing
            .pairs
            .values()
            .filter(|pair| !BORROWERS.contains(&&*pair.object.resource_type))
        {
            let object = pair.object;
            let address =
                (object.resource_type == "openstack_networking_floatingip_v2").then_some("address");
            let id = shape::of(&object.resource_type)
                .id
                .as_deref()
                .unwrap_or("id");
            for attribute in [id].into_iter().chain(
                NAMING
                    .into_iter()
                    .chain(address)
                    .filter(|name| object.text(name) != object.id()),
            ) {
                let path = format!("{}.{attribute}", pair.part.name)
                    .trim_start_matches('.')
                    .to_owned();
                let target = Target {
                    row: pair.rows[0],
                    place: pairing.draft.item_of(pair.part).place,
                    path,
                };
                targets
                    .entry(object.text(attribute).to_owned())
                    .and_modify(|known| *known = None)
                    .or_insert(Some(target));
            }
        }
        targets.remove("");
        Self(targets)
    }

    pub fn link(&self, rows: &mut [Row], stack: &Stack) {
        for at in 0..rows.len() {
            let mut fields = std::mem::take(&mut rows[at].fields);
            let reference = |id: &str| self.reference(id, at, rows, stack);
            for (_, value) in fields
                .iter_mut()
                .filter(|(key, _)| ["args", "blocks", "parts"].contains(&key.as_str()))
            {
                replace("", value, &reference);
            }
            rows[at].fields = fields;
        }
    }

    fn reference(&self, id: &str, from: usize, rows: &[Row], stack: &Stack) -> Option<String> {
        let Target { row, place, path } = self
            .0
            .get(id)?
            .as_ref()
            .filter(|target| target.row != from)?;
        let (target, from) = (&rows[*row], &rows[from]);
        let (there, here) = (&stack.places[*place], &stack.places[from.place]);
        let is_near = *place == from.place
            || (there.region.is_none() && there.account.key == here.account.key);
        let site = if is_near {
            String::new()
        } else {
            format!("@{}", selector(there, stack))
        };
        let copy = target
            .copy
            .iter()
            .filter(|copy| Some(*copy) != from.copy.as_ref());
        let copy: String = copy.map(|copy| format!(".{copy}")).collect();
        Some(format!("{}.{}{site}{copy}.{path}", target.kind, target.key))
    }
}

/// An ID that could be any other text counts only in an argument that is named for one.
fn replace(name: &str, value: &mut Value, reference: &dyn Fn(&str) -> Option<String>) {
    match value {
        Value::String(id) => {
            let is_named = name.ends_with("_id")
                || name.ends_with("_ids")
                || ["floating_ip", "service_name", "vpc"].contains(&name);
            if let Some(reference) = reference(id)
                .filter(|_| is_named || providers::is_uuid(id) || id.starts_with("crn:"))
            {
                *value = json!({"ref": reference});
            }
        }
        Value::Array(items) => items
            .iter_mut()
            .for_each(|item| replace(name, item, reference)),
        // What a map holds is the user's text, and a reference there could close a cycle.
        Value::Object(_) if ["metadata", "value_specs", "tags"].contains(&name) => {}
        Value::Object(pairs) => pairs
            .iter_mut()
            .for_each(|(name, item)| replace(name, item, reference)),
        _ => {}
    }
}

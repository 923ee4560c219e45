//! The instances in a state, one by one, with their secrets taken out.

use serde_json::{Map, Value};

use super::secrets::Secrets;
use super::shape;
use crate::model::Stack;
use crate::names::{Address, ProviderAddress, ResourceType};
use crate::state::{Mode, State};

pub(super) struct Object {
    /// With the keys of its modules, and its own.
    pub address: Address,
    pub resource_type: ResourceType,
    /// The name of its block, and its `count` or `for_each` key.
    pub label: String,
    pub key: Value,
    /// `openstack`, or `openstack.ALIAS`.
    pub provider: ProviderAddress,
    /// The provider as the state spells it, with its source and any module that configures it.
    pub configuration: String,
    pub is_managed: bool,
    /// Tainted or deposed, so that the next plan destroys it whatever the code says.
    pub is_doomed: bool,
    pub values: Map<String, Value>,
    /// What was taken out, as paths for `ignore_changes`.
    pub hidden: Vec<String>,
    /// An index into the stack's places, once it has one.
    pub place: Option<usize>,
}

pub(super) fn read(state: &State, stack: &Stack) -> Vec<Object> {
    let secrets = Secrets::of(state, stack);
    let mut objects = Vec::new();
    for resource in &state.resources {
        for instance in &resource.instances {
            let mut values = instance.attributes.as_object().cloned().unwrap_or_default();
            objects.push(Object {
                address: resource.address_of(instance),
                resource_type: resource.resource_type.clone(),
                label: resource.name.clone(),
                key: instance.index_key.clone(),
                provider: resource.provider_address(),
                configuration: resource.provider.clone(),
                is_managed: resource.mode == Mode::Managed,
                is_doomed: instance.status.is_some() || instance.deposed.is_some(),
                hidden: secrets.remove_from(&mut values),
                values,
                place: None,
            });
        }
    }
    objects
}

impl Object {
    /// Null if it has no such attribute.
    pub fn get(&self, name: &str) -> &Value {
        self.values.get(name).unwrap_or(&Value::Null)
    }

    pub fn text(&self, name: &str) -> &str {
        text(self.get(name))
    }

    pub fn list(&self, name: &str) -> &[Value] {
        self.get(name).as_array().map_or(&[], Vec::as_slice)
    }

    pub fn is(&self, name: &str) -> bool {
        self.get(name) == true
    }

    pub fn id(&self) -> &str {
        shape::of(self)
            .id
            .iter()
            .map(|name| self.text(name))
            .find(|id| !id.is_empty())
            .unwrap_or(self.text("id"))
    }
}

/// Empty for anything but text.
pub(super) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// What providers store for an argument that was left out.
pub(super) fn is_blank(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::Bool(flag) => !flag,
        Value::Number(number) => number.as_f64() == Some(0.0),
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(pairs) => pairs.is_empty(),
    }
}

/// Every text in a value, at any depth.
pub(super) fn texts(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(texts).collect(),
        Value::Object(pairs) => pairs.values().flat_map(texts).collect(),
        _ => Vec::new(),
    }
}

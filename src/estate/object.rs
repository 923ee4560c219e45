//! The instances in a state, one by one, with their secrets taken out.

use serde_json::{Map, Value};

use super::secrets::Secrets;
use super::shape;
use super::values::text;
use crate::model::Stack;
use crate::names::{Address, ProviderAddress, ResourceType};
use crate::state::{Mode, State};

pub struct Object {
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

pub fn read(state: &State, stack: &Stack) -> Vec<Object> {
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

    /// Whether a `resources` entry can say all of it.
    pub fn can_be_raw(&self) -> bool {
        let shape = shape::of(&self.resource_type);
        let lacks_required = self.hidden.iter().any(|path| shape.required.contains(path));
        shape::is_known(&self.resource_type) && !shape.is_partial && !lacks_required
    }

    /// Its nested blocks of one name, as the inventory writes them.
    pub fn blocks(&self, name: &str) -> Vec<Value> {
        shape::of(&self.resource_type).blocks(name, self.get(name))
    }

    pub fn id(&self) -> &str {
        shape::of(&self.resource_type)
            .id
            .iter()
            .map(|name| self.text(name))
            .find(|id| !id.is_empty())
            .unwrap_or(self.text("id"))
    }
}

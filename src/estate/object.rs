//! The instances in a state, one by one, with their secrets taken out.

use std::sync::{Arc, LazyLock};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Map, Value};
use sha1_smol::Sha1;

use super::arguments::Arguments;
use super::secrets::Secrets;
use super::values::{is_blank, text};
use crate::model::Stack;
use crate::names::{Address, ProviderAddress, ResourceType};
use crate::providers::{self, AdoptRule, Shapes};
use crate::state::{Configuration, Mode, State};

pub struct Object {
    /// With the keys of its modules, and its own.
    pub address: Address,
    pub resource_type: ResourceType,
    /// The name of its block, and its `count` or `for_each` key.
    pub label: String,
    pub key: Value,
    pub configuration: Configuration,
    pub is_managed: bool,
    /// Tainted or deposed.
    pub is_doomed: bool,
    pub values: Map<String, Value>,
    /// What was taken out, as paths for `ignore_changes`.
    pub hidden: Vec<String>,
    /// An index into the stack's places, once it has one.
    pub place: Option<usize>,
    /// What the state has for each argument that is never read, to hold a file against.
    withheld: Map<String, Value>,
    shapes: Arc<Shapes>,
}

pub fn read(state: &State, stack: &Stack) -> Vec<Object> {
    let secrets = Secrets::of(state, stack);
    let mut objects = Vec::new();
    for resource in &state.resources {
        for instance in &resource.instances {
            let mut values = instance.attributes.as_object().cloned().unwrap_or_default();
            take_off_appended(&resource.resource_type, &mut values);
            let mut withheld = Map::new();
            for name in &adopt_rule(&resource.resource_type).unread {
                withheld.extend(values.get(name).map(|value| (name.clone(), value.clone())));
            }
            objects.push(Object {
                address: resource.address_of(instance),
                resource_type: resource.resource_type.clone(),
                label: resource.name.clone(),
                key: instance.index_key.clone(),
                configuration: resource.configuration(instance),
                is_managed: resource.mode == Mode::Managed,
                is_doomed: instance.is_doomed(),
                hidden: secrets.remove_from(&resource.resource_type, instance, &mut values),
                values,
                place: None,
                withheld,
                shapes: stack.shapes.clone(),
            });
        }
    }
    objects
}

/// Gives each argument the value that was configured, since the provider would append to it again.
fn take_off_appended(resource_type: &ResourceType, values: &mut Map<String, Value>) {
    for (name, ending) in &adopt_rule(resource_type).appended {
        if let Some(value) = values.get_mut(name)
            && let Some(configured) = text(value).strip_suffix(ending)
        {
            *value = configured.into();
        }
    }
}

/// An empty one for a type whose row has none.
fn adopt_rule(resource_type: &ResourceType) -> &'static AdoptRule {
    static EMPTY: LazyLock<AdoptRule> = LazyLock::new(AdoptRule::default);
    providers::rule(resource_type)
        .adopt
        .as_ref()
        .unwrap_or(&EMPTY)
}

impl Object {
    /// `openstack`, or `openstack.ALIAS`.
    pub fn provider(&self) -> &ProviderAddress {
        &self.configuration.address
    }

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
        match &self.adopt_rule().id {
            Some(name) if !self.text(name).is_empty() => self.text(name),
            _ => self.text("id"),
        }
    }

    pub fn adopt_rule(&self) -> &'static AdoptRule {
        adopt_rule(&self.resource_type)
    }

    /// `None` for a type whose shape is not known.
    pub fn arguments(&self) -> Option<Arguments<'_>> {
        Arguments::of(&self.resource_type, self.adopt_rule(), &self.shapes)
    }

    /// Whether it has a value for an argument that is never read.
    pub fn has_unread(&self, name: &str) -> bool {
        self.withheld
            .get(name)
            .is_some_and(|value| !is_blank(value))
    }

    /// Whether such an argument was given this text, plain or in base64. The state has the text,
    /// or its SHA-1.
    pub fn was_given(&self, name: &str, text: &str) -> bool {
        let Some(stored) = self.withheld.get(name) else {
            return false;
        };
        let hash = |text: &str| Sha1::from(text).digest().to_string();
        let spellings = [text.to_owned(), BASE64_STANDARD.encode(text)];
        spellings
            .iter()
            .any(|it| stored == it || *stored == hash(it))
    }

    /// Its nested blocks of one name, as the inventory writes them.
    pub fn blocks(&self, name: &str) -> Vec<Value> {
        match self.arguments() {
            Some(arguments) => arguments.blocks(name, self.get(name)),
            None => Vec::new(),
        }
    }

    /// Whether a `resources` entry can say all of it.
    pub fn can_be_raw(&self) -> bool {
        let Some(arguments) = self.arguments() else {
            return false;
        };
        let needs_secret = self.hidden.iter().any(|path| arguments.is_required(path));
        !self.adopt_rule().partial && !needs_secret && !arguments.need_what_no_state_has()
    }
}

//! Takes secrets out of a state's attributes before anything else reads them.
//!
//! A secret is what the state marks as sensitive, what has the name or the look of one, and
//! whatever holds a copy of either.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value};

use super::values::{is_blank, texts};
use crate::model::Stack;
use crate::names::ResourceType;
use crate::providers::{self, Field, Shapes};
use crate::state::{Instance, State};
use crate::{catalog, hcl, secret};

/// A shorter secret is hidden only where it is the whole value, since it would match by chance.
const DISTINCTIVE_LENGTH: usize = 8;

/// In a cloud's own types. Often given through a sensitive variable, but no secret, and nothing can
/// be adopted without them. Elsewhere an ID may be the secret itself, as that of a random string is.
const PUBLIC_ATTRIBUTES: [&str; 6] = [
    "id",
    "region",
    "service_name",
    "tenant_id",
    "project_id",
    "public_key",
];

/// The text of every secret in a state.
pub(super) struct Secrets<'a> {
    texts: BTreeSet<&'a str>,
    /// The distinctive ones, by their first bytes.
    by_start: BTreeMap<&'a [u8], Vec<&'a str>>,
    shapes: &'a Shapes,
}

impl<'a> Secrets<'a> {
    pub fn of(state: &'a State, stack: &'a Stack) -> Self {
        let mut secrets = BTreeSet::new();
        let mut public = BTreeSet::from([""]);
        public.extend(stack.accounts().filter_map(|account| account.project()));
        for resource in &state.resources {
            for instance in &resource.instances {
                let values = secret_values(&resource.resource_type, instance, &stack.shapes);
                secrets.extend(values.into_iter().flat_map(|(_, value)| texts(value)));
                if catalog::is_cloud_provider(resource.resource_type.provider()) {
                    let values = PUBLIC_ATTRIBUTES.map(|name| instance.attributes[name].as_str());
                    public.extend(values.into_iter().flatten());
                }
            }
        }
        for output in state.outputs.values() {
            if output["sensitive"] == true {
                secrets.extend(output["value"].as_str());
            }
        }
        let texts = &secrets - &public;
        let mut by_start: BTreeMap<&[u8], Vec<&str>> = BTreeMap::new();
        for &text in &texts {
            if let Some(start) = text.as_bytes().get(..DISTINCTIVE_LENGTH) {
                by_start.entry(start).or_default().push(text);
            }
        }
        Self {
            texts,
            by_start,
            shapes: &stack.shapes,
        }
    }

    /// Returns the paths of what it removed: one key of a map, or else the whole attribute.
    pub fn remove_from(
        &self,
        resource_type: &ResourceType,
        instance: &Instance,
        attributes: &mut Map<String, Value>,
    ) -> Vec<String> {
        let is_of_cloud = catalog::is_cloud_provider(resource_type.provider());
        // A secret number is known only by its place.
        let mut with_number = secret_values(resource_type, instance, self.shapes);
        with_number.retain(|(_, value)| value.is_number() && !is_blank(value));
        let mut hidden = Vec::new();
        attributes.retain(|name, value| {
            hidden.extend(self.remove_keys(name, value));
            let is_public = is_of_cloud && PUBLIC_ATTRIBUTES.contains(&name.as_str());
            let has_number = with_number.iter().any(|(owner, _)| owner == name);
            let is_secret = !is_public && (has_number || self.holds(name, value));
            if is_secret {
                hidden.push(name.clone());
            }
            !is_secret
        });
        hidden
    }

    /// A map of texts loses only its secret keys, if `ignore_changes` can name them.
    fn remove_keys(&self, name: &str, value: &mut Value) -> Vec<String> {
        let mut hidden = Vec::new();
        if let Value::Object(pairs) = value
            && !secret::is_name(name)
            && pairs.values().all(Value::is_string)
            && pairs.keys().all(|key| is_plain(key) && !self.is_in(key))
        {
            pairs.retain(|key, value| {
                let is_secret = self.holds(key, value);
                if is_secret {
                    hidden.push(format!("{name}[{}]", hcl::quote(key)));
                }
                !is_secret
            });
        }
        hidden
    }

    /// Whether a value under this name is a secret, or has one anywhere inside it.
    fn holds(&self, name: &str, value: &Value) -> bool {
        match value {
            _ if secret::is_name(name) => !is_blank(value),
            Value::String(text) => self.is_in(text),
            Value::Array(items) => items.iter().any(|item| self.holds("", item)),
            Value::Object(pairs) => pairs
                .iter()
                .any(|(key, value)| self.is_in(key) || self.holds(key, value)),
            _ => false,
        }
    }

    fn is_in(&self, text: &str) -> bool {
        let starts = text.as_bytes().windows(DISTINCTIVE_LENGTH);
        let mut likely = starts
            .filter_map(|start| self.by_start.get(start))
            .flatten();
        self.texts.contains(text)
            || secret::found_in(text).is_some()
            || likely.any(|secret| text.contains(secret))
    }
}

/// The values that the state or the shape marks as sensitive, and those that have a secret's name,
/// each with the attribute that it is in.
fn secret_values<'a>(
    resource_type: &ResourceType,
    instance: &'a Instance,
    shapes: &Shapes,
) -> Vec<(&'a str, &'a Value)> {
    let mut values = Vec::new();
    for path in &instance.sensitive_attributes {
        let name = path[0]["value"].as_str().unwrap_or_default();
        values.extend(follow(&instance.attributes, path).map(|value| (name, value)));
    }
    let listed = &providers::rule(resource_type).secrets;
    let shape = shapes.get(providers::Mode::Resource, resource_type);
    for (name, value) in instance.attributes.as_object().into_iter().flatten() {
        if listed.contains(name) || secret::is_name(name) {
            values.push((name, value));
        } else if let Some(field) = shape.and_then(|shape| shape.fields.get(name)) {
            values.extend(
                sensitive_in(value, field)
                    .into_iter()
                    .map(|value| (name.as_str(), value)),
            );
        }
    }
    values
}

fn sensitive_in<'a>(value: &'a Value, field: &Field) -> Vec<&'a Value> {
    match value {
        _ if field.sensitive => vec![value],
        _ if field.fields.is_empty() => Vec::new(),
        Value::Array(items) => items
            .iter()
            .flat_map(|item| sensitive_in(item, field))
            .collect(),
        // A key that is no field is one of a map of such objects.
        Value::Object(pairs) => pairs
            .iter()
            .flat_map(|(key, inner)| sensitive_in(inner, field.fields.get(key).unwrap_or(field)))
            .collect(),
        _ => Vec::new(),
    }
}

fn is_plain(key: &str) -> bool {
    key.chars()
        .all(|c| c.is_ascii_alphanumeric() || "_./: -".contains(c))
}

/// A path is a list of steps: `{type: get_attr, value: NAME}` or `{type: index, value: {value: KEY}}`.
fn follow<'a>(attributes: &'a Value, path: &Value) -> Option<&'a Value> {
    path.as_array()?.iter().try_fold(attributes, take_step)
}

fn take_step<'a>(value: &'a Value, step: &Value) -> Option<&'a Value> {
    let key = step["value"].get("value").unwrap_or(&step["value"]);
    let next = match key {
        Value::String(name) => value.get(name),
        _ => key.as_u64().and_then(|index| value.get(index as usize)),
    };
    // The element of a set is named by its value, so the whole set stands for it.
    next.or(value.is_array().then_some(value))
}

//! Takes secrets out of a state's attributes before anything else reads them.
//!
//! A secret is what the state marks as sensitive, what has the name or the look of one, and
//! whatever holds a copy of either.

use std::collections::BTreeSet;

use serde_json::{Map, Value};

use super::values::{is_blank, texts};
use crate::model::Stack;
use crate::state::State;
use crate::{hcl, providers, secret};

/// A shorter secret is hidden only where it is the whole value, since it would match by chance.
const DISTINCTIVE: usize = 8;

/// Often given through a sensitive variable, but no secret, and nothing can be adopted without them.
const PUBLIC: [&str; 6] = [
    "id",
    "region",
    "service_name",
    "tenant_id",
    "project_id",
    "public_key",
];

pub(super) struct Secrets<'a>(BTreeSet<&'a str>);

impl<'a> Secrets<'a> {
    pub fn of(state: &'a State, stack: &'a Stack) -> Self {
        let mut public: BTreeSet<&str> = stack
            .accounts()
            .filter_map(|account| account.project())
            .collect();
        let mut found = BTreeSet::new();
        for resource in &state.resources {
            let listed = &providers::rule(&resource.resource_type.as_str().into()).secrets;
            let is_random = resource.resource_type.starts_with("random_");
            for instance in &resource.instances {
                let values = &instance.attributes;
                let marked = instance
                    .sensitive_attributes
                    .iter()
                    .filter_map(|path| follow(values, path));
                let named = values.as_object().into_iter().flatten();
                let named =
                    named.filter(|(name, _)| listed.contains(name) || secret::is_name(name));
                found.extend(marked.chain(named.map(|(_, value)| value)).flat_map(texts));
                // The ID of a random string is the string.
                public.extend(
                    PUBLIC
                        .iter()
                        .filter(|_| !is_random)
                        .filter_map(|name| values[name].as_str()),
                );
            }
        }
        let outputs = state
            .outputs
            .values()
            .filter(|output| output["sensitive"] == true);
        found.extend(outputs.filter_map(|output| output["value"].as_str()));
        found.retain(|text| !text.is_empty() && !public.contains(text));
        Self(found)
    }

    /// Returns the paths of what it removed: one key of a map, or else the whole attribute.
    pub fn remove_from(&self, values: &mut Map<String, Value>) -> Vec<String> {
        let mut hidden = Vec::new();
        values.retain(|name, value| {
            let is_nameable = |key: &String| {
                key.chars()
                    .all(|c| c.is_ascii_alphanumeric() || "_./: -".contains(c))
            };
            if let Value::Object(pairs) = value
                && !secret::is_name(name)
                && pairs
                    .iter()
                    .all(|(key, value)| value.is_string() && is_nameable(key) && !self.is_in(key))
            {
                let secret_keys = pairs.iter().filter(|(key, value)| self.holds(key, value));
                hidden.extend(secret_keys.map(|(key, _)| format!("{name}[{}]", hcl::quote(key))));
                pairs.retain(|key, value| !self.holds(key, value));
            }
            let is_secret = !PUBLIC.contains(&name.as_str()) && self.holds(name, value);
            hidden.extend(is_secret.then(|| name.clone()));
            !is_secret
        });
        hidden
    }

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
        self.0.contains(text)
            || secret::found_in(text).is_some()
            || self
                .0
                .iter()
                .any(|secret| secret.len() >= DISTINCTIVE && text.contains(secret))
    }
}

/// A path is a list of steps: `{type: get_attr, value: NAME}` or `{type: index, value: {value: KEY}}`.
fn follow<'a>(values: &'a Value, path: &Value) -> Option<&'a Value> {
    path.as_array()?.iter().try_fold(values, |value, step| {
        let key = step["value"].get("value").unwrap_or(&step["value"]);
        // The element of a set is named by its value, so the whole set stands for it.
        let next = key.as_str().and_then(|name| value.get(name));
        let next = next.or_else(|| value.get(usize::try_from(key.as_u64()?).ok()?));
        next.or(value.is_array().then_some(value))
    })
}

//! Which of an object's attributes are arguments, and how an entry writes them.
//!
//! A state does not say. The type's shape does, together with the `adopt` of its row.

use serde_json::{Map, Value};

use super::values::{is_blank, one_or_many};
use crate::names::ResourceType;
use crate::providers::{self, AdoptRule, Field, Fields, Mode, RegionSource};

/// The arguments of a resource type, or of one of its nested blocks.
pub struct Arguments {
    rule: &'static AdoptRule,
    /// What comes before a name in its path: nothing, or the blocks around it and a dot.
    prefix: String,
    /// Those that an entry may write, in the order in which it does.
    fields: Vec<(&'static str, &'static Field)>,
}

impl Arguments {
    /// `None` for a type whose row has no `adopt`.
    pub fn of(resource_type: &ResourceType) -> Option<Self> {
        let rule = providers::rule(resource_type).adopt.as_ref()?;
        let shape = providers::shape(Mode::Resource, resource_type)?;
        let mut arguments = Self::new(rule, String::new(), &shape.fields);
        arguments.fields.retain(|(name, field)| {
            !comes_from_place(resource_type, name) && is_users_choice(rule, name, field)
        });
        Some(arguments)
    }

    fn new(rule: &'static AdoptRule, prefix: String, all: &'static Fields) -> Self {
        let mut fields = Vec::new();
        for (name, field) in all {
            let path = format!("{prefix}{name}");
            if field.is_settable() && !rule.skipped.contains(&path) && !rule.unread.contains(&path)
            {
                fields.push((name.as_str(), field));
            }
        }
        fields.sort_by_key(|(name, field)| (!field.required, *name != "name"));
        Self {
            rule,
            prefix,
            fields,
        }
    }

    /// The arguments that are not blocks.
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        let plain = self.fields.iter().filter(|(_, field)| !field.is_block());
        plain.map(|(name, _)| *name)
    }

    pub fn block_names(&self) -> impl Iterator<Item = &'static str> {
        let blocks = self.fields.iter().filter(|(_, field)| field.is_block());
        blocks.map(|(name, _)| *name)
    }

    pub fn has(&self, name: &str) -> bool {
        self.field(name).is_some()
    }

    pub fn is_required(&self, name: &str) -> bool {
        self.field(name).is_some_and(|field| field.required)
    }

    /// The value to write for an argument. Null if it is to be left out.
    pub fn written(&self, name: &str, stored: &Value) -> Value {
        if self.is_left_out(name, stored) {
            Value::Null
        } else {
            without_nulls(stored)
        }
    }

    /// The nested blocks of one name, as the inventory writes them.
    pub fn blocks(&self, name: &str, stored: &Value) -> Vec<Value> {
        let (Some(field), Some(bodies)) = (self.field(name), stored.as_array()) else {
            return Vec::new();
        };
        let inner = Self::new(self.rule, self.path(name) + ".", &field.fields);
        bodies.iter().map(|body| inner.body(body)).collect()
    }

    fn body(&self, stored: &Value) -> Value {
        let mut body = Map::new();
        for name in self.names() {
            let value = self.written(name, &stored[name]);
            if !value.is_null() {
                body.insert(name.to_owned(), value);
            }
        }
        let mut nested = Map::new();
        for name in self.block_names() {
            let bodies = self.blocks(name, &stored[name]);
            if !bodies.is_empty() {
                nested.insert(name.to_owned(), one_or_many(bodies));
            }
        }
        if !nested.is_empty() {
            body.insert("blocks".to_owned(), nested.into());
        }
        body.into()
    }

    fn is_left_out(&self, name: &str, stored: &Value) -> bool {
        let path = self.path(name);
        if self.is_required(name) || self.rule.always.contains(&path) {
            return false;
        }
        let of_shape = self.field(name).and_then(|field| field.default.clone());
        match self.rule.defaults.get(&path).map(as_text).or(of_shape) {
            Some(default) => stored == "" || as_text(stored) == default,
            None => is_blank(stored),
        }
    }

    fn field(&self, wanted: &str) -> Option<&'static Field> {
        let found = self.fields.iter().find(|(name, _)| *name == wanted);
        found.map(|(_, field)| *field)
    }

    fn path(&self, name: &str) -> String {
        format!("{}{name}", self.prefix)
    }
}

/// Whether the entry's place sets the argument.
fn comes_from_place(resource_type: &ResourceType, name: &str) -> bool {
    let conventions = providers::conventions(resource_type.provider());
    match name {
        "region" => conventions.region == RegionSource::Argument,
        "service_name" => providers::is_in_project(resource_type),
        _ => false,
    }
}

/// Whether the stored value of a resource's own argument is taken to be what its code said.
fn is_users_choice(rule: &AdoptRule, name: &str, field: &Field) -> bool {
    let mut named = rule.pinned.iter().chain(&rule.filled);
    match name {
        "id" | "timeouts" => false,
        _ if !field.computed => true,
        _ => rule.defaults.contains_key(name) || named.any(|named| named == name),
    }
}

/// A scalar as a shape states a default.
fn as_text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

fn without_nulls(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(without_nulls).collect(),
        Value::Object(pairs) => pairs
            .iter()
            .filter(|(_, value)| !value.is_null())
            .map(|(key, value)| (key, without_nulls(value)))
            .collect(),
        other => other.clone(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::providers::Shapes;

    #[test]
    fn every_exception_names_an_argument_of_its_type() {
        let shapes = Shapes::default();
        let mut adoptable = 0;
        for provider in ["openstack", "ovh", "ibm"] {
            for name in shapes.types(Mode::Resource, provider) {
                let resource_type = ResourceType::from(name);
                let Some(rule) = &providers::rule(&resource_type).adopt else {
                    continue;
                };
                adoptable += 1;
                let shape = shapes.get(Mode::Resource, &resource_type).unwrap();
                let lists = [
                    &rule.always,
                    &rule.pinned,
                    &rule.filled,
                    &rule.skipped,
                    &rule.unread,
                    &rule.loose,
                ];
                for path in lists.into_iter().flatten().chain(rule.defaults.keys()) {
                    assert!(
                        shape.field(path).is_some_and(Field::is_settable),
                        "{name}.{path}"
                    );
                }
            }
        }
        assert!(adoptable >= 68, "only {adoptable} types can be adopted");
    }
}

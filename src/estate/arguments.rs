//! Which of an object's attributes are arguments, and how an entry writes them.
//!
//! A state does not say. The type's shape does, together with the `adopt` of its row.

use serde_json::{Map, Value, json};

use super::values::{is_blank, is_computed, one_or_many};
use crate::hcl;
use crate::names::ResourceType;
use crate::providers::{self, AdoptRule, Field, Fields, Mode, RegionSource, Shapes, Syntax};

/// The arguments of a resource type, or of one of its nested blocks.
pub struct Arguments<'a> {
    rule: &'static AdoptRule,
    /// What comes before a name in its path: nothing, or the blocks around it and a dot.
    prefix: String,
    /// Those that an entry may write, in the order in which it does.
    fields: Vec<(&'a str, &'a Field)>,
    /// Those that the provider works out when they are left out, and that no row has decided on.
    undecided: Vec<&'a str>,
    /// Whether a row or the provider's own code has told us the defaults.
    knows_defaults: bool,
}

impl<'a> Arguments<'a> {
    /// `None` for a type whose shape is not known.
    pub fn of(
        resource_type: &ResourceType,
        rule: &'static AdoptRule,
        shapes: &'a Shapes,
    ) -> Option<Self> {
        let shape = shapes.get(Mode::Resource, resource_type)?;
        let is_studied = providers::rule(resource_type).adopt.is_some();
        let mut arguments = Self::new(rule, String::new(), &shape.fields);
        arguments.knows_defaults = is_studied;
        arguments.fields.retain(|(name, _)| {
            !comes_from_place(resource_type, name) && !["id", "timeouts"].contains(name)
        });
        let (chosen, others) = arguments
            .fields
            .into_iter()
            .partition(|(name, field)| is_users_choice(rule, name, field));
        let others: Vec<_> = others;
        let projects = &providers::conventions(resource_type.provider()).project_attributes;
        let mut undecided: Vec<&str> = others.into_iter().map(|(name, _)| name).collect();
        undecided.retain(|name| !is_studied && projects.iter().all(|it| it != name));
        Some(Self {
            fields: chosen,
            undecided,
            ..arguments
        })
    }

    fn new(rule: &'static AdoptRule, prefix: String, all: &'a Fields) -> Self {
        let mut fields = Vec::new();
        for (name, field) in all {
            let path = format!("{prefix}{name}");
            let never_written = [&rule.skipped, &rule.unread, &rule.spent];
            if field.is_settable() && !never_written.iter().any(|it| it.contains(&path)) {
                fields.push((name.as_str(), field));
            }
        }
        fields.sort_by_key(|(name, field)| (!field.required, *name != "name"));
        Self {
            rule,
            prefix,
            fields,
            undecided: Vec::new(),
            knows_defaults: true,
        }
    }

    pub fn undecided(&self) -> &[&'a str] {
        &self.undecided
    }

    pub fn need_what_no_state_has(&self) -> bool {
        self.fields
            .iter()
            .any(|(_, field)| field.required && field.write_only)
    }

    /// The arguments that are not blocks.
    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        let plain = self.fields.iter().filter(|(_, field)| !field.is_block());
        plain.map(|(name, _)| *name)
    }

    pub fn block_names(&self) -> impl Iterator<Item = &'a str> {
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
            settable(stored, self.field(name))
        }
    }

    /// The nested blocks of one name, as the inventory writes them.
    pub fn blocks(&self, name: &str, stored: &Value) -> Vec<Value> {
        let (Some(field), Some(bodies)) = (self.field(name), stored.as_array()) else {
            return Vec::new();
        };
        let inner = Self {
            knows_defaults: self.knows_defaults,
            ..Self::new(self.rule, self.path(name) + ".", &field.fields)
        };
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
            // Left out, it might be `true`.
            None if stored == false && !self.knows_defaults => self
                .field(name)
                .is_some_and(|field| !field.conflicts.is_empty()),
            None => is_blank(stored),
        }
    }

    fn field(&self, wanted: &str) -> Option<&'a Field> {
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
    !field.computed || rule.defaults.contains_key(name) || named.any(|named| named == name)
}

/// A scalar as a shape states a default.
fn as_text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

/// A value without its nulls, and without the fields inside that only the provider sets.
fn settable(value: &Value, field: Option<&Field>) -> Value {
    let nested = field.filter(|field| field.syntax == Syntax::Nested);
    match value {
        Value::Array(items) => items.iter().map(|item| settable(item, field)).collect(),
        Value::Object(pairs) => {
            let mut kept = Map::new();
            for (key, value) in pairs.iter().filter(|(_, value)| !value.is_null()) {
                match nested.and_then(|nested| nested.fields.get(key)) {
                    Some(inner) if !inner.is_settable() => {}
                    // A key that is no field is one of a map of such objects.
                    inner => _ = kept.insert(key.clone(), settable(value, inner.or(field))),
                }
            }
            as_code(&kept).unwrap_or_else(|| kept.into())
        }
        other => other.clone(),
    }
}

/// A map of texts such as `{file: a.txt}` stays that map only if it is written as code.
fn as_code(pairs: &Map<String, Value>) -> Option<Value> {
    if !is_computed(pairs) {
        return None;
    }
    let mut items = Vec::new();
    for (key, value) in pairs {
        items.push(format!("{key} = {}", hcl::quote(value.as_str()?)));
    }
    Some(json!({"hcl": format!("{{ {} }}", items.join(", "))}))
}

#[cfg(test)]
mod tests {
    use super::*;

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
                    &rule.spent,
                    &rule.drifting,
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

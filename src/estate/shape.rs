//! Which of a type's attributes are arguments. A state does not say, and the providers' schemas
//! are not at hand, so `shapes.yaml` does, for the types that it lists.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;
use serde_json::{Map, Value};

use super::values::{is_blank, one_or_many};
use crate::catalog::embedded;
use crate::names::ResourceType;

static SHAPES: LazyLock<BTreeMap<String, Shape>> =
    LazyLock::new(|| embedded(include_str!("shapes.yaml")));
static NO_SHAPE: LazyLock<Shape> = LazyLock::new(Shape::default);

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Shape {
    /// Written even when blank.
    pub required: Vec<String>,
    /// Written unless blank.
    optional: Vec<String>,
    /// Written unless they have this value.
    defaults: Map<String, Value>,
    /// Arguments and blocks that the provider fills in when they are left out. Only a raw resource states them.
    filled: Vec<String>,
    blocks: BTreeMap<String, Shape>,
    /// Arguments that the state cannot give back, or that may hold secrets. They are ignored for good.
    pub unread: Vec<String>,
    /// Where a kind's template may differ from the state, to no effect on the object.
    pub loose: Vec<String>,
    /// This lists only what its kind has no field for, which is too little for a raw resource.
    pub is_partial: bool,
    /// The attribute that names it, where `id` may be the number of its order.
    pub id: Option<String>,
    /// Its ID for `import`, from its attributes, where that is not `{id}` or the lifecycle table lacks the type.
    pub import: Option<String>,
}

/// An empty shape for a type that the table lacks.
pub fn of(resource_type: &ResourceType) -> &'static Shape {
    SHAPES.get(resource_type.as_str()).unwrap_or(&NO_SHAPE)
}

pub fn is_known(resource_type: &ResourceType) -> bool {
    SHAPES.contains_key(resource_type.as_str())
}

impl Shape {
    pub fn arguments(&self) -> impl Iterator<Item = &String> {
        self.required
            .iter()
            .chain(&self.optional)
            .chain(self.defaults.keys())
            .chain(
                self.filled
                    .iter()
                    .filter(|name| !self.blocks.contains_key(*name)),
            )
    }

    pub fn block_names(&self) -> impl Iterator<Item = &String> {
        self.blocks.keys()
    }

    pub fn is_filled(&self, name: &str) -> bool {
        self.filled.iter().any(|filled| filled == name)
    }

    /// The value to write for an argument. Null if it is to be left out.
    pub fn written(&self, name: &str, value: &Value) -> Value {
        let is_left_out = match self.defaults.get(name) {
            Some(default) => value == default || value == "",
            None => is_blank(value) && self.required.iter().all(|required| required != name),
        };
        if is_left_out {
            Value::Null
        } else {
            without_nulls(value)
        }
    }

    /// The nested blocks of one name, as the inventory writes them.
    pub fn blocks(&self, name: &str, stored: &Value) -> Vec<Value> {
        self.blocks
            .get(name)
            .map_or(Vec::new(), |shape| shape.bodies(stored))
    }

    fn bodies(&self, stored: &Value) -> Vec<Value> {
        let body = |stored: &Value| {
            let arguments = self
                .arguments()
                .map(|name| (name.clone(), self.written(name, &stored[name])));
            let mut body: Map<String, Value> =
                arguments.filter(|(_, value)| !value.is_null()).collect();
            let nested = self
                .blocks
                .iter()
                .map(|(name, shape)| (name.clone(), one_or_many(shape.bodies(&stored[name]))));
            let nested: Map<String, Value> = nested
                .filter(|(_, bodies)| bodies.as_array().is_none_or(|all| !all.is_empty()))
                .collect();
            body.extend((!nested.is_empty()).then(|| ("blocks".to_owned(), nested.into())));
            Value::from(body)
        };
        stored.as_array().into_iter().flatten().map(body).collect()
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

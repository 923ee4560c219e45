//! Reading the JSON values that a state holds, and making those that an inventory will hold.

use serde_json::{Map, Value};

/// Empty for anything but text.
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// What providers store for an argument that was left out.
pub fn is_blank(value: &Value) -> bool {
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
pub fn texts(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(texts).collect(),
        Value::Object(pairs) => pairs.values().flat_map(texts).collect(),
        _ => Vec::new(),
    }
}

/// Equality as the engines see it: a number equals its digits, and most lists are sets.
pub fn same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().all(|a| b.iter().any(|b| same(a, b)))
        }
        (Value::String(text), Value::Number(number))
        | (Value::Number(number), Value::String(text)) => *text == number.to_string(),
        _ => a == b,
    }
}

/// Whether the inventory reads this among raw arguments as a `{ref}`, `{hcl}`, `{file}` or
/// `{format}`, and not as a map.
pub fn is_computed(pairs: &Map<String, Value>) -> bool {
    crate::schema::is_computed(pairs.iter().map(|(key, value)| (&**key, value.as_str())))
}

/// The fields that are not blank.
pub fn stated<const N: usize>(fields: [(&str, &Value); N]) -> Map<String, Value> {
    let fields = fields.into_iter().filter(|(_, value)| !is_blank(value));
    fields
        .map(|(name, value)| (name.to_owned(), value.clone()))
        .collect()
}

pub fn one_or_many(mut bodies: Vec<Value>) -> Value {
    if bodies.len() == 1 {
        bodies.remove(0)
    } else {
        bodies.into()
    }
}

/// Maps merge, and anything else replaces.
pub fn merge(fields: &mut Map<String, Value>, patch: Value) {
    let Value::Object(patch) = patch else { return };
    for (key, value) in patch {
        match fields.get_mut(&key) {
            Some(Value::Object(inner)) if value.is_object() => merge(inner, value),
            _ => drop(fields.insert(key, value)),
        }
    }
}

//! Inventory values as template values, and those as HCL.
//!
//! Code is a "safe" string, which prints as it is. Any other string prints quoted.

use tera::value::Key;
use tera::{Map, Value};

use crate::hcl;
use crate::model::link_code;
use crate::yaml::{self, Node, Type};

/// Longer lists get a line for each item.
const LINE: usize = 80;

pub fn from_node(node: &Node) -> Value {
    match &node.value {
        yaml::Value::Scalar(text, Type::Code) => Value::safe_string(text),
        yaml::Value::Scalar(_, Type::Link(item)) => Value::safe_string(&link_code(*item, "")),
        yaml::Value::Scalar(text, Type::Number) => match node.integer() {
            Some(integer) => integer.into(),
            // As typed, since a float would lose digits.
            None => Value::safe_string(text),
        },
        yaml::Value::Scalar(_, Type::Bool) => node.boolean().into(),
        yaml::Value::Scalar(text, _) => Value::normal_string(text),
        yaml::Value::List(items) => items.iter().map(from_node).collect::<Vec<_>>().into(),
        yaml::Value::Map(_) => node
            .pairs()
            .map(|pair| {
                (
                    Key::String(pair.key.as_str().into()),
                    from_node(&pair.value),
                )
            })
            .collect::<Map>()
            .into(),
        yaml::Value::Null | yaml::Value::Computed(_) | yaml::Value::Invalid => Value::none(),
    }
}

/// An inventory value as HCL.
pub fn code(node: &Node) -> String {
    to_hcl(&from_node(node))
}

/// A string that is text, and not code.
pub fn text_of(value: &Value) -> Option<&str> {
    if value.is_safe() {
        None
    } else {
        value.as_str()
    }
}

pub fn to_hcl(value: &Value) -> String {
    if let Some(items) = value.as_array() {
        list(items.iter().map(to_hcl).collect())
    } else if let Some(map) = value.as_map() {
        object(
            map.iter()
                .map(|(key, value)| (key.to_string(), to_hcl(value))),
        )
    } else if let Some(text) = text_of(value) {
        hcl::quote(text)
    } else if value.is_none() {
        "null".to_owned()
    } else {
        value.to_string()
    }
}

pub fn list(items: Vec<String>) -> String {
    let line = items.join(", ");
    if line.len() <= LINE && !line.contains('\n') {
        ["[", &line, "]"].concat()
    } else {
        format!("[\n{},\n]", items.join(",\n"))
    }
}

pub fn object<K: AsRef<str>>(pairs: impl IntoIterator<Item = (K, String)>) -> String {
    let mut out = String::with_capacity(256) + "{";
    for (key, code) in pairs {
        out.extend(["\n", &hcl::key(key.as_ref()), " = ", &code]);
    }
    let close = if out.len() == 1 { "}" } else { "\n}" };
    out + close
}

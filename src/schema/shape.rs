//! Lets the schema settle what YAML leaves open.
//!
//! `22.10` is text where the schema wants text, `yes` a boolean where it wants one, and a choice
//! matches in any letter case. `x-computed` says where a map is `{file}`, `{ref}`, `{format}` or
//! `{hcl}` rather than data. `x-refers` marks the key of another entry, unless the text is one of
//! the words in `x-unless`, where `address` stands for any IP address or range.

use serde_json::Value as Json;

use super::child;
use crate::yaml::{Node, Type, Value};

pub fn shape(node: &Node, schema: &'static Json, root: &'static Json) -> Node {
    let computed = schema["x-computed"].as_str();
    match &node.value {
        _ if !schema.is_object() => node.clone(),
        _ if computed == Some("deep") => anything(node),
        Value::Scalar(text, kind) => {
            node.with(scalar(text, *kind, schema).unwrap_or(node.value.clone()))
        }
        Value::Map(pairs) if computed.is_some() => {
            shape(&node.with(Value::Computed(pairs.clone())), schema, root)
        }
        _ => node.map_children(|pair, value| {
            shape(
                value,
                child(schema, pair.map(|pair| &*pair.key), root),
                root,
            )
        }),
    }
}

/// A raw value, in which only the keys tell a computed value from a map.
fn anything(node: &Node) -> Node {
    let shaped = node.map_children(|_, value| anything(value));
    let Value::Map(pairs) = &shaped.value else {
        return shaped;
    };
    let is_computed = match &pairs[..] {
        [only] if &*only.key == "format" => only.value.text().is_none_or(|text| text.contains('{')),
        [only] => matches!(&*only.key, "file" | "ref" | "hcl"),
        [_, _] => shaped.has("format") && shaped.has("with"),
        _ => false,
    };
    if is_computed {
        node.with(Value::Computed(pairs.clone()))
    } else {
        shaped
    }
}

fn scalar(text: &str, kind: Type, schema: &'static Json) -> Option<Value> {
    let choices = schema["enum"].as_array().map_or(&[][..], Vec::as_slice);
    let allows = |name: &str| match &schema["type"] {
        Json::Array(names) => names.iter().any(|allowed| allowed == name),
        only => only == name,
    };
    let allows_flag = allows("boolean") || choices.iter().any(Json::is_boolean);
    let flag = match text.to_ascii_lowercase().as_str() {
        "true" | "yes" | "on" => Some(true),
        "false" | "no" | "off" => Some(false),
        _ => None,
    };
    let choice = choices
        .iter()
        .filter_map(Json::as_str)
        .find(|choice| choice.eq_ignore_ascii_case(text));
    if let Some(choice) = choice {
        Some(Node::from(choice).value)
    } else if let Some(flag) =
        flag.filter(|_| allows_flag && (kind == Type::Bool || !allows("string")))
    {
        Some(Node::from(flag).value)
    } else if let Some(number) = text.parse::<i64>().ok().filter(|_| allows("integer")) {
        Some(Node::from(number).value)
    } else if let Some(kinds) = schema["x-refers"]
        .as_array()
        .filter(|_| !is_exempt(text, schema))
    {
        Some(Value::Scalar(text.into(), Type::Key(kinds)))
    } else {
        (allows("string") && kind != Type::Text).then(|| Node::from(text).value)
    }
}

fn is_exempt(text: &str, schema: &Json) -> bool {
    // No key starts with a digit or holds a colon.
    let is_address = text.starts_with(|c: char| c.is_ascii_digit()) || text.contains(':');
    let words = schema["x-unless"].as_array().into_iter().flatten();
    words.filter_map(Json::as_str).any(|word| {
        if word == "address" {
            is_address
        } else {
            word == text
        }
    })
}

//! Lets the schema settle what YAML leaves open.
//!
//! `22.10` is text where the schema wants text, `yes` a boolean where it wants one, and a choice
//! matches in any letter case. `x-computed` says where a map is `{file}`, `{ref}`, `{format}`,
//! `{json}` or `{hcl}` rather than data, unless it has the key in `x-plain`. `x-refers` marks the key
//! of another entry, unless the text is one of the words in `x-unless`, where `address` stands for
//! any IP address or range.

use serde_json::Value as Json;

use crate::yaml::{Node, Type, Value};

pub fn shape(node: &Node, schema: &'static Json, root: &'static Json) -> Node {
    if !schema.is_object() {
        return node.clone();
    }
    let computed = schema["x-computed"].as_str();
    if computed == Some("deep") {
        return anything(node);
    }
    match &node.value {
        Value::Scalar(text, kind) => match scalar(text, *kind, schema) {
            Some(value) => node.with(value),
            None => node.clone(),
        },
        Value::Map(pairs) if computed.is_some() && !is_plain(node, schema) => {
            shape(&node.with(Value::Computed(pairs.clone())), schema, root)
        }
        _ => node.map_children(|pair, value| {
            let key = pair.map(|pair| &*pair.key);
            shape(value, child(schema, key, root), root)
        }),
    }
}

fn is_plain(map: &Node, schema: &Json) -> bool {
    schema["x-plain"].as_str().is_some_and(|key| map.has(key))
}

/// The schema of a key's value, or with no key, of a list's items. The only `$ref` is to the root.
pub fn child<'a>(schema: &'a Json, key: Option<&str>, root: &'a Json) -> &'a Json {
    let found = match key {
        Some(key) => schema["properties"]
            .get(key)
            .unwrap_or(&schema["additionalProperties"]),
        None => &schema["items"],
    };
    if found.get("$ref").is_some() {
        root
    } else {
        found
    }
}

/// A raw value, in which only the keys tell a computed value from a map. A `{json}` stays a
/// map until it is known whether text is wanted.
fn anything(node: &Node) -> Node {
    let shaped = node.map_children(|_, value| anything(value));
    let Value::Map(pairs) = &shaped.value else {
        return shaped;
    };
    // Of two keys, one that is unset does not count.
    let is_whole = pairs.len() == 1 || pairs.iter().all(|pair| !pair.value.is_null());
    if is_whole && is_computed(pairs.iter().map(|pair| (&*pair.key, pair.value.text()))) {
        node.with(Value::Computed(pairs.clone()))
    } else {
        shaped
    }
}

/// Whether a map among raw values is a `{ref}`, `{hcl}`, `{file}` or `{format}`. Each key comes with
/// its value, if that is text.
pub fn is_computed<'a>(mut pairs: impl Iterator<Item = (&'a str, Option<&'a str>)>) -> bool {
    match [pairs.next(), pairs.next(), pairs.next()] {
        // `{format: json}` is a plain argument: it has nothing to fill in.
        [Some(("format", text)), None, _] => text.is_none_or(|text| text.contains('{')),
        [Some((key, _)), None, _] => matches!(key, "file" | "ref" | "hcl"),
        [Some((one, _)), Some((other, _)), None] => {
            matches!([one, other], ["format", "with"] | ["with", "format"])
        }
        _ => false,
    }
}

/// The value that a scalar has under this schema, if that is not the one that YAML gave it.
fn scalar(text: &str, kind: Type, schema: &'static Json) -> Option<Value> {
    let choices = schema["enum"].as_array().map_or(&[][..], Vec::as_slice);
    let mut words = choices.iter().filter_map(Json::as_str);
    if let Some(choice) = words.find(|choice| choice.eq_ignore_ascii_case(text)) {
        return Some(Node::from(choice).value);
    }
    let allows_text = allows(schema, "string");
    let allows_flag = allows(schema, "boolean") || choices.iter().any(Json::is_boolean);
    let takes_key = schema["x-refers"].is_array();
    // Where any text would do as well, `yes` stays text.
    if allows_flag
        && (kind == Type::Bool || !allows_text || takes_key)
        && let Some(flag) = flag(text)
    {
        return Some(Node::from(flag).value);
    }
    if allows(schema, "integer")
        && let Ok(number) = text.parse::<i64>()
    {
        return Some(Node::from(number).value);
    }
    if takes_key && !is_exempt(text, schema) {
        return Some(Value::Scalar(text.into(), Type::Key(schema)));
    }
    (allows_text && kind != Type::Text).then(|| Node::from(text).value)
}

pub fn allows(schema: &Json, json_type: &str) -> bool {
    let types = one_or_many(&schema["type"]);
    types.iter().any(|allowed| allowed == json_type)
}

/// The items of a list, or a lone value as a list of one.
pub(super) fn one_or_many(json: &Json) -> &[Json] {
    json.as_array()
        .map_or(std::slice::from_ref(json), Vec::as_slice)
}

fn flag(text: &str) -> Option<bool> {
    match text.to_ascii_lowercase().as_str() {
        "true" | "yes" | "on" => Some(true),
        "false" | "no" | "off" => Some(false),
        _ => None,
    }
}

/// Whether `x-unless` says that the text is not the key of an entry.
fn is_exempt(text: &str, schema: &Json) -> bool {
    let words = schema["x-unless"].as_array().into_iter().flatten();
    words.filter_map(Json::as_str).any(|word| {
        if word == "address" {
            is_address(text)
        } else {
            word == text
        }
    })
}

/// No key starts with a digit, and `STACK:KEY` has one colon, where an IPv6 address has more.
fn is_address(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit()) || text.matches(':').count() > 1
}

//! Walks a value beside its schema, and reports what does not fit at its line.

use serde_json::Value as Json;

use super::computed::takes_every_copy;
use super::keywords::{self, Unmet};
use super::shape::child;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, error, nearest};
use crate::source::Span;
use crate::yaml::{Node, Pair, Value};

/// A value on the walk, with what is known of it.
#[derive(Clone, Copy)]
pub(super) struct Visited<'a> {
    node: &'a Node,
    schema: &'a Json,
    /// What a `$ref` leads to.
    root: &'a Json,
    /// The nearest key above it.
    key: Option<&'a Pair>,
    is_list_item: bool,
}

impl<'a> Visited<'a> {
    pub fn top(node: &'a Node, schema: &'a Json) -> Self {
        Self {
            node,
            schema,
            root: schema,
            key: None,
            is_list_item: false,
        }
    }

    fn value_of(self, pair: &'a Pair) -> Self {
        Self {
            node: &pair.value,
            schema: child(self.schema, Some(&pair.key), self.root),
            key: Some(pair),
            is_list_item: false,
            ..self
        }
    }

    fn item(self, node: &'a Node) -> Self {
        Self {
            node,
            schema: child(self.schema, None, self.root),
            is_list_item: true,
            ..self
        }
    }
}

/// Reports what does not fit the schema, and returns the value with those parts marked invalid.
/// Missing keys pass.
pub(super) fn wrong_values(at: Visited, diagnostics: &mut Diagnostics) -> Node {
    if !at.schema.is_object() || matches!(at.node.value, Value::Invalid) {
        return at.node.clone();
    }
    let unmet = keywords::first_unmet(at.node, at.schema);
    diagnostics.extend(unmet.as_ref().map(|unmet| wrong_value(unmet, at)));
    let check_pair = |pair| wrong_pair(pair, at, diagnostics);
    let value = match &at.node.value {
        Value::Map(pairs) => Value::Map(pairs.iter().map(check_pair).collect()),
        Value::Computed(pairs) => Value::Computed(pairs.iter().map(check_pair).collect()),
        Value::List(items) => {
            let check_item = |item| wrong_values(at.item(item), diagnostics);
            Value::List(items.iter().map(check_item).collect())
        }
        other => other.clone(),
    };
    at.node.with(unmet.map_or(value, |_| Value::Invalid))
}

fn wrong_pair<'a>(pair: &'a Pair, map: Visited<'a>, diagnostics: &mut Diagnostics) -> Pair {
    let at = map.value_of(pair);
    let mut value = match pair.value.value {
        Value::Null => pair.value.clone(),
        _ if at.schema == false => return unknown_key(pair, map, diagnostics),
        _ => wrong_values(at, diagnostics),
    };
    // A key with no value is checked too: it may stand for an empty stack, entry or variable.
    if let Some(of_keys) = map.schema.get("propertyNames")
        && let Some(unmet) = keywords::first_unmet(&Node::from(&*pair.key), of_keys)
    {
        let message = format!("this key must be {}", unmet.expectation);
        diagnostics.push(error(Code::InvalidName, message).at(pair.span));
        value.value = Value::Invalid;
    }
    Pair {
        value,
        ..pair.clone()
    }
}

/// A misspelt key takes the name that was meant, which is then not reported as missing too.
fn unknown_key(pair: &Pair, map: Visited, diagnostics: &mut Diagnostics) -> Pair {
    let properties = map.schema["properties"].as_object().into_iter().flatten();
    let known = properties.map(|(key, _)| key.as_str());
    let problem = error(Code::UnknownKey, format!("unknown key `{}`", pair.key));
    diagnostics.push(problem.at(pair.span).suggest(&pair.key, known.clone()));
    let meant = nearest(&pair.key, known).filter(|meant| !map.node.has(meant));
    Pair {
        key: meant.map_or(pair.key.clone(), Into::into),
        span: pair.span,
        value: pair.value.with(Value::Invalid),
    }
}

fn wrong_value(unmet: &Unmet, at: Visited) -> Diagnostic {
    let subject = match (at.key, at.is_list_item) {
        (Some(pair), false) => format!("`{}`", pair.key),
        (Some(pair), true) => format!("an item of `{}`", pair.key),
        (None, _) => "this".to_owned(),
    };
    let message = format!("{subject} must be {}", unmet.expectation);
    let problem = error(Code::InvalidValue, message).at(at.node.span);
    match (unmet.keyword, at.node.text()) {
        ("enum", Some(text)) => {
            let choices = at.schema["enum"].as_array().into_iter().flatten();
            match nearest(text, choices.filter_map(Json::as_str)) {
                Some(near) => problem.help(format!("did you mean `{near}`?")),
                None => problem,
            }
        }
        ("type", Some(_)) if at.schema["type"] == "array" => {
            problem.help("write a list of one in brackets")
        }
        ("type", None) if at.node.has("ref") && takes_every_copy(at.schema) => {
            problem.help("put it in brackets, or write `KEY.*` for every copy")
        }
        ("const", _) => problem.help("a higher version needs a newer scaffold"),
        _ => problem,
    }
}

/// `owner` is the key that names the value at the top.
pub(super) fn missing_keys(at: Visited, owner: Span, diagnostics: &mut Diagnostics) {
    if !at.schema.is_object() {
        return;
    }
    let required = at.schema["required"].as_array().into_iter().flatten();
    for key in required.filter_map(Json::as_str) {
        if keywords::is_object(at.node) && !at.node.has(key) {
            diagnostics.push(missing_key(key, at, owner));
        }
    }
    let values = at.node.pairs().map(|pair| at.value_of(pair));
    for below in values.chain(at.node.items().iter().map(|item| at.item(item))) {
        missing_keys(below, owner, diagnostics);
    }
}

fn missing_key(key: &str, at: Visited, owner: Span) -> Diagnostic {
    let span = if at.is_list_item {
        at.node.span
    } else {
        at.key.map_or(owner, |pair| pair.span)
    };
    let meaning = at.schema["properties"][key]["description"].as_str();
    error(Code::MissingKey, format!("`{key}` is missing"))
        .at(span)
        .help(format!("add `{key}`. {}", meaning.unwrap_or_default()))
}

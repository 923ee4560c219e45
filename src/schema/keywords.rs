//! The keywords of JSON Schema that judge one value, each with what it asks for in words.
//!
//! A general validator compiles a schema before its first use, which was half of a small run, and
//! its errors would still have to be led back to their lines. The tests hold these keywords against
//! one, and hold the schemas to these keywords.

use std::collections::{BTreeMap, HashSet};
use std::sync::Mutex;

use regex_lite::Regex;
use serde_json::Value as Json;

use super::shape::{allows, one_or_many};
use crate::yaml::{Node, Type, Value};

/// A keyword that a value does not meet.
pub(super) struct Unmet {
    pub keyword: &'static str,
    /// What the value must be, in words that follow "must be".
    pub expectation: String,
}

/// Given the value, the keyword's setting and its schema, the expectation that is not met.
type Judge = fn(&Node, &Json, &Json) -> Option<String>;

/// The most basic first, since only one is reported.
pub(super) const KEYWORDS: [(&str, Judge); 13] = [
    ("type", |node, types, schema| {
        (!has_type(node, schema)).then(|| types_in_words(types, schema))
    }),
    ("const", |node, only, _| {
        (!is_equal(node, only)).then(|| only.to_string())
    }),
    ("enum", |node, choices, _| {
        let choices = one_or_many(choices);
        (!choices.iter().any(|choice| is_equal(node, choice))).then(|| choices_in_words(choices))
    }),
    ("minimum", |node, limit, _| {
        (number(node)? < limit.as_f64()?).then(|| format!("at least {limit}"))
    }),
    ("maximum", |node, limit, _| {
        (number(node)? > limit.as_f64()?).then(|| format!("at most {limit}"))
    }),
    ("minLength", |node, limit, _| {
        (characters(node)? < limit.as_u64()?).then(|| at_least(limit, "characters long"))
    }),
    ("maxLength", |node, limit, _| {
        (characters(node)? > limit.as_u64()?).then(|| format!("at most {limit} characters long"))
    }),
    ("minItems", |node, limit, _| {
        (items(node)? < limit.as_u64()?).then(|| at_least(limit, "items long"))
    }),
    ("maxItems", |node, limit, _| {
        (items(node)? > limit.as_u64()?).then(|| format!("a list of at most {limit}"))
    }),
    ("minProperties", |node, limit, _| {
        (keys(node)? < limit.as_u64()?).then(|| at_least(limit, "keys long"))
    }),
    ("maxProperties", |node, limit, _| {
        (keys(node)? > limit.as_u64()?).then(|| format!("a map of at most {limit} key"))
    }),
    ("pattern", |node, pattern, schema| {
        let pattern = pattern.as_str()?;
        let words = schema["patternErrorMessage"].as_str().unwrap_or(pattern);
        (!is_found(pattern, string(node)?)).then(|| words.to_owned())
    }),
    ("uniqueItems", |node, is_asked, _| {
        (is_asked.as_bool()? && has_repeats(node)).then(|| "free of repeats".to_owned())
    }),
];

pub(super) fn first_unmet(node: &Node, schema: &Json) -> Option<Unmet> {
    let stated = schema.as_object()?.iter().filter_map(|(key, setting)| {
        let rank = KEYWORDS.iter().position(|(keyword, _)| keyword == key)?;
        Some((rank, KEYWORDS[rank].1(node, setting, schema)?))
    });
    let (rank, expectation) = stated.min()?;
    Some(Unmet {
        keyword: KEYWORDS[rank].0,
        expectation,
    })
}

pub(super) fn is_object(node: &Node) -> bool {
    matches!(node.value, Value::Map(_) | Value::Computed(_))
}

fn has_type(node: &Node, schema: &Json) -> bool {
    match &node.value {
        // It has been held against its place already, and a `{ref}` with `*` stands for a list.
        Value::Computed(_) => true,
        Value::Map(_) => allows(schema, "object"),
        Value::List(_) => allows(schema, "array"),
        Value::Scalar(_, Type::Bool) => allows(schema, "boolean"),
        Value::Scalar(_, Type::Number) => number(node).is_some_and(|number| {
            allows(schema, "number") || (allows(schema, "integer") && number.fract() == 0.0)
        }),
        Value::Scalar(..) => allows(schema, "string"),
        Value::Null | Value::Invalid => false,
    }
}

fn is_equal(node: &Node, choice: &Json) -> bool {
    match choice {
        Json::String(choice) => string(node) == Some(choice),
        Json::Number(choice) => number(node) == choice.as_f64(),
        _ => node.to_json() == *choice,
    }
}

/// Each pattern is compiled when it is first used.
fn is_found(pattern: &str, text: &str) -> bool {
    static COMPILED: Mutex<BTreeMap<String, Regex>> = Mutex::new(BTreeMap::new());
    let compile = || Regex::new(pattern).expect("embedded patterns compile");
    let mut compiled = COMPILED.lock().expect("nothing panics with it");
    let regex = compiled.entry(pattern.to_owned()).or_insert_with(compile);
    regex.is_match(text)
}

fn has_repeats(list: &Node) -> bool {
    let mut seen = HashSet::new();
    !list.items().iter().all(|item| seen.insert(item.to_json()))
}

fn string(node: &Node) -> Option<&str> {
    match &node.value {
        Value::Scalar(_, Type::Number | Type::Bool) => None,
        Value::Scalar(text, _) => Some(text),
        _ => None,
    }
}

fn number(node: &Node) -> Option<f64> {
    matches!(node.value, Value::Scalar(_, Type::Number)).then(|| node.to_json().as_f64())?
}

fn characters(node: &Node) -> Option<u64> {
    Some(string(node)?.chars().count() as u64)
}

fn items(node: &Node) -> Option<u64> {
    matches!(node.value, Value::List(_)).then(|| node.items().len() as u64)
}

fn keys(node: &Node) -> Option<u64> {
    is_object(node).then(|| node.pairs().count() as u64)
}

fn at_least(limit: &Json, measure: &str) -> String {
    if limit == 1 {
        "filled in".to_owned()
    } else {
        format!("at least {limit} {measure}")
    }
}

fn choices_in_words(choices: &[Json]) -> String {
    let quoted: Vec<String> = choices
        .iter()
        .map(|choice| format!("`{}`", choice.to_string().trim_matches('"')))
        .collect();
    either(quoted.iter().map(String::as_str).collect())
}

fn types_in_words(types: &Json, schema: &Json) -> String {
    let types = one_or_many(types).iter().filter_map(Json::as_str);
    let in_words = types.filter_map(|json_type| match json_type {
        "string" => Some("text"),
        "integer" => Some("a whole number"),
        "number" => Some("a number"),
        "boolean" => Some("`true` or `false`"),
        "array" => Some("a list"),
        // The schema allows a map here only for `{ref}` and the like.
        _ if schema.get("x-computed").is_some() => None,
        _ => Some("a map"),
    });
    either(in_words.collect())
}

/// "a, b or c".
fn either(mut words: Vec<&str>) -> String {
    let last = words.pop().unwrap_or_default();
    if words.is_empty() {
        last.to_owned()
    } else {
        format!("{} or {last}", words.join(", "))
    }
}

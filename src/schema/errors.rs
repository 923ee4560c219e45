//! The validator's errors, in our words and at their lines.

use std::collections::{HashMap, HashSet};

use jsonschema::Validator;
use jsonschema::error::ValidationErrorKind as Failure;
use serde_json::Value as Json;

use super::computed::takes_every_copy;
use super::shape::child;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, error, nearest};
use crate::source::Span;
use crate::yaml::{Node, Pair, Value};

/// A value that the validator named, with what is known of it.
struct Offender<'a> {
    node: &'a Node,
    schema: &'a Json,
    /// The nearest key above it.
    key: Option<&'a Pair>,
    is_list_item: bool,
}

/// The values to mark invalid, by their address in memory. That of a misspelt key has the key that
/// was meant.
type Wrong<'a> = HashMap<*const Node, Option<&'a str>>;

/// Reports what does not fit the schema, and returns the node with those values marked invalid.
pub fn wrong_values(
    schema: &Json,
    validator: &Validator,
    node: Node,
    diagnostics: &mut Diagnostics,
) -> Node {
    let json = node.to_json();
    let mut wrong = Wrong::new();
    for problem in validator.iter_errors(&json) {
        let at = locate(schema, &node, problem.instance_path().as_str());
        match problem.kind() {
            // A blueprint or an override may yet supply it.
            Failure::Required { .. } => {}
            // A `{ref}` with `*`, in the place of a list.
            Failure::Type { .. } if matches!(at.node.value, Value::Computed(_)) => {}
            Failure::AdditionalProperties { unexpected } => {
                unknown_keys(unexpected, &at, &mut wrong, diagnostics)
            }
            Failure::PropertyNames { error: inner } => {
                if let Some(pair) = inner.instance().as_str().and_then(|key| at.node.pair(key)) {
                    let expected = expectation(inner.kind(), &at.schema["propertyNames"]);
                    let message = format!("this key must be {expected}");
                    diagnostics.push(error(Code::InvalidName, message).at(pair.span));
                    wrong.insert(&pair.value, None);
                }
            }
            failure => {
                let is_reported = matches!(at.node.value, Value::Invalid)
                    || wrong.insert(at.node, None).is_some();
                if !is_reported {
                    diagnostics.push(wrong_value(failure, &at));
                }
            }
        }
    }
    if wrong.is_empty() {
        node
    } else {
        invalidate(&node, &wrong)
    }
}

fn unknown_keys<'a>(
    unexpected: &[String],
    at: &Offender<'a>,
    wrong: &mut Wrong<'a>,
    diagnostics: &mut Diagnostics,
) {
    let properties = at.schema["properties"].as_object().into_iter().flatten();
    let known: Vec<&str> = properties.map(|(key, _)| key.as_str()).collect();
    let unexpected: HashSet<&str> = unexpected.iter().map(String::as_str).collect();
    for pair in at
        .node
        .pairs()
        .filter(|pair| unexpected.contains(&*pair.key))
    {
        let problem = error(Code::UnknownKey, format!("unknown key `{}`", pair.key));
        diagnostics.push(
            problem
                .at(pair.span)
                .suggest(&pair.key, known.iter().copied()),
        );
        let meant = nearest(&pair.key, known.iter().copied());
        wrong.insert(&pair.value, meant.filter(|meant| !at.node.has(meant)));
    }
}

/// `owner` is the key that names the node.
pub fn missing_keys(
    schema: &Json,
    validator: &Validator,
    node: &Node,
    owner: Span,
    diagnostics: &mut Diagnostics,
) {
    let json = node.to_json();
    for problem in validator.iter_errors(&json) {
        let Failure::Required {
            property: Json::String(key),
        } = problem.kind()
        else {
            continue;
        };
        let at = locate(schema, node, problem.instance_path().as_str());
        let span = if at.is_list_item {
            at.node.span
        } else {
            at.key.map_or(owner, |pair| pair.span)
        };
        let meaning = at.schema["properties"][key]["description"]
            .as_str()
            .unwrap_or_default();
        diagnostics.push(
            error(Code::MissingKey, format!("`{key}` is missing"))
                .at(span)
                .help(format!("add `{key}`. {meaning}")),
        );
    }
}

/// Follows a JSON pointer through the node and through its schema.
fn locate<'a>(root: &'a Json, node: &'a Node, pointer: &str) -> Offender<'a> {
    let mut at = Offender {
        node,
        schema: root,
        key: None,
        is_list_item: false,
    };
    for escaped in pointer.split('/').skip(1) {
        let step = escaped.replace("~1", "/").replace("~0", "~");
        if let Some(pair) = at.node.pair(&step) {
            let schema = child(at.schema, Some(&step), root);
            at = Offender {
                node: &pair.value,
                schema,
                key: Some(pair),
                is_list_item: false,
            };
        } else if let Ok(index) = step.parse::<usize>()
            && let Some(item) = at.node.items().get(index)
        {
            at = Offender {
                node: item,
                schema: child(at.schema, None, root),
                is_list_item: true,
                ..at
            };
        }
    }
    at
}

fn wrong_value(failure: &Failure, at: &Offender) -> Diagnostic {
    let subject = match (at.key, at.is_list_item) {
        (Some(pair), false) => format!("`{}`", pair.key),
        (Some(pair), true) => format!("an item of `{}`", pair.key),
        (None, _) => "this".to_owned(),
    };
    let problem = error(
        Code::InvalidValue,
        format!("{subject} must be {}", expectation(failure, at.schema)),
    )
    .at(at.node.span);
    match (failure, at.node.text()) {
        (Failure::Enum { options }, Some(text)) => {
            let choices = options
                .as_array()
                .into_iter()
                .flatten()
                .filter_map(Json::as_str);
            match nearest(text, choices) {
                Some(near) => problem.help(format!("did you mean `{near}`?")),
                None => problem,
            }
        }
        (Failure::Type { .. }, Some(_)) if at.schema["type"] == "array" => {
            problem.help("write a list of one in brackets")
        }
        (Failure::Type { .. }, None) if at.node.has("ref") && takes_every_copy(at.schema) => {
            problem.help("put it in brackets, or write `KEY.*` for every copy")
        }
        (Failure::Constant { .. }, _) => problem.help("a higher version needs a newer scaffold"),
        _ => problem,
    }
}

/// What a value must be, in words that follow "must be".
fn expectation(failure: &Failure, schema: &Json) -> String {
    match failure {
        Failure::Type { .. } => {
            let types = one_or_many(&schema["type"]).iter().filter_map(Json::as_str);
            either(
                types
                    .filter_map(|name| type_in_words(name, schema))
                    .collect(),
            )
        }
        Failure::Enum { options } => {
            let options = one_or_many(options).iter();
            let quoted: Vec<String> = options
                .map(|option| format!("`{}`", option.to_string().trim_matches('"')))
                .collect();
            either(quoted.iter().map(String::as_str).collect())
        }
        Failure::Pattern { pattern } => schema["patternErrorMessage"]
            .as_str()
            .unwrap_or(pattern)
            .to_owned(),
        Failure::Constant { expected_value } => expected_value.to_string(),
        Failure::Minimum { limit } => format!("at least {limit}"),
        Failure::Maximum { limit } => format!("at most {limit}"),
        Failure::MaxLength { limit } => format!("at most {limit} characters long"),
        Failure::MinLength { limit: 1 }
        | Failure::MinItems { limit: 1 }
        | Failure::MinProperties { limit: 1 } => "filled in".to_owned(),
        Failure::MinLength { limit } => format!("at least {limit} characters long"),
        Failure::MaxProperties { limit } => format!("a map of at most {limit} key"),
        Failure::MaxItems { limit } => format!("a list of at most {limit}"),
        Failure::UniqueItems => "free of repeats".to_owned(),
        other => format!("valid by the schema's `{}`", other.keyword()),
    }
}

fn one_or_many(json: &Json) -> &[Json] {
    json.as_array()
        .map_or(std::slice::from_ref(json), Vec::as_slice)
}

fn type_in_words(json_type: &str, schema: &Json) -> Option<&'static str> {
    match json_type {
        "string" => Some("text"),
        "integer" => Some("a whole number"),
        "boolean" => Some("`true` or `false`"),
        "array" => Some("a list"),
        // The schema allows a map here only for `{ref}` and the like.
        _ if schema.get("x-computed").is_some() => None,
        _ => Some("a map"),
    }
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

fn invalidate(node: &Node, wrong: &Wrong) -> Node {
    if wrong.contains_key(&std::ptr::from_ref(node)) {
        return node.with(Value::Invalid);
    }
    let marked = node.map_children(|_, value| invalidate(value, wrong));
    let Value::Map(pairs) = &marked.value else {
        return marked;
    };
    // A misspelt key takes the name that was meant, which is then not reported as missing too.
    let corrected = pairs.iter().zip(node.all_pairs()).map(|(pair, old)| {
        let meant = wrong
            .get(&std::ptr::from_ref(&old.value))
            .copied()
            .flatten();
        Pair {
            key: meant.map_or(pair.key.clone(), Into::into),
            ..pair.clone()
        }
    });
    node.with(Value::Map(corrected.collect()))
}

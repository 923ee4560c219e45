//! The validator's errors, in our words and at their lines.

use std::collections::HashMap;

use jsonschema::error::ValidationErrorKind as Kind;
use serde_json::Value as Json;

use super::{Schema, child};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, error, nearest};
use crate::source::Span;
use crate::yaml::{Node, Pair, Value};

/// A value that the validator named, with what is known of it.
struct Located<'a> {
    node: &'a Node,
    schema: &'a Json,
    /// The nearest key above it.
    key: Option<&'a Pair>,
    is_list_item: bool,
}

pub fn wrong_values(schema: &Schema, node: Node, diagnostics: &mut Diagnostics) -> Node {
    let json = node.to_json();
    // The values to mark invalid, and for a misspelt key, the key that was meant.
    let mut wrong: HashMap<*const Node, Option<&str>> = HashMap::new();
    for problem in schema.validator().iter_errors(&json) {
        let at = locate(schema, &node, problem.instance_path().as_str());
        match problem.kind() {
            Kind::Required { .. } => {}
            Kind::AdditionalProperties { unexpected } => {
                let known = || {
                    at.schema["properties"]
                        .as_object()
                        .into_iter()
                        .flatten()
                        .map(|(key, _)| key.as_str())
                };
                let unexpected: std::collections::HashSet<&str> =
                    unexpected.iter().map(String::as_str).collect();
                for pair in at
                    .node
                    .pairs()
                    .filter(|pair| unexpected.contains(&*pair.key))
                {
                    let problem = error(Code::UnknownKey, format!("unknown key `{}`", pair.key))
                        .at(pair.span);
                    diagnostics.push(problem.suggest(&pair.key, known()));
                    wrong.insert(
                        &pair.value,
                        nearest(&pair.key, known()).filter(|meant| !at.node.has(meant)),
                    );
                }
            }
            Kind::PropertyNames { error: inner } => {
                if let Some(pair) = inner.instance().as_str().and_then(|key| at.node.pair(key)) {
                    let expected = expectation(inner.kind(), &at.schema["propertyNames"]);
                    diagnostics.push(
                        error(Code::InvalidName, format!("this key must be {expected}"))
                            .at(pair.span),
                    );
                    wrong.insert(&pair.value, None);
                }
            }
            _ if matches!(at.node.value, Value::Invalid) => {}
            kind => {
                if wrong.insert(at.node, None).is_none() {
                    diagnostics.push(wrong_value(kind, &at));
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

pub fn missing_keys(schema: &Schema, node: &Node, owner: Span, diagnostics: &mut Diagnostics) {
    let json = node.to_json();
    for problem in schema.validator().iter_errors(&json) {
        let Kind::Required {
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

fn locate<'a>(schema: &'a Schema, node: &'a Node, pointer: &str) -> Located<'a> {
    let mut at = Located {
        node,
        schema: &schema.json,
        key: None,
        is_list_item: false,
    };
    for step in pointer
        .split('/')
        .skip(1)
        .map(|step| step.replace("~1", "/").replace("~0", "~"))
    {
        if let Some(pair) = at.node.pair(&step) {
            let schema = child(at.schema, Some(&step), &schema.json);
            at = Located {
                node: &pair.value,
                schema,
                key: Some(pair),
                is_list_item: false,
            };
        } else if let Some(item) = step
            .parse()
            .ok()
            .and_then(|index: usize| at.node.items().get(index))
        {
            at = Located {
                node: item,
                schema: child(at.schema, None, &schema.json),
                is_list_item: true,
                ..at
            };
        }
    }
    at
}

fn wrong_value(kind: &Kind, at: &Located) -> Diagnostic {
    let subject = match (at.key, at.is_list_item) {
        (Some(pair), false) => format!("`{}`", pair.key),
        (Some(pair), true) => format!("an item of `{}`", pair.key),
        (None, _) => "this".to_owned(),
    };
    let problem = error(
        Code::InvalidValue,
        format!("{subject} must be {}", expectation(kind, at.schema)),
    )
    .at(at.node.span);
    match (kind, at.node.text()) {
        (Kind::Enum { options }, Some(text)) => {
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
        (Kind::Type { .. }, Some(_)) if at.schema["type"] == "array" => {
            problem.help("write a list of one in brackets")
        }
        (Kind::Constant { .. }, _) => problem.help("a higher version needs a newer scaffold"),
        _ => problem,
    }
}

fn expectation(kind: &Kind, schema: &Json) -> String {
    let words = |values: &Json, word: &dyn Fn(&Json) -> Option<String>| -> String {
        let values = values
            .as_array()
            .map_or(std::slice::from_ref(values), Vec::as_slice);
        let mut words: Vec<String> = values.iter().filter_map(word).collect();
        let last = words.pop().unwrap_or_default();
        if words.is_empty() {
            last
        } else {
            format!("{} or {last}", words.join(", "))
        }
    };
    match kind {
        Kind::Type { .. } => words(&schema["type"], &|name| {
            let word = match name.as_str()? {
                "string" => "text",
                "integer" => "a whole number",
                "boolean" => "`true` or `false`",
                "array" => "a list",
                _ if schema.get("x-computed").is_some() => return None,
                _ => "a map",
            };
            Some(word.to_owned())
        }),
        Kind::Enum { options } => words(options, &|option| {
            Some(format!("`{}`", option.to_string().trim_matches('"')))
        }),
        Kind::Pattern { pattern } => schema["patternErrorMessage"]
            .as_str()
            .unwrap_or(pattern)
            .to_owned(),
        Kind::Constant { expected_value } => expected_value.to_string(),
        Kind::Minimum { limit } => format!("at least {limit}"),
        Kind::Maximum { limit } => format!("at most {limit}"),
        Kind::MaxLength { limit } => format!("at most {limit} characters long"),
        Kind::MinLength { limit: 1 }
        | Kind::MinItems { limit: 1 }
        | Kind::MinProperties { limit: 1 } => "filled in".to_owned(),
        Kind::MinLength { limit } => format!("at least {limit} characters long"),
        Kind::MaxProperties { limit } => format!("a map of at most {limit} key"),
        Kind::MaxItems { limit } => format!("a list of at most {limit}"),
        Kind::UniqueItems => "free of repeats".to_owned(),
        other => format!("valid by the schema's `{}`", other.keyword()),
    }
}

fn invalidate(node: &Node, wrong: &HashMap<*const Node, Option<&str>>) -> Node {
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

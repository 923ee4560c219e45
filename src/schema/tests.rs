//! Holds the keywords and the walk against a general validator.

use serde_json::{Value as Json, json};

use super::errors;
use super::inventory::INVENTORY;
use super::keywords::{KEYWORDS, first_unmet};
use super::kinds::KINDS;
use crate::diagnostic::Diagnostics;
use crate::source::Span;
use crate::yaml::{Node, Type, Value};

/// What the walk itself reads.
const STRUCTURE: [&str; 6] = [
    "properties",
    "additionalProperties",
    "propertyNames",
    "items",
    "required",
    "$ref",
];

/// For people and editors. `patternProperties` lets in the `x-` keys, which are taken out beforehand.
const NOTES: [&str; 6] = [
    "title",
    "description",
    "examples",
    "$comment",
    "patternErrorMessage",
    "patternProperties",
];

fn whole_schemas() -> impl Iterator<Item = &'static Json> {
    let of_kinds = KINDS.iter().map(|kind| &kind.schema().json);
    of_kinds.chain([&INVENTORY.json])
}

fn with_inner(schema: &Json) -> Vec<&Json> {
    let properties = schema["properties"].as_object().into_iter().flatten();
    let others = ["additionalProperties", "propertyNames", "items"].map(|key| &schema[key]);
    let inner = properties.map(|(_, inner)| inner).chain(others);
    let below = inner.filter(|it| it.is_object()).flat_map(with_inner);
    below.chain([schema]).collect()
}

fn node_of(value: &Json) -> Node {
    match value {
        Json::Number(number) => Node::new(Value::Scalar(number.to_string().into(), Type::Number)),
        Json::Bool(flag) => (*flag).into(),
        Json::Array(items) => items.iter().map(node_of).collect::<Vec<_>>().into(),
        Json::Object(pairs) => Node::map(pairs.iter().map(|(key, it)| (&**key, node_of(it)))),
        other => other.as_str().into(),
    }
}

fn samples() -> Vec<Json> {
    let mut samples = json!([
        "", "a", "all", "auto", "A_b-c", "1a", "é", "a.b", "a/b", "a b", "a\n", "/", "@", "FR",
        "https://a.example/v3", "ovh-eu", "~> 3.4", "1.30", "22", "22-80", "200,201", "10m", "5s",
        "03:00:00", "2027-02-30", "2027-02-28", "tags[0]", "a_b", true, false,
        -1, 0, 1, 2, 10, 64, 256, 65536, 0.001, 0.5, 1.0, 1.5,
        [], ["a"], ["a", "a"], ["a", "b"], [1, 2, 3, 4, 5, 6], [{"a": 1, "b": 2}, {"b": 2, "a": 1}],
        {}, {"a": 1}, {"a": 1, "b": 2}
    ]);
    let mut samples = std::mem::take(samples.as_array_mut().unwrap());
    samples.extend([60, 64, 65, 300].map(|length| json!("é".repeat(length))));
    samples.extend([60, 64, 65, 300].map(|length| json!("a".repeat(length))));
    samples
}

#[test]
fn the_schemas_use_no_keyword_that_would_be_passed_over() {
    for schema in whole_schemas().flat_map(with_inner) {
        for key in schema.as_object().unwrap().keys().map(String::as_str) {
            let is_judged = KEYWORDS.iter().any(|(keyword, _)| *keyword == key);
            let is_known = is_judged || STRUCTURE.contains(&key) || NOTES.contains(&key);
            assert!(is_known || key.starts_with("x-"), "`{key}` in {schema}");
        }
    }
}

#[test]
fn each_keyword_in_use_judges_as_a_general_validator_does() {
    let mut rules: Vec<Json> = Vec::new();
    for schema in whole_schemas().flat_map(with_inner) {
        for (keyword, _) in KEYWORDS {
            let rule = schema.get(keyword).map(|setting| json!({keyword: setting}));
            rules.extend(rule.filter(|rule| !rules.contains(rule)));
        }
    }
    assert!(rules.len() > 80);
    for rule in &rules {
        let validator = jsonschema::draft7::new(rule).unwrap();
        let choices = rule["enum"].as_array().into_iter().flatten();
        for sample in samples().iter().chain(choices) {
            let is_met = first_unmet(&node_of(sample), rule).is_none();
            assert_eq!(is_met, validator.is_valid(sample), "{sample} by {rule}");
        }
    }
}

/// Mostly of the shape that the schema asks for, so that the walk goes deep.
fn any_value(schema: &Json, root: &Json, depth: u32, random: &mut fastrand::Rng) -> Json {
    let schema = schema.get("$ref").map_or(schema, |_| root);
    let is_shaped = depth > 0 && random.u8(..10) > 0;
    if is_shaped && schema.get("items").is_some() {
        return json!([any_value(&schema["items"], root, depth - 1, random)]);
    }
    if is_shaped && let Some(known) = schema["properties"].as_object() {
        let chosen = random.choose_multiple(known, 2).into_iter();
        let value = |(key, inner)| (key, any_value(inner, root, depth - 1, random));
        return chosen.map(value).collect();
    }
    let of_others = &schema["additionalProperties"];
    if is_shaped && of_others.is_object() {
        let key = random.choice(["a", "a", "a", "1 a"]).unwrap();
        return json!({key: any_value(of_others, root, depth - 1, random)});
    }
    random.choice(samples()).unwrap()
}

#[test]
fn the_walk_faults_the_values_that_a_general_validator_faults() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut passed = 0;
    for schema in whole_schemas() {
        let validator = jsonschema::draft7::new(schema).unwrap();
        for _ in 0..150 {
            let value = any_value(schema, schema, 6, &mut random);
            let (node, mut wrong, mut missing) = (
                node_of(&value),
                Diagnostics::default(),
                Diagnostics::default(),
            );
            errors::wrong_values(errors::Visited::top(&node, schema), &mut wrong);
            errors::missing_keys(
                errors::Visited::top(&node, schema),
                Span::NONE,
                &mut missing,
            );
            let (required, others): (Vec<_>, Vec<_>) = validator
                .iter_errors(&value)
                .partition(|fault| fault.kind().keyword() == "required");
            assert_eq!(wrong.has_errors(), !others.is_empty(), "{value}");
            assert_eq!(missing.has_errors(), !required.is_empty(), "{value}");
            passed += usize::from(others.is_empty());
        }
    }
    assert!(passed > 100, "{passed}");
}

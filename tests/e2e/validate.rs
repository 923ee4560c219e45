//! `scaffold check` against the engines' `validate`, on raw entries of every type with seeded mistakes.

use std::collections::BTreeMap;
use std::fs;

use serde_json::{Map, Value, json};
use tempfile::TempDir;

use crate::inventories::HEAD;
use crate::project::Project;
use crate::support::{Engine, Root, both_engines, published_providers, schemas};

both_engines!(check_refuses_what_validate_refuses_and_no_more);

/// Each provider, its source, and where its entries go.
const PROVIDERS: [(&str, &str, &str); 3] = [
    ("openstack", "terraform-provider-openstack/openstack", "eu"),
    ("ovh", "ovh/ovh", "eu"),
    ("ibm", "IBM-Cloud/ibm", "ibm"),
];

/// How the engines and the providers refuse a name, a type or a missing argument. Any other error
/// is about the form of a made-up value, such as an address.
const REFUSALS: [&str; 14] = [
    "Unsupported argument",
    "Unsupported block type",
    "Missing required argument",
    "Missing Configuration for Required Attribute",
    "Incorrect attribute value type",
    "Insufficient",
    "Too many",
    "Conflicting configuration arguments",
    "Invalid combination of arguments",
    "Invalid or unknown key",
    "Value for unconfigurable attribute",
    "Read-Only Attribute",
    "must be a whole number",
    "to be one of",
];

/// scaffold sets these by itself, so leaving one out is no mistake.
const SUPPLIED: [&str; 2] = ["region", "service_name"];

struct Case {
    provider: &'static str,
    place: &'static str,
    /// `TYPE` or `data.TYPE`.
    name: String,
    /// A body: its arguments, and its blocks as lists of bodies under `blocks`.
    body: Value,
    mistake: Option<Mistake>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mistake {
    Misspelt,
    /// A key of a map, which the engine drops without a word.
    MisspeltInMap,
    Dropped,
    Mistyped,
    Misplaced,
    Added,
}

fn check_refuses_what_validate_refuses_and_no_more(engine: Engine) {
    let seed =
        std::env::var("SCAFFOLD_VALIDATE_SEED").map_or(engine as u64, |it| it.parse().unwrap());
    let cases = cases(&mut fastrand::Rng::with_seed(seed));
    let (ours, theirs) = (check(&cases), validate(engine, &cases));
    let mut disagreements = Vec::new();
    let (mut refused, mut accepted) = (0, 0);
    for (index, case) in cases.iter().enumerate() {
        let (ours, theirs) = (&ours[index], &theirs[index]);
        let is_refused = theirs.iter().any(|error| is_refusal(error));
        let agrees = if is_refused || case.mistake == Some(Mistake::MisspeltInMap) {
            refused += 1;
            !ours.is_empty()
        } else if theirs.is_empty() {
            accepted += usize::from(ours.is_empty());
            ours.iter().all(|error| is_beyond_the_engine(error, case))
        } else {
            true
        };
        if !agrees {
            let Case {
                name,
                body,
                mistake,
                ..
            } = case;
            disagreements.push(format!(
                "{name} {mistake:?} {body}\n  {ours:?}\n  {theirs:?}"
            ));
        }
    }
    println!(
        "seed {seed}: {} cases, {refused} refused, {accepted} accepted",
        cases.len()
    );
    assert!(disagreements.is_empty(), "{}", disagreements.join("\n"));
    assert!(refused > cases.len() / 4 && accepted > cases.len() / 4);
}

fn is_refusal(error: &str) -> bool {
    REFUSALS.iter().any(|refusal| error.contains(refusal))
}

/// The stand-in checks only what the engine does by itself. A secret is scaffold's own concern,
/// and a limit is the cloud's.
fn is_beyond_the_engine(error: &str, case: &Case) -> bool {
    let by_provider = [
        "invalid-value",
        "conflicting-keys",
        "computed-attribute",
        "needs one of",
        "beside it",
        "whole number",
    ];
    let is_stand_in = case.provider != "openstack" && !published_providers();
    error.contains("secret-in-inventory")
        || is_a_limit(error, case.provider)
        || is_stand_in && by_provider.iter().any(|text| error.contains(text))
}

/// A limit is refused in the words that its provider's table has for it.
fn is_a_limit(error: &str, provider: &str) -> bool {
    let table =
        std::fs::read_to_string(schemas::folder().join(format!("{provider}.yaml"))).unwrap();
    let message = error.split('"').nth(3).unwrap();
    table.contains(&format!("says: {message}"))
}

/// Two entries of each type. Three in four have a mistake, which may do no harm.
fn cases(random: &mut fastrand::Rng) -> Vec<Case> {
    let mut cases = Vec::new();
    for (provider, _, place) in PROVIDERS {
        for (name, row) in schemas::of(provider).as_object().unwrap() {
            if name == "about" || name == "provider" || row["partial"] == true {
                continue;
            }
            for _ in 0..2 {
                let mut body = valid_body(row, random);
                let mistake = match random.u8(..4) {
                    0 => None,
                    _ => spoil(&mut body, row, false, random),
                };
                let name = name.clone();
                cases.push(Case {
                    provider,
                    place,
                    name,
                    body,
                    mistake,
                });
            }
        }
    }
    cases
}

fn fields(row: &Value) -> impl Iterator<Item = (&String, &Value)> {
    row["fields"].as_object().into_iter().flatten()
}

fn names(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array()
        .into_iter()
        .flatten()
        .filter_map(Value::as_str)
}

/// What is required, one of each group of alternatives, and some of the rest.
fn valid_body(row: &Value, random: &mut fastrand::Rng) -> Value {
    let mut body = json!({});
    for (name, field) in fields(row) {
        let mut groups = ["exactly_one_of", "at_least_one_of"].map(|group| names(&field[group]));
        let leads_group = groups.iter_mut().any(|group| group.next() == Some(name));
        let is_free = ["exactly_one_of", "conflicts", "required_with"]
            .iter()
            .all(|relation| field[relation].is_null());
        let is_wanted = field["optional"] == true && is_free && random.u8(..3) == 0;
        if field["required"] != true && !leads_group && !is_wanted {
            continue;
        }
        if field["syntax"] == "block" {
            body["blocks"][name] = json!([valid_body(field, random)]);
        } else {
            body[name] = valid_value(field["type"].as_str().unwrap(), field, random);
        }
    }
    body
}

fn valid_value(value_type: &str, field: &Value, random: &mut fastrand::Rng) -> Value {
    let item_type = value_type
        .strip_suffix(')')
        .and_then(|it| it.split_once('('));
    match (value_type, item_type, &field["choices"][0]) {
        (_, Some(("map", item)), _) => json!({"k": valid_value(item, field, random)}),
        (_, Some((_, item)), _) => json!([valid_value(item, field, random)]),
        ("object", ..) => valid_body(field, random),
        (.., Value::String(choice)) => json!(choice),
        ("number", ..) => json!(1),
        ("bool", ..) => json!(true),
        _ if field["sensitive"] == true => json!({"hcl": "uuid()"}),
        _ => json!("x"),
    }
}

/// Makes one mistake in the body, or in a block or map inside it.
fn spoil(
    body: &mut Value,
    row: &Value,
    is_map: bool,
    random: &mut fastrand::Rng,
) -> Option<Mistake> {
    let mut all: Vec<_> = fields(row).collect();
    all.retain(|(name, _)| !SUPPLIED.contains(&name.as_str()));
    if all.iter().any(|(name, _)| has(body, name)) && random.u8(..6) > 0 {
        all.retain(|(name, _)| has(body, name));
    }
    let (name, field) = random.choice(all)?;
    let is_block = field["syntax"] == "block";
    if !has(body, name) {
        if is_block {
            body["blocks"][name] = json!([valid_body(field, random)]);
        } else {
            body[name] = valid_value(field["type"].as_str()?, field, random);
        }
        return Some(Mistake::Added);
    }
    let holder = if is_block {
        &mut body["blocks"]
    } else {
        &mut *body
    };
    if field["fields"].is_object() && random.u8(..3) > 0 {
        let value = &mut holder[name];
        let inner = if value.is_array() {
            &mut value[0]
        } else {
            value
        };
        return spoil(inner, field, !is_block, random);
    }
    let value = holder.as_object_mut()?.shift_remove(name)?;
    Some(match random.u8(..4) {
        0 => {
            holder[format!("{name}q")] = value;
            if is_map {
                Mistake::MisspeltInMap
            } else {
                Mistake::Misspelt
            }
        }
        1 => Mistake::Dropped,
        2 if is_block => {
            body[name] = value;
            Mistake::Misplaced
        }
        2 if !is_map && value.is_object() && value.get("hcl").is_none() => {
            body["blocks"][name] = json!([value]);
            Mistake::Misplaced
        }
        _ => {
            let others = json!(["x", "7", "true", 7, 1.5, false, [], ["x"], [["x"]], {"k": ["x"]}]);
            let other = random.choice(others.as_array()?)?.clone();
            let is_dropped = other.is_object() && field["type"] == "object" && !is_block;
            body[name] = other;
            if is_dropped {
                Mistake::MisspeltInMap
            } else {
                Mistake::Mistyped
            }
        }
    })
}

fn has(body: &Value, name: &str) -> bool {
    !body[name].is_null() || !body["blocks"][name].is_null()
}

/// scaffold's errors for each case.
fn check(cases: &[Case]) -> Vec<Vec<String>> {
    let mut text = format!("{HEAD}  ibm: {{cloud: ibm, regions: [eu-de]}}\nstacks:\n");
    let first_line = text.lines().count() + 1;
    // A stack each, so that no check sees two cases together.
    for (index, case) in cases.iter().enumerate() {
        let mut args: Map<String, Value> = case.body.as_object().unwrap().clone();
        let blocks = args.shift_remove("blocks");
        let mut entry = json!({"args": args, "blocks": blocks});
        match case.name.strip_prefix("data.") {
            Some(name) => (entry["type"], entry["existing"]) = (name.into(), true.into()),
            None => (entry["type"], entry["order"]) = (case.name.as_str().into(), true.into()),
        }
        let stack = json!({"accounts": [case.place], "resources": {"it": entry}});
        text += &format!("  s{index}: {stack}\n");
    }
    let report = Project::new(&text).run("check --format json").json();
    let mut errors = vec![Vec::new(); cases.len()];
    for found in report["diagnostics"].as_array().unwrap() {
        if found["severity"] == "error" {
            let line = found["line"].as_u64().unwrap_or_else(|| panic!("{found}")) as usize;
            errors[line - first_line].push(format!("{} {}", found["code"], found["message"]));
        }
    }
    errors
}

/// The engine's errors for each case. scaffold writes no code for a mistake, so this does.
fn validate(engine: Engine, cases: &[Case]) -> Vec<Vec<String>> {
    let mut code = "terraform {\nrequired_providers {\n".to_owned();
    for (provider, source, _) in PROVIDERS {
        code += &format!("{provider} = {{ source = \"{source}\" }}\n");
    }
    code += "}\n}\n";
    let (mut by_line, mut line) = (BTreeMap::new(), code.lines().count() + 1);
    for (index, case) in cases.iter().enumerate() {
        let header = match case.name.strip_prefix("data.") {
            Some(name) => format!("data \"{name}\" \"c{index}\""),
            None => format!("resource \"{}\" \"c{index}\"", case.name),
        };
        let block = block_code(&header, &case.body);
        by_line.insert(line, index);
        line += block.lines().count();
        code += &block;
    }
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("main.tf"), code).unwrap();
    let root = Root::new(engine, folder.path());
    root.init();
    let report: Value = serde_json::from_str(&root.run(&["validate", "-json"]).stdout).unwrap();
    let mut errors = vec![Vec::new(); cases.len()];
    for found in report["diagnostics"].as_array().unwrap() {
        if found["severity"] == "error" {
            let line = found["range"]["start"]["line"].as_u64();
            let line = line.unwrap_or_else(|| panic!("{found}")) as usize;
            let (_, &index) = by_line.range(..=line).next_back().unwrap();
            errors[index].push(format!("{} {}", found["summary"], found["detail"]));
        }
    }
    errors
}

fn block_code(header: &str, body: &Value) -> String {
    let mut code = format!("{header} {{\n");
    for (name, value) in body.as_object().unwrap() {
        if name != "blocks" {
            // JSON is HCL.
            let value = value.to_string().replace(r#"{"hcl":"uuid()"}"#, "uuid()");
            code += &format!("{name} = {value}\n");
        }
    }
    for (name, blocks) in body["blocks"].as_object().into_iter().flatten() {
        for block in blocks.as_array().unwrap() {
            code += &block_code(name, block);
        }
    }
    code + "}\n"
}

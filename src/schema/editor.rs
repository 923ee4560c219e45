//! The schemas as one file for editors.
//!
//! An editor sees each value as written, before blueprints are merged and before [`super::shape`]
//! has settled its type. So this schema is looser than ours, and must never mark a valid file.

use serde_json::{Map, Value, json};

use super::embedded::{COMMON, inline, merge_missing};
use super::inventory::INVENTORY;
use super::kinds::KINDS;
use crate::catalog::{IBM_REGIONS, OVH, PRESETS, Region};

pub fn editor() -> Value {
    let shared = ["entry", "computed"].map(|name| inline(&COMMON["$defs"][name]["properties"]));
    let shared = shared
        .into_iter()
        .filter_map(|properties| properties.as_object().cloned())
        .flatten();
    // Overrides refer to their own kind, so they cannot be shared.
    let shared: Map<String, Value> = shared
        .filter(|(_, schema)| schema["additionalProperties"]["$ref"] != "#")
        .collect();
    let loosen = |schema: &Value, own: &str| {
        Loosener {
            shared: &shared,
            own,
        }
        .schema(schema, true)
    };

    let mut schema = json!({"$schema": "http://json-schema.org/draft-07/schema#"});
    merge_missing(&mut schema, loosen(&INVENTORY.json, ""));
    let account = &INVENTORY.json["properties"]["accounts"]["additionalProperties"];
    schema["properties"]["accounts"]["additionalProperties"]["required"] =
        account["required"].clone();
    offer_catalog(&mut schema["properties"]["accounts"]["additionalProperties"]);
    let stack = &mut schema["properties"]["stacks"]["additionalProperties"]["properties"];
    let storage = OVH
        .storage_regions
        .iter()
        .map(|region| region.name.as_str());
    stack["backend"]["properties"]["ovh_s3"]["properties"]["region"]["examples"] =
        storage.collect();

    for kind in KINDS.iter() {
        let entry = definition(&kind.name);
        for section in ["stacks", "blueprints"] {
            let owner = &mut schema["properties"][section]["additionalProperties"]["properties"];
            owner[&kind.name]["additionalProperties"] = json!({"$ref": entry});
        }
        let stack = &mut schema["properties"]["stacks"]["additionalProperties"]["properties"];
        stack["defaults"]["properties"][&kind.name]["allOf"] = json!([{"$ref": entry}]);
        schema["definitions"][&kind.name] = loosen(&kind.schema().json, &entry);
    }
    for (name, property) in &shared {
        schema["definitions"][name] = loosen(property, "");
    }
    schema
}

fn definition(name: &str) -> String {
    format!("#/definitions/{name}")
}

struct Loosener<'a> {
    /// Properties that many schemas have, which are written once.
    shared: &'a Map<String, Value>,
    /// What `#` stands for.
    own: &'a str,
}

impl Loosener<'_> {
    /// A partial value is merged with others, so it may lack keys. Lists are never merged.
    fn schema(&self, schema: &Value, is_partial: bool) -> Value {
        let Value::Object(keywords) = schema else {
            return schema.clone();
        };
        let loosened = keywords.iter().filter_map(|(keyword, value)| {
            let value = match keyword.as_str() {
                "required" if is_partial => return None,
                "$comment" | "enum" => return None,
                ours if ours.starts_with("x-") => return None,
                "$ref" => self.own.into(),
                "type" => types(value),
                "items" => self.schema(value, false),
                "additionalProperties" => self.schema(value, is_partial),
                "properties" => {
                    let properties = value.as_object().into_iter().flatten();
                    properties
                        .map(|(name, value)| (name, self.property(name, value, is_partial)))
                        .collect()
                }
                _ => value.clone(),
            };
            Some((keyword, value))
        });
        let mut loosened: Value = loosened.collect();
        if let Some(choices) = schema["enum"].as_array() {
            let names = choices
                .iter()
                .map(|choice| choice.as_str().map_or(choice.to_string(), str::to_owned));
            let names: Vec<String> = names.collect();
            merge_missing(
                &mut loosened,
                one_of(&names, &format!("one of {}", names.join(", "))),
            );
            loosened["examples"] = choices.clone().into();
        }
        loosened
    }

    fn property(&self, name: &str, schema: &Value, is_partial: bool) -> Value {
        if self.shared.get(name) == Some(schema) {
            return json!({"description": schema["description"], "$ref": definition(name)});
        }
        self.schema(schema, is_partial)
    }
}

/// Any scalar is text where text is wanted, and null unsets a value.
fn types(wanted: &Value) -> Value {
    let mut types = wanted
        .as_array()
        .cloned()
        .unwrap_or_else(|| vec![wanted.clone()]);
    let more = if types.contains(&"string".into()) {
        &["number", "boolean", "null"][..]
    } else {
        &["null"]
    };
    for name in more.iter().copied().map(Value::from) {
        if !types.contains(&name) {
            types.push(name);
        }
    }
    types.into()
}

/// Offers the names, and accepts them in any letter case, which `enum` would not.
fn one_of(names: &[impl AsRef<str>], expected: &str) -> Value {
    let examples: Vec<&str> = names.iter().map(AsRef::as_ref).collect();
    json!({"examples": examples, "pattern": any_case(&examples), "patternErrorMessage": format!("Expected {expected}.")})
}

fn any_case(names: &[&str]) -> String {
    let either = |c: char| match c {
        _ if c.is_ascii_alphabetic() => {
            format!("[{}{}]", c.to_ascii_uppercase(), c.to_ascii_lowercase())
        }
        '.' | '+' => format!("[{c}]"),
        _ => c.to_string(),
    };
    let names: Vec<String> = names
        .iter()
        .map(|name| name.chars().map(either).collect())
        .collect();
    format!("^({})$", names.join("|"))
}

/// An account is offered the regions that it can reach. A declared one is a map, and passes.
fn offer_catalog(account: &mut Value) {
    let subsidiaries: Vec<&str> = OVH.subsidiaries().collect();
    let presets: Vec<&str> = PRESETS.iter().map(|preset| preset.name.as_str()).collect();
    merge_missing(
        &mut account["properties"]["subsidiary"],
        one_of(
            &subsidiaries,
            "an OVHcloud subsidiary, such as FR, CA or US",
        ),
    );
    merge_missing(
        &mut account["properties"]["preset"],
        one_of(&presets, "a known cloud; for another, give `auth_url`"),
    );

    let when = |key: &str, values: &[&str], regions: Vec<&Region>| {
        let names: Vec<&str> = regions.iter().map(|region| region.name.as_str()).collect();
        let mut items = one_of(
            &names,
            "a region of this account; declare a new one as {name: X, country: FR}",
        );
        items["examples"] = regions
            .iter()
            .filter(|region| !region.legacy)
            .map(|region| region.name.as_str())
            .collect();
        let (condition, regions) = (
            json!({"type": "string", "pattern": any_case(values)}),
            json!({"items": items}),
        );
        let described = |key: &str, mut schema: Value| {
            schema["description"] = account["properties"][key]["description"].clone();
            json!({key: schema})
        };
        json!({
            "if": {"required": [key], "properties": described(key, condition)},
            "then": {"properties": described("regions", regions)},
        })
    };
    let by_subsidiary = OVH.endpoints.iter().map(|endpoint| {
        let codes: Vec<&str> = endpoint.subsidiaries.iter().map(String::as_str).collect();
        when(
            "subsidiary",
            &codes,
            OVH.regions
                .iter()
                .filter(|region| region.realm == endpoint.realm)
                .collect(),
        )
    });
    let by_preset = PRESETS
        .iter()
        .map(|preset| when("preset", &[&preset.name], preset.regions.iter().collect()));
    let ibm = when("cloud", &["ibm"], IBM_REGIONS.iter().collect());
    account["allOf"] = by_subsidiary.chain(by_preset).chain([ibm]).collect();
}

//! The schemas as one file for editors.
//!
//! An editor sees each value as written, before blueprints are merged and before [`super::shape`]
//! has settled its type. So this schema is looser than ours, and must never mark a valid file.

mod accounts;
mod choices;

use serde_json::{Map, Value, json};

use super::computed::takes_every_copy;
use super::embedded::{COMMON, inline, merge_missing};
use super::inventory::INVENTORY;
use super::kinds::KINDS;
use super::shape::allows;
use crate::catalog;
use accounts::offer_catalog;
use choices::one_of;

/// The text of the file.
pub fn editor() -> String {
    super::resource_types::text_with_offers(loosened())
}

fn loosened() -> Value {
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
    let storage = catalog::storage_regions().map(|region| region.name.as_str());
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
        if takes_every_copy(schema) && !allows(schema, "object") {
            offer_every_copy(&mut loosened);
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

/// A list may be a `{ref}` with `*` as a whole.
fn offer_every_copy(list: &mut Value) {
    if let Some(types) = list["type"].as_array_mut() {
        types.push("object".into());
    }
    list["properties"] = json!({"ref": {
        "description": "An attribute of every copy of an entry: KIND.KEY.*[.PART].ATTRIBUTE.",
        "type": "string",
        "pattern": r"\.\*",
        "patternErrorMessage": "a reference with `*` for the copy",
    }});
    list["additionalProperties"] = false.into();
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

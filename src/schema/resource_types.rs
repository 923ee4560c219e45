//! What an editor offers in a `resources` entry: the types, and each type's arguments and blocks.
//!
//! It only offers. A project may use any other provider or release, so nothing is marked.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use crate::providers::{self, Field, Mode, Shapes};

/// The names that a type takes, as a resource or as a data source.
#[derive(Default)]
struct Names {
    arguments: Map<String, Value>,
    blocks: Map<String, Value>,
}

/// Stands for the offers while the rest of the schema is laid out.
const MARK: &str = "the offers by type";

/// The text of the whole schema with the offers added. Each type's take one line: laid out like the
/// rest, they would double a file that projects commit.
pub(super) fn text_with_offers(mut schema: Value) -> String {
    let types = names_by_type();
    let entry = &mut schema["definitions"]["resources"];
    entry["properties"]["type"]["examples"] = types.keys().cloned().collect();
    entry["allOf"] = json!([MARK]);
    let offers = types
        .iter()
        .map(|(name, names)| offers_for(name, names).to_string());
    let offers = offers.collect::<Vec<_>>().join(",\n        ");
    format!("{schema:#}\n").replace(&format!("\"{MARK}\""), &offers)
}

fn names_by_type() -> BTreeMap<String, Names> {
    let shapes = Shapes::default();
    let mut types: BTreeMap<String, Names> = BTreeMap::new();
    for provider in providers::with_shapes() {
        for mode in [Mode::Resource, Mode::DataSource] {
            for name in shapes.types(mode, provider) {
                let names = types.entry(name.to_owned()).or_default();
                let shape = shapes.get(mode, &name.into());
                for (name, field) in shape.into_iter().flat_map(|shape| &shape.fields) {
                    if field.is_block() {
                        names.blocks.insert(name.clone(), described(field));
                    } else if field.is_settable() {
                        names.arguments.insert(name.clone(), described(field));
                    }
                }
            }
        }
    }
    types
}

fn described(field: &Field) -> Value {
    let need = if field.required {
        "Required"
    } else {
        "Optional"
    };
    json!({"description": format!("{need} {}", field.value_type)})
}

fn offers_for(resource_type: &str, names: &Names) -> Value {
    let mut offers =
        json!({"args": {"description": "Raw arguments.", "properties": names.arguments}});
    if !names.blocks.is_empty() {
        offers["blocks"] = json!({"description": "Raw nested blocks.", "properties": names.blocks});
    }
    let is_type = json!({"description": "The resource type.", "const": resource_type});
    json!({
    "if": {"required": ["type"], "properties": {"type": is_type}},
    "then": {"properties": offers},
    })
}

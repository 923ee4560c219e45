//! Reads the output of `terraform providers schema -json`.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use super::field::{Field, Fields, Syntax};
use super::shape::{Mode, Shape};
use super::value_type::ValueType;
use crate::names::ResourceType;

#[derive(Deserialize)]
#[serde(expecting = "a map with `provider_schemas`")]
struct Dump {
    format_version: Option<String>,
    provider_schemas: BTreeMap<String, JsonProvider>,
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "a provider's schemas")]
struct JsonProvider {
    resource_schemas: BTreeMap<ResourceType, JsonSchema>,
    data_source_schemas: BTreeMap<ResourceType, JsonSchema>,
}

#[derive(Deserialize)]
#[serde(expecting = "a map with `block`")]
struct JsonSchema {
    block: JsonBlock,
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "a block")]
struct JsonBlock {
    attributes: BTreeMap<String, JsonAttribute>,
    block_types: BTreeMap<String, NestedBlock>,
    deprecated: bool,
}

#[derive(Deserialize)]
#[serde(expecting = "a nested block")]
struct NestedBlock {
    nesting_mode: JsonNesting,
    #[serde(default)]
    min_items: usize,
    max_items: Option<usize>,
    #[serde(default)]
    block: JsonBlock,
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "an attribute")]
struct JsonAttribute {
    r#type: Value,
    nested_type: Option<NestedType>,
    required: bool,
    optional: bool,
    computed: bool,
    sensitive: bool,
    write_only: bool,
    deprecated: bool,
}

#[derive(Deserialize)]
#[serde(expecting = "a nested type")]
struct NestedType {
    nesting_mode: JsonNesting,
    #[serde(default)]
    attributes: BTreeMap<String, JsonAttribute>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum JsonNesting {
    Single,
    Group,
    List,
    Set,
    Map,
}

/// Every type of every provider in the dump.
pub(super) fn read(text: &str) -> Result<Vec<(Mode, ResourceType, Shape)>, String> {
    let dump: Dump = serde_json::from_str(text).map_err(|cause| fault(&cause))?;
    if let Some(version) = dump.format_version
        && !matches!(version.split('.').next(), Some("0" | "1"))
    {
        return Err("its `format_version` is not 1.x".to_owned());
    }
    let mut shapes = Vec::new();
    for provider in dump.provider_schemas.into_values() {
        for (mode, schemas) in [
            (Mode::Resource, provider.resource_schemas),
            (Mode::DataSource, provider.data_source_schemas),
        ] {
            for (name, schema) in schemas {
                let shape = shape(schema.block).map_err(|cause| format!("in {name}, {cause}"))?;
                shapes.push((mode, name, shape));
            }
        }
    }
    if shapes.is_empty() {
        return Err("it has no resource type and no data source".to_owned());
    }
    Ok(shapes)
}

/// The parser's message, unless that quotes the file: the wrong file may be one with secrets.
fn fault(cause: &serde_json::Error) -> String {
    let message = cause.to_string();
    match message.rsplit_once(", expected ") {
        Some((_, expected)) if cause.is_data() => format!("expected {expected}"),
        _ => message,
    }
}

fn shape(block: JsonBlock) -> Result<Shape, String> {
    Ok(Shape {
        deprecated: block.deprecated,
        partial: false,
        fields: block_fields(block)?,
    })
}

fn block_fields(block: JsonBlock) -> Result<Fields, String> {
    let mut fields = attribute_fields(block.attributes)?;
    for (name, nested) in block.block_types {
        let field = Field {
            value_type: nested.nesting_mode.value_type(),
            syntax: Syntax::Block,
            required: nested.min_items > 0,
            optional: nested.min_items == 0,
            deprecated: nested.block.deprecated,
            min_items: nested.min_items,
            max_items: nested.max_items.filter(|&most| most > 0),
            fields: block_fields(nested.block)?,
            ..Field::default()
        };
        fields.insert(name, field);
    }
    Ok(fields)
}

fn attribute_fields(attributes: BTreeMap<String, JsonAttribute>) -> Result<Fields, String> {
    let mut fields = Fields::new();
    for (name, attribute) in attributes {
        let typed = match attribute.nested_type {
            Some(nested) => Field {
                value_type: nested.nesting_mode.value_type(),
                syntax: Syntax::Nested,
                fields: attribute_fields(nested.attributes)?,
                ..Field::default()
            },
            None => field_of_type(&attribute.r#type)
                .ok_or_else(|| format!("`{name}` has no valid `type`"))?,
        };
        let field = Field {
            required: attribute.required,
            optional: attribute.optional,
            computed: attribute.computed,
            sensitive: attribute.sensitive,
            write_only: attribute.write_only,
            deprecated: attribute.deprecated,
            ..typed
        };
        fields.insert(name, field);
    }
    Ok(fields)
}

/// A field of a type in the engines' notation, such as `["list", "string"]`.
fn field_of_type(written: &Value) -> Option<Field> {
    let plain = |value_type| Field {
        value_type,
        ..Field::default()
    };
    let name = written.as_str().or(written[0].as_str())?;
    let collection = match name {
        "string" => return Some(plain(ValueType::String)),
        "number" => return Some(plain(ValueType::Number)),
        "bool" => return Some(plain(ValueType::Bool)),
        // Tuples are too rare to be checked.
        "dynamic" | "tuple" => return Some(plain(ValueType::Any)),
        "object" => return object_field(&written[1], &written[2]),
        "list" => ValueType::List,
        "set" => ValueType::Set,
        "map" => ValueType::Map,
        _ => return None,
    };
    let item = field_of_type(&written[1])?;
    Some(Field {
        value_type: collection(Box::new(item.value_type)),
        ..item
    })
}

fn object_field(members: &Value, optional_names: &Value) -> Option<Field> {
    let mut fields = Fields::new();
    for (name, member) in members.as_object()? {
        let mut field = field_of_type(member)?;
        field.required = true;
        fields.insert(name.clone(), field);
    }
    for name in optional_names.as_array().into_iter().flatten() {
        let field = fields.get_mut(name.as_str()?)?;
        field.required = false;
        field.optional = true;
    }
    Some(Field {
        value_type: ValueType::Object,
        fields,
        ..Field::default()
    })
}

impl JsonNesting {
    fn value_type(self) -> ValueType {
        let object = Box::new(ValueType::Object);
        match self {
            Self::Single | Self::Group => ValueType::Object,
            Self::List => ValueType::List(object),
            Self::Set => ValueType::Set(object),
            Self::Map => ValueType::Map(object),
        }
    }
}

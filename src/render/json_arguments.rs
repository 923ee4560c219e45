//! `{json}` under `args` and `blocks`. Only the provider's shape tells it from a map, and which
//! shape that is shows only once the template has run.

use super::draft::Part;
use crate::diagnostic::Diagnostics;
use crate::model::json;
use crate::providers::{Fields, Shapes, ValueType};
use crate::yaml::{Node, Pair, Value};

/// `raw`, with text for each `{json}` that stands where the part takes text.
pub(super) fn encode(
    raw: &Node,
    part: &Part,
    shapes: &Shapes,
    diagnostics: &mut Diagnostics,
) -> Node {
    if raw.find(&mut |node| node.has("json")).is_none() {
        return raw.clone();
    }
    let unknown = Fields::new();
    let shape = shapes.get(part.mode(), &part.resource_type());
    let fields = shape.map_or(&unknown, |shape| &shape.fields);
    raw.map_children(|pair, section| match key_of(pair) {
        "args" => arguments(section, fields, diagnostics),
        "blocks" => blocks(section, fields, diagnostics),
        _ => section.clone(),
    })
}

fn arguments(all: &Node, fields: &Fields, diagnostics: &mut Diagnostics) -> Node {
    all.map_children(|pair, node| argument(key_of(pair), node, fields, diagnostics))
}

fn blocks(all: &Node, fields: &Fields, diagnostics: &mut Diagnostics) -> Node {
    let unknown = Fields::new();
    all.map_children(|pair, bodies| {
        let field = fields.get(key_of(pair));
        let inner = field.map_or(&unknown, |field| &field.fields);
        block(bodies, inner, diagnostics)
    })
}

/// One body, or a list of them.
fn block(body: &Node, fields: &Fields, diagnostics: &mut Diagnostics) -> Node {
    body.map_children(|pair, node| match pair.map(|pair| &*pair.key) {
        None => block(node, fields, diagnostics),
        Some("blocks") => blocks(node, fields, diagnostics),
        Some(name) => argument(name, node, fields, diagnostics),
    })
}

fn argument(name: &str, node: &Node, fields: &Fields, diagnostics: &mut Diagnostics) -> Node {
    match fields.get(name) {
        Some(field) => value(node, &field.value_type, &field.fields, diagnostics),
        None => value(node, &ValueType::Any, fields, diagnostics),
    }
}

/// `fields` are those of the innermost object of the `wanted` type.
fn value(node: &Node, wanted: &ValueType, fields: &Fields, diagnostics: &mut Diagnostics) -> Node {
    match (wanted, &node.value) {
        (ValueType::String, _) if let Some(content) = json::content(node) => {
            node.with(json::encoded(content).unwrap_or_else(|miss| {
                miss.report(diagnostics);
                Value::Invalid
            }))
        }
        (ValueType::List(item) | ValueType::Set(item), Value::List(_))
        | (ValueType::Map(item), Value::Map(_)) => {
            node.map_children(|_, child| value(child, item, fields, diagnostics))
        }
        (ValueType::Object, Value::Map(_)) => arguments(node, fields, diagnostics),
        (ValueType::Any, _) => {
            json::warn_of_maps(node, diagnostics);
            node.clone()
        }
        _ => node.clone(),
    }
}

fn key_of(pair: Option<&Pair>) -> &str {
    pair.map_or("", |pair| &pair.key)
}

//! Where a computed value fits. `{json}` gives text, and a `{ref}` with `*` gives a list.

use serde_json::Value as Json;

use super::shape::{allows, child};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, error};
use crate::names::Reference;
use crate::yaml::{Node, Pair, Value};

/// For a `{ref}` with `*` where one value is wanted.
pub const ONE_COPY_HELP: &str = "name one copy in place of `*`; where text is wanted, `{json: {ref: ...}}` gives the list as JSON";

/// Reports and marks invalid those that do not fit. A `*` that is a whole list becomes computed.
pub(super) fn check(node: &Node, root: &Json, diagnostics: &mut Diagnostics) -> Node {
    let is_checked = &mut |node: &Node| node.has("json") || is_of_every_copy(node);
    match node.find(is_checked) {
        Some(_) => walk(node, None, root, root, diagnostics),
        None => node.clone(),
    }
}

/// Whether it is a list of values that may be computed, and so may be a `{ref}` with `*`.
pub(super) fn takes_every_copy(schema: &Json) -> bool {
    allows(schema, "array") && schema["items"].get("x-computed").is_some()
}

/// Whether it is written as a `{ref}` with `*`.
pub fn is_of_every_copy(node: &Node) -> bool {
    let text = node.text_of("ref").filter(|text| text.contains('*'));
    let reference = text.and_then(Reference::parse);
    node.all_pairs().len() == 1 && reference.is_some_and(|it| it.is_of_every_copy())
}

/// `owner` is the pair whose value the node is. A list's item has none.
fn walk(
    node: &Node,
    owner: Option<&Pair>,
    schema: &Json,
    root: &Json,
    diagnostics: &mut Diagnostics,
) -> Node {
    if !schema.is_object() || schema["x-computed"] == "deep" {
        return node.clone();
    }
    if let Some(problem) = misfit(node, owner, schema) {
        diagnostics.push(problem.at(node.span));
        return node.with(Value::Invalid);
    }
    if is_of_every_copy(node) && takes_every_copy(schema) {
        // Taken for a map, it may have had its text marked as a key.
        let as_text = node.map_children(|_, text| text.with(Node::from(text.text()).value));
        return node.with(Value::Computed(as_text.all_pairs().into()));
    }
    node.map_children(|pair, value| {
        let schema = child(schema, pair.map(|pair| &*pair.key), root);
        walk(value, pair, schema, root, diagnostics)
    })
}

fn misfit(node: &Node, owner: Option<&Pair>, schema: &Json) -> Option<Diagnostic> {
    let is_computed = matches!(node.value, Value::Computed(_));
    let subject = owner.map_or("this list".to_owned(), |pair| format!("`{}`", pair.key));
    let names_entries = |schema: &Json| schema.get("x-refers").is_some();
    let (message, help) = if is_computed && node.has("json") && !allows(schema, "string") {
        (
            format!("{subject} takes a number, and `{{json}}` gives text"),
            "write the number itself",
        )
    } else if !is_of_every_copy(node) {
        return None;
    } else if takes_every_copy(schema) || (is_computed && owner.is_none()) {
        if Reference::parse(node.text_of("ref")?)?.path.len() > 1 {
            return None;
        }
        (
            format!("{subject} takes values, and `*` alone lists whole resources"),
            "add an attribute, as in `*.id`",
        )
    } else if is_computed {
        (
            format!("{subject} takes one value, and `*` gives a list"),
            ONE_COPY_HELP,
        )
    } else if names_entries(schema) || names_entries(&schema["items"]) {
        (
            format!("{subject} takes keys, and no `{{ref}}`"),
            "name each copy that is meant, as `KEY.COPY`",
        )
    } else if allows(schema, "array") && !allows(schema, "object") {
        (
            format!("{subject} must be known before the apply, so it takes no `{{ref}}`"),
            "write its items out",
        )
    } else {
        return None;
    };
    Some(error(Code::InvalidValue, message).help(help))
}

//! A stack's backend, and the variables and outputs that it declares itself.

use super::{Draft, raw, value};
use crate::diagnostic::{Diagnostic, Diagnostics, error};
use crate::hcl::{self, Block};
use crate::yaml::{Node, Type, Value};

/// Names that mean something else in a module call.
const RESERVED: [&str; 9] =
    ["source", "version", "providers", "provider", "count", "for_each", "lifecycle", "depends_on", "locals"];

pub(super) fn render(draft: &mut Draft, diagnostics: &mut Diagnostics) {
    let stack = draft.stack;
    draft.backend = stack.backend.as_ref().map(|backend| {
        let mut block = Block::new("backend", &[&backend.name]);
        // The one nested block that a backend has.
        let (blocks, arguments): (Vec<_>, Vec<_>) =
            backend.args.pairs().cloned().partition(|pair| &*pair.key == "workspaces");
        for odd in arguments.iter().filter(|pair| !hcl::is_identifier(&pair.key)) {
            diagnostics.push(
                error("invalid-name", "this key must be the name of a Terraform argument").at(odd.span),
            );
        }
        raw::set_arguments(&mut block, &arguments);
        raw::set_blocks(&mut block, &blocks, diagnostics);
        block
    });
    for pair in &stack.variables {
        if RESERVED.contains(&&*pair.key) {
            diagnostics.push(
                error("reserved-name", format!("no variable can be called `{}`", pair.key))
                    .at(pair.span)
                    .help("rename it"),
            );
        }
        let kind = match pair.value.text_of("type").unwrap_or("string") {
            bare @ ("list" | "map" | "set") => format!("{bare}(any)"),
            written => hcl::expression(written).and_then(type_expression).unwrap_or_else(|cause| {
                diagnostics.push(
                    error("invalid-hcl", format!("this is not a type: {cause}"))
                        .at(pair.value.span_of("type")),
                );
                "any".to_owned()
            }),
        };
        let block = with_settings(Block::new("variable", &[&pair.key]), &pair.value, &["description"])
            .with("type", kind);
        draft.variables.insert(
            pair.key.to_string(),
            with_settings(block, &pair.value, &["default", "sensitive", "ephemeral"]),
        );
    }
    let outputs = stack.outputs.iter().map(|pair| {
        with_settings(Block::new("output", &[&pair.key]), &pair.value, &["description", "value", "sensitive"])
    });
    draft.outputs = outputs.collect();
    for pair in stack.outputs.iter().filter(|pair| pair.value.flag("sensitive") != Some(true)) {
        let is_secret = |name: &str| {
            draft.variables.get(name).is_some_and(|variable| variable.get("sensitive") == Some("true"))
        };
        // A function such as `nonsensitive` may lift the mark.
        let mut shows_secret = |node: &Node| matches!(&node.value, Value::Scalar(code, Type::Code) if !code.contains('(') && hcl::variables(code).into_iter().any(is_secret));
        if let Some(node) = pair.value.find(&mut shows_secret) {
            diagnostics.push(unmarked_secret().at(node.span));
        }
    }
}

pub(super) fn unmarked_secret() -> Diagnostic {
    error("sensitive-output", "this output holds a secret, so the engine would refuse to plan it")
        .help("add `sensitive: true`")
}

/// Catches a misspelt or quoted type. What is inside its brackets is left to the engine.
fn type_expression(code: String) -> Result<String, String> {
    let is_type = match code.split_once('(') {
        Some((outer, _)) => matches!(outer, "list" | "map" | "set" | "object" | "tuple"),
        None => matches!(code.as_str(), "string" | "number" | "bool" | "any"),
    };
    is_type
        .then_some(code)
        .ok_or_else(|| "write one such as `string`, `number`, `bool` or `list(string)`".to_owned())
}

fn with_settings(block: Block, settings: &Node, keys: &[&str]) -> Block {
    let given = keys.iter().filter_map(|key| settings.pair(key));
    given.fold(block, |block, pair| block.with(&pair.key, value::code(&pair.value)))
}

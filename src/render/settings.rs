//! A stack's backend, and the variables and outputs that it declares itself.

use super::{Draft, raw, value};
use crate::diagnostic::{Diagnostics, error};
use crate::hcl::{self, Block};
use crate::yaml::Node;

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
            written => hcl::expression(written).unwrap_or_else(|cause| {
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
}

fn with_settings(block: Block, settings: &Node, keys: &[&str]) -> Block {
    let given = keys.iter().filter_map(|key| settings.pair(key));
    given.fold(block, |block, pair| block.with(&pair.key, value::code(&pair.value)))
}

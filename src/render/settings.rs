//! A stack's backend, and the variables and outputs that it declares itself.

use super::{Draft, raw, value};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, error};
use crate::hcl::{self, Block};
use crate::yaml::{Node, Type, Value};

pub(super) fn render(draft: &mut Draft, diagnostics: &mut Diagnostics) {
    let stack = draft.stack;
    draft.backend = stack.backend.as_ref().map(|backend| {
        let mut block = Block::new("backend", &[&backend.name]);
        let (blocks, arguments): (Vec<_>, Vec<_>) = backend
            .args
            .pairs()
            .cloned()
            .partition(|pair| backend.is_block(&pair.key));
        for odd in arguments
            .iter()
            .filter(|pair| !hcl::is_identifier(&pair.key))
        {
            diagnostics.push(
                error(
                    Code::InvalidName,
                    "this key must be the name of a Terraform argument",
                )
                .at(odd.span),
            );
        }
        raw::set_arguments(&mut block, &arguments);
        raw::set_blocks(&mut block, &blocks, diagnostics);
        block
    });
    for pair in &stack.variables {
        if hcl::is_reserved(&pair.key) {
            diagnostics.push(
                error(
                    Code::ReservedName,
                    format!("no variable can be called `{}`", pair.key),
                )
                .at(pair.span)
                .help("rename it"),
            );
        }
        let kind = match pair.value.text_of("type").unwrap_or("string") {
            bare @ ("list" | "map" | "set") => format!("{bare}(any)"),
            written => hcl::expression(written)
                .and_then(type_expression)
                .unwrap_or_else(|cause| {
                    diagnostics.push(
                        error(Code::InvalidHcl, format!("this is not a type: {cause}"))
                            .at(pair.value.span_of("type")),
                    );
                    "any".to_owned()
                }),
        };
        let block = with_settings(
            Block::new("variable", &[&pair.key]),
            &pair.value,
            &["description"],
        )
        .with("type", kind);
        draft.variables.insert(
            pair.key.to_string(),
            with_settings(block, &pair.value, &["default", "sensitive", "ephemeral"]),
        );
    }
    let outputs = stack.outputs.iter().map(|pair| {
        with_settings(
            Block::new("output", &[&pair.key]),
            &pair.value,
            &["description", "value", "sensitive"],
        )
    });
    draft.outputs = outputs.collect();
    for pair in &stack.outputs {
        check_output(draft, &pair.value, diagnostics);
    }
}

fn check_output(draft: &Draft, output: &Node, diagnostics: &mut Diagnostics) {
    let reads = |mark: &str| {
        let is_marked = |name: &str| {
            draft
                .variables
                .get(name)
                .is_some_and(|variable| variable.get(mark) == Some("true"))
        };
        // A function such as `nonsensitive` may lift the mark.
        output.find(&mut |node| match &node.value {
            Value::Scalar(code, Type::Code) => {
                !code.contains('(') && hcl::variables(code).into_iter().any(is_marked)
            }
            _ => false,
        })
    };
    if let Some(node) = reads("ephemeral") {
        let problem = error(
            Code::SensitiveOutput,
            "no output can hold an ephemeral variable",
        )
        .at(node.span);
        diagnostics.push(problem.help("remove the output, or the variable's `ephemeral`"));
    } else if let Some(node) = reads("sensitive").filter(|_| output.flag("sensitive") != Some(true))
    {
        diagnostics.push(unmarked_secret().at(node.span));
    }
}

pub(super) fn unmarked_secret() -> Diagnostic {
    error(
        Code::SensitiveOutput,
        "this output holds a secret, so the engine would refuse to plan it",
    )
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
    given.fold(block, |block, pair| {
        block.with(&pair.key, value::code(&pair.value))
    })
}

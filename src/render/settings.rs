//! A stack's backend, and the variables and outputs that it declares itself.

use super::draft::Draft;
use super::{raw, value};
use crate::diagnostic::{Code, Diagnostics, error};
use crate::hcl::{self, Block};
use crate::model::{Backend, Stack, json};
use crate::source::Span;
use crate::yaml::{Node, Pair, Type, Value};

pub(super) fn render(draft: &mut Draft, diagnostics: &mut Diagnostics) {
    let stack = draft.stack;
    if let Some(backend) = &stack.backend {
        draft.backend = Some(backend_block(backend, diagnostics));
    }
    warn_of_json(stack, diagnostics);
    for pair in &stack.variables {
        let block = variable_block(pair, diagnostics);
        draft.variables.insert(pair.key.to_string(), block);
    }
    for pair in &stack.outputs {
        check_output(draft, &pair.value, diagnostics);
        let mut block = Block::new("output", &[&pair.key]);
        copy_settings(
            &mut block,
            &pair.value,
            &["description", "value", "sensitive"],
        );
        if reads_marked(draft, &pair.value, "sensitive").is_some() {
            mark_sensitive(&mut block, &pair.value, diagnostics);
        }
        draft.outputs.push(block);
    }
}

/// No shape says what an output or a provider takes.
fn warn_of_json(stack: &Stack, diagnostics: &mut Diagnostics) {
    let mut arguments: Vec<&Pair> = Vec::new();
    for output in &stack.outputs {
        arguments.extend(output.value.pair("value"));
    }
    for provider in &stack.providers {
        arguments.extend(provider.value.pairs_of("args"));
        for blocks in provider.value.pairs_of("blocks") {
            arguments.extend(blocks.value.one_or_many().iter().flat_map(Node::pairs));
        }
    }
    for provider in stack.provider_args.values().flat_map(Node::pairs) {
        arguments.extend(provider.value.pairs());
    }
    for argument in arguments {
        json::warn_of_maps(&argument.value, diagnostics);
    }
}

fn backend_block(backend: &Backend, diagnostics: &mut Diagnostics) -> Block {
    let settings = backend.args.pairs().cloned();
    let (blocks, arguments): (Vec<_>, Vec<_>) =
        settings.partition(|pair| backend.is_block(&pair.key));
    for pair in &arguments {
        if !hcl::is_identifier(&pair.key) {
            let message = "this key must be the name of a Terraform argument";
            diagnostics.push(error(Code::InvalidName, message).at(pair.span));
        }
    }
    let mut block = Block::new("backend", &[&backend.name]);
    raw::set_arguments(&mut block, &arguments);
    raw::set_blocks(&mut block, &blocks, diagnostics);
    block
}

fn variable_block(variable: &Pair, diagnostics: &mut Diagnostics) -> Block {
    let Pair {
        key,
        span,
        value: settings,
    } = variable;
    if hcl::is_reserved(key) {
        let problem = error(
            Code::ReservedName,
            format!("no variable can be called `{key}`"),
        );
        diagnostics.push(problem.at(*span).help("rename it"));
    }
    let written_type = settings.text_of("type").unwrap_or("string");
    let type_code = type_expression(written_type).unwrap_or_else(|cause| {
        let problem = error(Code::InvalidHcl, format!("this is not a type: {cause}"));
        diagnostics.push(problem.at(settings.span_of("type")));
        "any".to_owned()
    });
    let mut block = Block::new("variable", &[key]);
    copy_settings(&mut block, settings, &["description"]);
    block.set("type", type_code);
    copy_settings(&mut block, settings, &["default", "sensitive", "ephemeral"]);
    block
}

/// Catches a misspelt or quoted type. What is inside its brackets is left to the engine.
fn type_expression(written: &str) -> Result<String, String> {
    // `fmt` would add the `(any)`.
    if matches!(written, "list" | "map" | "set") {
        return Ok(format!("{written}(any)"));
    }
    let code = hcl::expression(written)?;
    let is_type = match code.split_once('(') {
        Some((outer, _)) => matches!(outer, "list" | "map" | "set" | "object" | "tuple"),
        None => matches!(code.as_str(), "string" | "number" | "bool" | "any"),
    };
    if !is_type {
        return Err("write one such as `string`, `number`, `bool` or `list(string)`".to_owned());
    }
    Ok(code)
}

fn check_output(draft: &Draft, output: &Node, diagnostics: &mut Diagnostics) {
    if let Some(span) = reads_marked(draft, output, "ephemeral") {
        let problem = error(
            Code::SensitiveOutput,
            "no output can hold an ephemeral variable",
        )
        .at(span)
        .help("remove the output, or the variable's `ephemeral`");
        diagnostics.push(problem);
    }
}

/// Where an output reads a variable that is `sensitive`, or `ephemeral`.
fn reads_marked(draft: &Draft, output: &Node, mark: &str) -> Option<Span> {
    let found = output.find(&mut |node| match &node.value {
        Value::Scalar(code, Type::Code) if !may_lift_marks(code) => hcl::variables(code)
            .into_iter()
            .filter_map(|name| draft.variables.get(name))
            .any(|variable| variable.get(mark) == Some("true")),
        _ => false,
    });
    found.map(|node| node.span)
}

/// Any function may, but for that of a `{json}`, whose texts may hold brackets too.
fn may_lift_marks(code: &str) -> bool {
    const LIFTERS: [&str; 3] = ["nonsensitive(", "issensitive(", "ephemeralasnull("];
    if code.contains("jsonencode(") {
        LIFTERS.iter().any(|call| code.contains(call))
    } else {
        code.contains('(')
    }
}

/// For an output that holds a secret. The engine refuses to plan one that is not marked.
pub(super) fn mark_sensitive(block: &mut Block, output: &Node, diagnostics: &mut Diagnostics) {
    if output.flag("sensitive") == Some(false) {
        let message = "this output holds a secret, so the engine would refuse to plan it";
        let problem = error(Code::SensitiveOutput, message).at(output.span_of("sensitive"));
        diagnostics.push(problem.help("take out `sensitive: false`"));
    }
    block.set("sensitive", "true");
}

fn copy_settings(block: &mut Block, settings: &Node, keys: &[&str]) {
    for key in keys {
        if let Some(setting) = settings.get(key) {
            block.set(key, value::code(setting));
        }
    }
}

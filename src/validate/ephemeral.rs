//! An ephemeral variable may not reach the state, so only a write-only argument can take one.

use super::checked::Checked;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, error};
use crate::hcl::{self, Block};
use crate::render::{Draft, Role};
use crate::yaml::{Node, Type, Value};

pub(super) fn check(draft: &Draft, diagnostics: &mut Diagnostics) {
    let mut ephemeral: Vec<&str> = Vec::new();
    for pair in &draft.stack.variables {
        if pair.value.flag("ephemeral") == Some(true) {
            ephemeral.push(&pair.key);
        }
    }
    if ephemeral.is_empty() {
        return;
    }
    for part in &draft.parts {
        // A module says by itself which of its variables are ephemeral.
        if part.role != Role::Output && !part.is_module_call() {
            let checked = Checked::new(draft, part);
            check_block(&checked, &part.block, "", &ephemeral, diagnostics);
        }
    }
}

fn check_block(
    checked: &Checked,
    block: &Block,
    prefix: &str,
    ephemeral: &[&str],
    diagnostics: &mut Diagnostics,
) {
    for (name, code) in block.arguments() {
        let path = format!("{prefix}{name}");
        if path == "depends_on" || may_lift_the_mark(code) || is_write_only(checked, &path) {
            continue;
        }
        for variable in hcl::variables(code) {
            if ephemeral.contains(&variable) {
                diagnostics.push(stored(checked, &path, variable));
            }
        }
    }
    for nested in block.blocks() {
        let is_stored = !matches!(&*nested.kind, "lifecycle" | "provisioner" | "connection");
        if is_stored {
            let prefix = format!("{prefix}{}.", nested.kind);
            check_block(checked, nested, &prefix, ephemeral, diagnostics);
        }
    }
}

fn may_lift_the_mark(code: &str) -> bool {
    code.contains("ephemeralasnull(") || code.contains("issensitive(")
}

fn is_write_only(checked: &Checked, path: &str) -> bool {
    match checked.shape().and_then(|shape| shape.field(path)) {
        Some(field) => field.holds_write_only(),
        // The providers' own convention.
        None => path.ends_with("_wo"),
    }
}

fn stored(checked: &Checked, path: &str, variable: &str) -> Diagnostic {
    let message =
        format!("`{path}` is kept in the state, so it cannot take the ephemeral `{variable}`");
    let written = checked.item.fields.find(&mut |node| reads(node, variable));
    let mut problem = error(Code::EphemeralValue, message)
        .at(written.map_or(checked.item.span, |node| node.span))
        .help("make the variable `sensitive` instead, or use a write-only argument");
    if checked.shape().is_none() {
        problem = problem.note(
            "if it is write-only, list the provider's `tofu providers schema -json` under `provider_schemas`",
        );
    }
    problem.unless_held(checked.part.held().arguments([path]))
}

fn reads(node: &Node, variable: &str) -> bool {
    matches!(&node.value, Value::Scalar(code, Type::Code) if hcl::variables(code).contains(&variable))
}

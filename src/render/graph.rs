//! What refers to what: variables that modules need, references to nothing, and cycles.

use super::draft::{Draft, Referent, Role};
use super::files::UNUSED;
use super::wires::link_span;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, error};
use crate::model::Stack;
use crate::source::Span;
use crate::yaml::{Node, Type, Value};
use crate::{graph, hcl};

/// How many steps of a cycle an error shows.
const SHOWN: usize = 10;

pub(super) fn check(draft: &mut Draft, diagnostics: &mut Diagnostics) {
    let mut edges = Vec::with_capacity(draft.parts.len());
    for index in 0..draft.parts.len() {
        let uses = uses(draft, index, diagnostics);
        let place = draft.item_of(&draft.parts[index]).place;
        draft.modules[place].variables.extend(uses.variables);
        edges.push(uses.parts);
    }
    let stack = draft.stack;
    let declared = stack.providers.iter().chain(&stack.outputs);
    for setting in stack
        .provider_args
        .values()
        .chain(declared.map(|pair| &pair.value))
    {
        check_variables(draft, setting, diagnostics);
    }
    mark_unused_lookups(draft, &edges);
    if let Some(cycle) = graph::find_cycle(&edges) {
        diagnostics.push(cycle_error(draft, &cycle));
    }
}

/// What one part refers to.
#[derive(Default)]
struct Uses {
    parts: Vec<usize>,
    /// The root's.
    variables: Vec<String>,
}

fn uses(draft: &Draft, index: usize, diagnostics: &mut Diagnostics) -> Uses {
    let part = &draft.parts[index];
    let item = draft.item_of(part);
    let mut uses = Uses::default();
    part.block.each_code(&mut |code| {
        for traversal in hcl::traversals(code) {
            match draft.referent(item.place, traversal.text) {
                Referent::Part(used, _) => uses.parts.push(used),
                Referent::Wire(place, code) => uses.parts.extend(exported_part(draft, place, code)),
                Referent::Variable(name) if draft.variables.contains_key(name) => {
                    uses.variables.push(name.to_owned())
                }
                Referent::Variable(name) => {
                    let span = code_span(&item.fields, traversal.text).unwrap_or(item.span);
                    diagnostics.push(unknown_variable(draft.stack, name, span));
                }
                Referent::Remote(_) | Referent::Other => {}
            }
        }
    });
    uses
}

/// The part that an export of the module at `place` reads.
fn exported_part(draft: &Draft, place: usize, code: &str) -> Option<usize> {
    let unindexed = code.split('[').next()?;
    match draft.referent(place, unindexed) {
        Referent::Part(part, _) => Some(part),
        _ => None,
    }
}

/// For a value that stands in the root.
fn check_variables(draft: &Draft, setting: &Node, diagnostics: &mut Diagnostics) {
    setting.find(&mut |node| {
        if let Value::Scalar(code, Type::Code) = &node.value {
            for name in hcl::variables(code) {
                if !draft.variables.contains_key(name) {
                    diagnostics.push(unknown_variable(draft.stack, name, node.span));
                }
            }
        }
        false
    });
}

fn unknown_variable(stack: &Stack, name: &str, span: Span) -> Diagnostic {
    error(
        Code::UnknownReference,
        format!("the stack has no variable `{name}`"),
    )
    .at(span)
    .suggest(name, stack.variables.iter().map(|pair| &*pair.key))
    .help("declare it under the stack's `variables`")
}

/// An `existing` entry that nothing uses still checks that the object is there.
fn mark_unused_lookups(draft: &mut Draft, edges: &[Vec<usize>]) {
    let mut is_used = vec![false; draft.parts.len()];
    for &used in edges.iter().flatten() {
        is_used[used] = true;
    }
    for (place, module) in draft.modules.iter().enumerate() {
        for code in module.exports.values() {
            if let Some(used) = exported_part(draft, place, code) {
                is_used[used] = true;
            }
        }
    }
    for (part, is_used) in draft.parts.iter_mut().zip(is_used) {
        if part.role == Role::Lookup && !is_used {
            part.block.explain(UNUSED);
        }
    }
}

/// Where the user wrote code that holds this text.
fn code_span(fields: &Node, text: &str) -> Option<Span> {
    let found = fields.find(&mut |node| match &node.value {
        Value::Scalar(code, Type::Code) => code.contains(text),
        _ => false,
    });
    found.map(|node| node.span)
}

fn cycle_error(draft: &Draft, cycle: &[usize]) -> Diagnostic {
    let message = "these entries wait for each other, so none can be created";
    let mut problem = error(Code::ReferenceCycle, message);
    for (step, &index) in cycle.iter().enumerate().take(SHOWN) {
        let from = &draft.parts[index];
        let to = &draft.parts[cycle[(step + 1) % cycle.len()]];
        let item = draft.item_of(from);
        let written =
            link_span(&item.fields, to.item, None).or_else(|| code_span(&item.fields, &to.address));
        // A step between two parts of one item comes from its template, and has no line.
        if written.is_some() || from.item != to.item {
            let label = format!(
                "`{}` waits for `{}`",
                item.entry(),
                draft.item_of(to).entry()
            );
            problem = problem.label(written.unwrap_or(item.span), label);
        }
    }
    problem
        .at(draft.item_of(&draft.parts[cycle[0]]).span)
        .help("replace one of the references by a plain value")
}

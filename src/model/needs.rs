//! A stack's `needs`: the stacks whose entries it may use, and that are applied before it.

use std::collections::HashMap;

use smol_str::SmolStr;

use super::stack::{Need, Stack};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, error};
use crate::names::snake_case;
use crate::{graph, limits};

/// How many steps of a circle an error shows.
const SHOWN: usize = 10;

/// Gives each stack its needs and its layer. One that has no layer is left with no needs.
pub(super) fn resolve(stacks: &mut [Stack], diagnostics: &mut Diagnostics) {
    let indices: HashMap<SmolStr, usize> = (0..stacks.len())
        .map(|index| (stacks[index].key.clone(), index))
        .collect();
    for index in 0..stacks.len() {
        stacks[index].needs = declared(&stacks[index], stacks, &indices, diagnostics);
    }
    let edges: Vec<Vec<usize>> = stacks
        .iter()
        .map(|stack| stack.needs.iter().map(|need| need.stack).collect())
        .collect();
    if let Some(circle) = graph::find_cycle(&edges) {
        diagnostics.push(circle_error(stacks, &circle));
    }
    for (stack, layer) in stacks.iter_mut().zip(graph::levels(&edges)) {
        if layer == Some(limits::LAYERS) {
            let message = format!("stacks can stand at most {} deep", limits::LAYERS);
            diagnostics.push(error(Code::OverLimit, message).at(stack.node.span_of("needs")));
        }
        match layer {
            Some(layer) if layer < limits::LAYERS => stack.layer = layer,
            _ => stack.needs.clear(),
        }
    }
    for (index, needed) in edges.iter().enumerate() {
        let key = stacks[index].key.clone();
        for &other in needed {
            stacks[other].needed_by.push(key.clone());
        }
    }
}

fn declared(
    stack: &Stack,
    stacks: &[Stack],
    indices: &HashMap<SmolStr, usize>,
    diagnostics: &mut Diagnostics,
) -> Vec<Need> {
    let mut needs: Vec<Need> = Vec::new();
    let mut by_label = HashMap::new();
    for name in stack.written_needs() {
        let Some(key) = name.text() else { continue };
        let Some(&index) = indices.get(key) else {
            diagnostics.push(unknown_stack(key, stacks).at(name.span));
            continue;
        };
        let need = Need {
            stack: index,
            key: stacks[index].key.clone(),
            span: name.span,
        };
        let label = snake_case(key);
        let first = *by_label.entry(label.clone()).or_insert(needs.len());
        match needs.get(first) {
            Some(other) => diagnostics.push(clash(&need, other, &label)),
            None => needs.push(need),
        }
    }
    needs
}

pub(super) fn unknown_stack(key: &str, stacks: &[Stack]) -> Diagnostic {
    let problem = error(Code::UnknownReference, format!("there is no stack `{key}`"));
    let mut all = stacks.iter();
    match all.find(|stack| stack.node.text_of("renamed_from") == Some(key)) {
        Some(renamed) => problem.help(format!("it is now called `{}`", renamed.key)),
        None => problem.suggest(key, stacks.iter().map(|stack| &*stack.key)),
    }
}

fn clash(need: &Need, other: &Need, label: &str) -> Diagnostic {
    let message = format!(
        "stacks `{}` and `{}` would both be read as `{label}`",
        other.key, need.key
    );
    error(Code::NameClash, message)
        .at(need.span)
        .label(other.span, "the other one")
        .help("rename one of them")
}

fn circle_error(stacks: &[Stack], circle: &[usize]) -> Diagnostic {
    let message = match circle {
        [only] => format!("stack `{}` needs itself", stacks[*only].key),
        _ => "these stacks need each other, so none can be applied first".to_owned(),
    };
    let mut problem = error(Code::ReferenceCycle, message);
    for (step, &index) in circle.iter().enumerate().take(SHOWN) {
        let (stack, next) = (&stacks[index], circle[(step + 1) % circle.len()]);
        if let Some(need) = stack.needs.iter().find(|need| need.stack == next) {
            problem = problem.label(need.span, format!("`{}` needs `{}`", stack.key, need.key));
        }
    }
    problem.help("take one out; what both use can go into a stack that both need")
}

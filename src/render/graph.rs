//! What refers to what: variables that modules need, references to nothing, and cycles.

use super::wires::link_span;
use super::{Draft, Referent, Role, UNUSED};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, error};
use crate::source::Span;
use crate::yaml::{Node, Type, Value};
use crate::{hcl, providers};

pub(super) fn check(draft: &mut Draft, diagnostics: &mut Diagnostics) {
    let stack = draft.stack;
    let unknown = |name: &str, span: Span| -> Diagnostic {
        let problem = error(
            Code::UnknownReference,
            format!("the stack has no variable `{name}`"),
        )
        .at(span);
        problem
            .suggest(name, stack.variables.iter().map(|pair| &*pair.key))
            .help("declare it under the stack's `variables`")
    };
    let mut edges: Vec<Vec<usize>> = vec![Vec::new(); draft.parts.len()];
    let mut variables: Vec<(usize, String)> = Vec::new();
    for (part, edges) in draft.parts.iter().zip(&mut edges) {
        let item = draft.item_of(part);
        part.block.each_code(&mut |code| {
            for traversal in hcl::traversals(code) {
                match draft.referent(item.place, traversal.text) {
                    Referent::Part(target, _) => edges.push(target),
                    Referent::Wire(place, code) => {
                        if let Referent::Part(target, _) =
                            draft.referent(place, code.split('[').next().unwrap_or(code))
                        {
                            edges.push(target);
                        }
                    }
                    Referent::Variable(name) if draft.variables.contains_key(name) => {
                        variables.push((item.place, name.to_owned()))
                    }
                    Referent::Variable(name) => diagnostics.push(unknown(
                        name,
                        code_span(&item.fields, traversal.text).unwrap_or(item.span),
                    )),
                    Referent::Other => {}
                }
            }
        });
    }
    for (place, name) in variables {
        draft.modules[place].variables.insert(name);
    }
    let settings = stack.provider_args.values().chain(
        stack
            .providers
            .iter()
            .chain(&stack.outputs)
            .map(|pair| &pair.value),
    );
    for node in settings {
        node.find(&mut |node| {
            if let Value::Scalar(code, Type::Code) = &node.value {
                let names = hcl::variables(code)
                    .into_iter()
                    .filter(|name| !draft.variables.contains_key(*name));
                names.for_each(|name| diagnostics.push(unknown(name, node.span)));
            }
            false
        });
    }
    mark_unused_lookups(draft, &edges);
    if let Some(cycle) = find_cycle(&edges) {
        diagnostics.push(cycle_error(draft, &cycle));
    }
}

/// An `existing` entry that nothing uses still checks that the object is there.
fn mark_unused_lookups(draft: &mut Draft, edges: &[Vec<usize>]) {
    let mut is_used = vec![false; draft.parts.len()];
    edges
        .iter()
        .flatten()
        .for_each(|&target| is_used[target] = true);
    for (part, _) in draft
        .parts
        .iter_mut()
        .zip(is_used)
        .filter(|(part, is_used)| part.role == Role::Lookup && !is_used)
    {
        let exports = &draft.modules[draft.stack.items[part.item].place].exports;
        if !exports
            .values()
            .any(|code| providers::is_within(code, &part.address))
        {
            part.block = std::mem::take(&mut part.block).explained(UNUSED);
        }
    }
}

fn code_span(fields: &Node, text: &str) -> Option<Span> {
    fields
        .find(&mut |node| matches!(&node.value, Value::Scalar(code, Type::Code) if code.contains(text)))
        .map(|node| node.span)
}

/// Peels off whatever leads nowhere; from anything left, following edges must come round.
fn find_cycle(edges: &[Vec<usize>]) -> Option<Vec<usize>> {
    let mut users: Vec<Vec<usize>> = vec![Vec::new(); edges.len()];
    for (from, targets) in edges.iter().enumerate() {
        targets.iter().for_each(|&target| users[target].push(from));
    }
    let mut waiting: Vec<usize> = edges.iter().map(Vec::len).collect();
    let mut free: Vec<usize> = (0..edges.len())
        .filter(|&node| waiting[node] == 0)
        .collect();
    while let Some(node) = free.pop() {
        for &user in &users[node] {
            waiting[user] -= 1;
            free.extend((waiting[user] == 0).then_some(user));
        }
    }
    let mut node = waiting.iter().position(|&count| count > 0)?;
    let (mut path, mut position) = (Vec::new(), vec![None; edges.len()]);
    while position[node].is_none() {
        position[node] = Some(path.len());
        path.push(node);
        node = *edges[node].iter().find(|&&next| waiting[next] > 0)?;
    }
    Some(path.split_off(position[node]?))
}

fn cycle_error(draft: &Draft, cycle: &[usize]) -> Diagnostic {
    let mut problem = error(
        Code::ReferenceCycle,
        "these entries wait for each other, so none can be created",
    );
    for (at, &from) in cycle.iter().enumerate().take(10) {
        let (from, to) = (
            &draft.parts[from],
            &draft.parts[cycle[(at + 1) % cycle.len()]],
        );
        let (item, target) = (draft.item_of(from), draft.item_of(to));
        let span =
            link_span(&item.fields, to.item, None).or_else(|| code_span(&item.fields, &to.address));
        if let Some(span) = span.or((from.item != to.item).then_some(item.span)) {
            problem = problem.label(
                span,
                format!("`{}` waits for `{}`", item.entry(), target.entry()),
            );
        }
    }
    problem
        .at(draft.item_of(&draft.parts[cycle[0]]).span)
        .help("replace one of the references by a plain value")
}

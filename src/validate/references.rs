//! The attributes that a `{ref}` or an `ignore_changes` names.

use std::collections::HashSet;

use super::checked::Checked;
use super::paths;
use crate::diagnostic::{Diagnostic, Diagnostics, Held};
use crate::hcl;
use crate::model::split_link;
use crate::providers::Shape;
use crate::render::{self, Draft, Reached, Role};
use crate::source::Span;
use crate::yaml::{Node, Type, Value};

/// The links that were wrong, by position, item and path. Many copies may hold the same ones.
type Reported = HashSet<(Span, usize, String)>;

/// Every `{ref}` of the stack's entries and outputs.
pub(super) fn check(draft: &Draft, diagnostics: &mut Diagnostics) {
    let stack = draft.stack;
    let items = stack.items.iter().filter(|item| !item.is_broken);
    let outputs = stack.outputs.iter().map(|pair| &pair.value);
    let mut reported = Reported::new();
    for written in items.map(|item| &item.fields).chain(outputs) {
        written.find(&mut |node| {
            check_links(draft, node, &mut reported, diagnostics);
            false
        });
    }
}

fn check_links(draft: &Draft, node: &Node, reported: &mut Reported, diagnostics: &mut Diagnostics) {
    let Value::Scalar(code, Type::Code) = &node.value else {
        return;
    };
    let mut rest: &str = code;
    while let Some(link) = split_link(rest) {
        let key = (node.span, link.item, link.path);
        if !reported.contains(&key)
            && let Some(problem) = check_link(draft, link.item, &key.2)
        {
            diagnostics.push(problem.at(node.span));
            reported.insert(key);
        }
        rest = link.after;
    }
}

fn check_link(draft: &Draft, item: usize, path: &str) -> Option<Diagnostic> {
    if let Some(borrowed) = draft.stack.borrowed_by(item) {
        let mut lenders = draft.stack.needs.iter().zip(&draft.needed);
        let (_, lender) = lenders.find(|(need, _)| need.stack == borrowed.stack)?;
        return check_link(lender, borrowed.index, path);
    }
    // `render` has reported a link that leads to no part.
    let Reached { part, attributes } = render::follow(draft, item, path).ok()?;
    let part = &draft.parts[part];
    if attributes.is_empty() || part.is_module_call() {
        return None;
    }
    let checked = Checked::new(draft, part);
    let problem = paths::check(&checked, checked.shape()?, attributes)?;
    Some(problem.unless_held(Held::Code(render::traversal(part, attributes))))
}

pub(super) fn check_ignored(checked: &Checked, shape: &Shape, diagnostics: &mut Diagnostics) {
    let part = checked.part;
    if part.role != Role::Managed {
        return;
    }
    for path in part.ignore_changes.iter().filter(|path| *path != "all") {
        if let Some(problem) = paths::check(checked, shape, path)
            && let Some(span) = part.raw.iter().find_map(|raw| where_ignored(raw, path))
        {
            diagnostics.push(problem.at(span).unless_held(Held::Ignored {
                address: part.address.clone(),
                path: path.clone(),
            }));
        }
    }
}

/// `None` for a path that only a template ignores.
fn where_ignored(raw: &Node, path: &str) -> Option<Span> {
    let lifecycle = raw.get("blocks").and_then(|blocks| blocks.get("lifecycle"));
    let mut lists = raw.get("ignore_changes").into_iter().chain(lifecycle);
    let found = lists.find_map(|list| list.find(&mut |node| names(node, path)));
    found.map(|node| node.span)
}

fn names(node: &Node, path: &str) -> bool {
    match &node.value {
        Value::Scalar(code, Type::Code) => hcl::list_items(code).iter().any(|item| item == path),
        _ => node.text() == Some(path),
    }
}

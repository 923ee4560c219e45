//! An item's name in the cloud.

use super::entry::Entry;
use crate::diagnostic::{Code, Diagnostics, error};
use crate::model::place::Place;
use crate::source::Span;
use crate::yaml::Node;

/// `has_own_name` says that `per_copy` names this copy, which then needs nothing added.
pub(super) fn in_cloud(
    entry: &Entry,
    fields: &Node,
    place: &Place,
    copy: Option<&str>,
    has_own_name: bool,
    diagnostics: &mut Diagnostics,
) -> String {
    let looked_up = fields
        .get("existing")
        .filter(|existing| existing.boolean().is_none());
    let written = looked_up.or(fields.get("name"));
    let pattern = written.and_then(Node::text).unwrap_or(&entry.pair.key);
    let span = written.map_or(Span::NONE, |node| node.span);
    let name = filled(pattern, &values(entry, place, copy), span, diagnostics);
    match copy {
        Some(copy) if !has_own_name && looked_up.is_none() && !pattern.contains("{copy}") => {
            format!("{name}-{copy}")
        }
        _ => name,
    }
}

/// Each placeholder that stands for something here, with its value.
fn values<'a>(
    entry: &'a Entry,
    place: &'a Place,
    copy: Option<&'a str>,
) -> Vec<(&'static str, &'a str)> {
    let mut values = vec![
        ("{stack}", &*entry.stack.key),
        ("{account}", &*place.account.key),
    ];
    if let Some(region) = place.region_name() {
        values.push(("{region}", region));
    }
    if let Some(copy) = copy {
        values.push(("{copy}", copy));
    }
    values
}

fn filled(
    pattern: &str,
    values: &[(&str, &str)],
    span: Span,
    diagnostics: &mut Diagnostics,
) -> String {
    let (mut name, mut copied) = (String::with_capacity(2 * pattern.len()), 0);
    for (start, _) in pattern.match_indices(['{']) {
        let mut known = values.iter();
        if let Some((placeholder, value)) = known.find(|it| pattern[start..].starts_with(it.0)) {
            name.extend([&pattern[copied..start], value]);
            copied = start + placeholder.len();
        } else if let Some(placeholder) = placeholder_at(pattern, start) {
            let message = format!("`{placeholder}` stands for nothing here");
            let known = values.iter().map(|(known, _)| *known);
            let problem = error(Code::UnknownPlaceholder, message).at(span);
            diagnostics.push(problem.suggest(placeholder, known));
        }
    }
    name + &pattern[copied..]
}

/// A lower-case word with its braces. `${x}` and `%{x}` are plain text.
fn placeholder_at(pattern: &str, start: usize) -> Option<&str> {
    if pattern[..start].ends_with(['$', '%']) {
        return None;
    }
    let (word, _) = pattern[start + 1..].split_once('}')?;
    let is_word = !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_lowercase());
    is_word.then(|| &pattern[start..start + word.len() + 2])
}

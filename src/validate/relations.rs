//! Arguments of one body that exclude or need each other.

use super::assignments::Assignment;
use crate::diagnostic::{Code, Diagnostic, error, list};
use crate::providers::{Field, Fields};
use crate::source::Span;

/// A relation that does not hold, and the arguments that it is between.
pub(super) struct BrokenRelation {
    pub problem: Diagnostic,
    pub names: Vec<String>,
}

/// `owner` is what a message calls the body, and `span` is where that is.
pub(super) fn check(
    fields: &Fields,
    all: &[Assignment],
    owner: &str,
    span: Span,
) -> Vec<BrokenRelation> {
    let mut broken = Vec::new();
    let set: Vec<(&Assignment, &Field)> = all
        .iter()
        .filter(|given| !given.may_be_null)
        .filter_map(|given| Some((given, fields.get(given.name)?)))
        .collect();
    for (position, &(later, field)) in set.iter().enumerate() {
        for &(earlier, earlier_field) in &set[..position] {
            if excludes(field, earlier.name) || excludes(earlier_field, later.name) {
                broken.extend(conflict(earlier, later));
            }
        }
        for needed in &field.required_with {
            if !has(all, needed) {
                broken.push(unaccompanied(later, needed, span));
            }
        }
    }
    // A group need not list the field that states it.
    for (own, field) in fields.iter().filter(|(own, _)| !has(all, own)) {
        for group in [&field.exactly_one_of, &field.at_least_one_of] {
            if !group.is_empty() && !group.iter().any(|name| has(all, name)) {
                let mut group = group.clone();
                if !group.contains(own) {
                    group.push(own.clone());
                    group.sort();
                }
                let message = format!("{owner} needs one of {}", list(&group));
                let problem = error(Code::MissingArgument, message).at(span);
                broken.push(BrokenRelation {
                    problem: problem.help("add one of them"),
                    names: group,
                });
            }
        }
    }
    broken
}

fn has(all: &[Assignment], name: &str) -> bool {
    all.iter().any(|given| given.name == name)
}

fn excludes(field: &Field, other: &str) -> bool {
    let mut excluded = field.conflicts.iter().chain(&field.exactly_one_of);
    excluded.any(|name| name == other)
}

/// `None` if the user wrote neither.
fn conflict(earlier: &Assignment, later: &Assignment) -> Option<BrokenRelation> {
    let (own, other) = match later.written {
        Some(_) => (later, earlier),
        None => (earlier, later),
    };
    let message = format!("`{}` cannot be set beside `{}`", own.name, other.name);
    let problem = error(Code::ConflictingKeys, message).at(own.span()?);
    let problem = match other.span() {
        Some(span) => problem
            .label(span, "the other one")
            .help("remove one of them"),
        None => problem.help(format!(
            "the entry writes `{0}` by itself; `{0}: null` here takes that out",
            other.name
        )),
    };
    Some(BrokenRelation {
        problem,
        names: vec![own.name.to_owned(), other.name.to_owned()],
    })
}

fn unaccompanied(given: &Assignment, needed: &str, body: Span) -> BrokenRelation {
    let message = format!("`{}` needs `{needed}` beside it", given.name);
    let problem = error(Code::MissingArgument, message).at(given.span().unwrap_or(body));
    BrokenRelation {
        problem: problem.help(format!("add `{needed}`, or remove `{}`", given.name)),
        names: vec![given.name.to_owned(), needed.to_owned()],
    }
}

//! Follows a path such as `network[0].uuid` through a shape, as the engine would.

use super::checked::Checked;
use super::values::noun;
use crate::diagnostic::{Code, Diagnostic, error};
use crate::providers::{Shape, ValueType};

enum PathStep<'a> {
    /// `.name`, or `["name"]`.
    Name(&'a str),
    Index,
    /// `[*]`.
    Each,
}

/// Why the path leads nowhere. The error has no position yet.
pub(super) fn check(checked: &Checked, shape: &Shape, path: &str) -> Option<Diagnostic> {
    let (mut value_type, mut fields) = (&ValueType::Object, &shape.fields);
    // The last attribute that was found.
    let mut reached = "";
    for step in steps(path) {
        match (value_type, step) {
            (ValueType::Any, _) => return None,
            (ValueType::Object, PathStep::Name(name)) => match fields.get(name) {
                Some(field) => {
                    (value_type, fields) = (&field.value_type, &field.fields);
                    reached = name;
                }
                None if shape.partial => return None,
                None => {
                    let owner = match reached {
                        "" => checked.name(),
                        outer => format!("`{outer}` of {}", checked.name()),
                    };
                    let message = format!("{owner} has no attribute `{name}`");
                    let problem = error(Code::UnknownAttribute, message);
                    let names = fields.keys().map(String::as_str);
                    return Some(checked.with_origin(problem.suggest(name, names)));
                }
            },
            (ValueType::Map(item), PathStep::Name(_) | PathStep::Index)
            | (ValueType::List(item), PathStep::Index | PathStep::Each)
            | (ValueType::Set(item), PathStep::Each) => value_type = item,
            // A lone value stands for a list of one.
            (_, PathStep::Each) => {}
            (_, step) => return Some(dead_end(reached, value_type, &step)),
        }
    }
    None
}

fn dead_end(reached: &str, value_type: &ValueType, step: &PathStep) -> Diagnostic {
    let (message, help) = match (value_type, step) {
        (ValueType::List(_), PathStep::Name(name)) => (
            format!("`{reached}` is a list, so it has no attribute `{name}`"),
            format!("write `{reached}[0].{name}`"),
        ),
        (ValueType::Set(_), _) => (
            format!("`{reached}` is a set, so its items have no index or name"),
            "name the whole set; a `{ref}` can take all its items with `[*]`".to_owned(),
        ),
        (ValueType::Object, _) => (
            format!("`{reached}` is not a list"),
            "remove the index".to_owned(),
        ),
        _ => (
            format!("`{reached}` is {}, and holds nothing", noun(value_type)),
            format!("end the path at `{reached}`"),
        ),
    };
    error(Code::UnknownAttribute, message).help(help)
}

fn steps(path: &str) -> Vec<PathStep<'_>> {
    let mut steps = Vec::new();
    // Every second piece is a quoted key, which may hold dots.
    for (position, piece) in path.split('"').enumerate() {
        if position % 2 == 1 {
            steps.push(step(piece));
        } else {
            let words = piece.split(['.', '[', ']']).map(str::trim);
            steps.extend(words.filter(|word| !word.is_empty()).map(step));
        }
    }
    steps
}

fn step(word: &str) -> PathStep<'_> {
    match word {
        "*" => PathStep::Each,
        _ if word.parse::<u64>().is_ok() => PathStep::Index,
        name => PathStep::Name(name),
    }
}

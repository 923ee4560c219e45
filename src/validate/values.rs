//! Whether a value that is written out fits its field. Code fits any: only the engine knows its value.

use crate::diagnostic::{Code, Diagnostic, error};
use crate::providers::{Field, ValueType};
use crate::schema::ONE_COPY_HELP;
use crate::yaml::{Node, Type, Value};

/// `wanted` is the field's type, or that of its items.
pub(super) fn check_type(
    path: &str,
    node: &Node,
    wanted: &ValueType,
    field: &Field,
) -> Option<Diagnostic> {
    let found = match &node.value {
        _ if *wanted == ValueType::Any => return None,
        Value::Scalar(text, kind) if converts(text, *kind, wanted) => return None,
        Value::Scalar(_, Type::Number) => "a number",
        Value::Scalar(_, Type::Bool) => "a boolean",
        Value::Scalar(..) => "text",
        Value::List(_) => "a list",
        Value::Map(_) => "a map",
        Value::Null | Value::Computed(_) | Value::Invalid => return None,
    };
    let what = if *wanted == field.value_type {
        format!("`{path}`")
    } else {
        format!("each value in `{path}`")
    };
    let message = format!("{what} must be {}, not {found}", noun(wanted));
    let problem = error(Code::WrongType, message).at(node.span);
    Some(problem.help(fix(node, wanted, field)))
}

/// The engines convert between text and the other scalars, but not between numbers and booleans.
fn converts(text: &str, kind: Type, wanted: &ValueType) -> bool {
    match (kind, wanted) {
        (Type::Code | Type::Link(_), _) | (_, ValueType::String) => true,
        (Type::Number, ValueType::Number) | (Type::Bool, ValueType::Bool) => true,
        (Type::Text, ValueType::Number) => text.parse::<f64>().is_ok_and(f64::is_finite),
        (Type::Text, ValueType::Bool) => matches!(text, "true" | "false" | "1" | "0"),
        _ => false,
    }
}

fn fix(node: &Node, wanted: &ValueType, field: &Field) -> String {
    match (wanted, &node.value) {
        (ValueType::List(_) | ValueType::Set(_), _) => "put it in brackets: `[...]`".to_owned(),
        (ValueType::Map(_) | ValueType::Object, _) => "write `{KEY: VALUE}`".to_owned(),
        // The items that a `*` lists all stand where it does.
        (_, Value::List(items)) if items.first().is_some_and(|item| item.span == node.span) => {
            ONE_COPY_HELP.to_owned()
        }
        (_, Value::List(_)) => "give one value, with no brackets".to_owned(),
        (ValueType::String, Value::Map(_)) => {
            "give one value; a map is one only as `{ref}`, `{format}`, `{file}`, `{json}` or `{hcl}`"
                .to_owned()
        }
        (_, Value::Map(_)) => {
            "give one value; a map is one only as `{ref}`, `{format}`, `{file}` or `{hcl}`"
                .to_owned()
        }
        (ValueType::Bool, _) => "write `true` or `false`".to_owned(),
        _ => match &field.default {
            Some(default) => format!("write digits alone, such as `{default}`"),
            None => "write digits alone, with no unit".to_owned(),
        },
    }
}

/// Whether a scalar of the right type is one that the provider takes.
pub(super) fn check_range(path: &str, node: &Node, field: &Field) -> Option<Diagnostic> {
    let text = node.text()?;
    if field.whole
        && text
            .parse::<f64>()
            .is_ok_and(|number| number.fract() != 0.0)
    {
        let message = format!("`{path}` must be a whole number");
        return Some(
            error(Code::WrongType, message)
                .at(node.span)
                .help("round it"),
        );
    }
    let mut choices = field.choices.iter();
    if field.choices.is_empty() || choices.any(|choice| is_choice(node, text, choice, field)) {
        return None;
    }
    let problem = error(
        Code::InvalidValue,
        format!("`{path}` cannot have this value"),
    );
    let choices = field.choices.iter().map(String::as_str);
    Some(problem.at(node.span).suggest(text, choices))
}

fn is_choice(node: &Node, text: &str, choice: &str, field: &Field) -> bool {
    if field.value_type == ValueType::Number {
        text.parse::<f64>().ok() == choice.parse().ok()
    } else if field.any_case || node.boolean().is_some() {
        text.eq_ignore_ascii_case(choice)
    } else {
        text == choice
    }
}

/// A type in the words of YAML.
pub(super) fn noun(value_type: &ValueType) -> &'static str {
    match value_type {
        ValueType::String => "text",
        ValueType::Number => "a number",
        ValueType::Bool => "a boolean",
        ValueType::Any => "any value",
        ValueType::Object | ValueType::Map(_) => "a map",
        ValueType::List(_) | ValueType::Set(_) => "a list",
    }
}

//! `{json: VALUE}`: text that holds a value as JSON.
//!
//! A map may well have the one key `json`, so this form counts only where text is wanted.

use super::miss::Miss;
use crate::diagnostic::{Code, Diagnostics, error, warning};
use crate::hcl::{self, LINK_START};
use crate::yaml::edit::plain;
use crate::yaml::{Node, Pair, Type, Value};

/// Longer lists get a line for each item.
const LINE: usize = 80;

/// The VALUE of a map that has this form.
pub fn content(node: &Node) -> Option<&Node> {
    match node.all_pairs() {
        [_] => node.get("json"),
        _ => None,
    }
}

/// The call that gives the text. The value must be worked out already.
pub fn encoded(value: &Node) -> Result<Value, Miss> {
    check(value)?;
    Ok(Node::code(&format!("jsonencode({})", code(value))).value)
}

/// The text itself, for a variable's default, where the engines call no function.
pub(super) fn written_out(value: &Node) -> Result<Value, Miss> {
    check(value)?;
    let is_code = &mut |node: &Node| matches!(node.value, Value::Scalar(_, Type::Code));
    if let Some(code) = value.find(is_code) {
        let message = "the JSON of a variable's default cannot hold an expression";
        let problem = error(Code::InvalidValue, message).at(code.span);
        return Err(problem.help("write its value out").into());
    }
    let mut json = plain(value);
    json.sort_all_objects();
    Ok(Node::from(json.to_string()).value)
}

/// For a raw value of no known type. `{json: true}` is surely a map, and gets no warning.
pub fn warn_of_maps(node: &Node, diagnostics: &mut Diagnostics) {
    if content(node).is_some_and(|value| matches!(value.value, Value::Map(_) | Value::List(_))) {
        let message = "`{json}` stays a map here, since nothing says that text is wanted";
        let problem = warning(Code::WrongType, message).at(node.span);
        return diagnostics.push(problem.help("for JSON text, write `{format: {json: ...}}`"));
    }
    for child in node.children() {
        warn_of_maps(child, diagnostics);
    }
}

fn check(value: &Node) -> Result<(), Miss> {
    if value.holds_invalid() {
        return Err(Miss::AlreadyReported);
    }
    let Some(number) = value.find(&mut is_doubtful_number) else {
        return Ok(());
    };
    let message = "in JSON this could be a number, which would be spelt otherwise, or text";
    let problem = error(Code::InvalidValue, message)
        .at(number.span)
        .help("for text, put it in quotes")
        .help(
            "for a number, write it the shortest way, as `1.5` for `1.50`, or as `{hcl: NUMBER}`",
        );
    Err(problem.into())
}

/// `1.30` is text everywhere else, but a number to whoever writes JSON. Quotes lengthen a span.
fn is_doubtful_number(node: &Node) -> bool {
    matches!(&node.value, Value::Scalar(text, Type::Text)
        if text.len() == node.span.range().len() && text.parse::<serde_json::Number>().is_ok())
}

/// Unlike any other map, this keeps a key that is null.
fn code(node: &Node) -> String {
    match &node.value {
        Value::Scalar(text, Type::Code | Type::Number) => text.to_string(),
        Value::Scalar(text, Type::Bool) => text.to_ascii_lowercase(),
        Value::Scalar(text, _) => hcl::quote(text),
        Value::List(items) => list(items),
        Value::Map(pairs) => object(pairs),
        Value::Null | Value::Computed(_) | Value::Invalid => "null".to_owned(),
    }
}

/// Inside a `{format}` the layout is part of a fingerprint, so it must not go by a link's length.
fn list(items: &[Node]) -> String {
    let items: Vec<String> = items.iter().map(code).collect();
    let line = items.join(", ");
    if line.len() <= LINE && !line.contains(['\n', LINK_START]) {
        format!("[{line}]")
    } else {
        format!("[\n{},\n]", items.join(",\n"))
    }
}

/// The engines sort the keys, so their order in the inventory must be no change.
fn object(pairs: &[Pair]) -> String {
    if pairs.is_empty() {
        return "{}".to_owned();
    }
    let mut pairs: Vec<&Pair> = pairs.iter().collect();
    pairs.sort_by_key(|pair| &pair.key);
    let line = |pair: &Pair| format!("{} = {}\n", hcl::key(&pair.key), code(&pair.value));
    format!("{{\n{}}}", pairs.into_iter().map(line).collect::<String>())
}

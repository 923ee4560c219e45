//! The filters that templates may use. `docs/templates.md` describes them.

use tera::{Error, Kwargs, State, Tera, TeraResult, Value};

use super::value;
use crate::hcl;
use crate::model::{link_code, split_link};

pub(super) fn register(tera: &mut Tera) {
    tera.register_filter("hcl", code);
    tera.register_filter("heredoc", heredoc);
    tera.register_filter("name", name);
    tera.register_filter("ref", reference);
    tera.register_filter("markdown", markdown);
}

/// Any value as HCL, lists and maps too.
fn code(value: &Value, _: Kwargs, _: &State) -> Value {
    Value::safe_string(&value::to_hcl(value))
}

/// Lines of text as a heredoc where that is exact; only for the whole value of an argument.
fn heredoc(value: &Value, _: Kwargs, _: &State) -> Value {
    let heredoc = value::text_of(value).and_then(hcl::heredoc);
    Value::safe_string(&heredoc.unwrap_or_else(|| value::to_hcl(value)))
}

/// Text as part of a name, unquoted.
fn name(text: &str, _: Kwargs, _: &State) -> TeraResult<Value> {
    if !text.is_empty() && !hcl::is_word(text) {
        return Err(Error::message(
            "`name` takes only letters, digits, `-` and `_`",
        ));
    }
    Ok(Value::safe_string(text))
}

/// `[PART.]ATTRIBUTE` of the entry that a key names, or of each in a list.
fn reference(value: &Value, options: Kwargs, _: &State) -> TeraResult<Value> {
    with_path(value, options.must_get("to")?)
}

fn with_path(value: &Value, path: &str) -> TeraResult<Value> {
    if let Some(items) = value.as_array() {
        let links: TeraResult<Vec<_>> = items.iter().map(|item| with_path(item, path)).collect();
        return Ok(links?.into());
    }
    match value.as_str().and_then(split_link) {
        Some(link) if value.is_safe() => Ok(Value::safe_string(&link_code(link.item, path))),
        _ => Err(Error::message(
            "`ref` takes a field that names another entry",
        )),
    }
}

/// Text that means nothing to Markdown, on one line.
fn markdown(text: &str, _: Kwargs, _: &State) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        if matches!(
            c,
            '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '|' | '&' | '~' | '#'
        ) {
            escaped.push('\\');
        }
        escaped.push(if c.is_control() { ' ' } else { c });
    }
    escaped
}

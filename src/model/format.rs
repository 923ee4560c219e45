//! Fills in the placeholders of a `{format}`.

use super::files::Files;
use super::miss::Miss;
use crate::diagnostic::{Code, Diagnostics, error, warning};
use crate::hcl::{self, Piece};
use crate::yaml::{Node, Pair, Type, Value};

/// What `{stack}`, `{account}`, `{region}` and `{copy}` stand for, where they stand for anything.
pub(super) type BuiltIns<'a> = [(&'static str, Option<&'a str>); 4];

/// The format's own text.
pub(super) fn text_of(format: &Node) -> Result<&str, Miss> {
    format.text().ok_or_else(|| not_text(format))
}

/// Text, or code if any of the values is code. `format` and `with` are worked out already.
///
/// Braces around anything but a known name stay text, so JSON and shell scripts need no escapes.
pub(super) fn fill(
    format: &Node,
    with: &[Pair],
    built_ins: &BuiltIns,
    files: &mut Files,
) -> Result<Value, Miss> {
    let mut rest = text_of(format)?;
    check_all_used(rest, with)?;
    let mut filled = Filled::default();
    while let Some((before, after)) = rest.split_once('{') {
        filled.text += before;
        let name = placeholder(after);
        let value = match with.iter().find(|pair| &*pair.key == name) {
            Some(given) => Some(given.value.clone()),
            // `${region}` is a shell's variable.
            None if before.ends_with('$') => None,
            None => built_in(built_ins, name).map(Node::from),
        };
        let Some(value) = value else {
            filled.text.push('{');
            rest = after;
            continue;
        };
        let Value::Scalar(filling, kind) = &value.value else {
            return Err(not_text(&value));
        };
        files.spend(filling.len(), format.span)?;
        if *kind == Type::Code {
            filled.push_code(filling);
        } else {
            filled.text += filling;
        }
        rest = &after[name.len() + 1..];
    }
    filled.text += rest;
    Ok(filled.into_value())
}

/// For a `{format}` of a `{json}`, whose braces are its own.
pub(super) fn check_none_given(with: &[Pair]) -> Result<(), Miss> {
    let Some(given) = with.first() else {
        return Ok(());
    };
    let problem = error(
        Code::UnknownPlaceholder,
        "nothing is filled into a `{json}`",
    )
    .at(given.span)
    .help("put the value itself into the JSON, or a `{format}` that holds it");
    Err(problem.into())
}

/// Outside a `{format}` a placeholder stays text, which is seldom meant.
pub(super) fn warn_of_placeholders(node: &Node, diagnostics: &mut Diagnostics) {
    match &node.value {
        Value::Scalar(text, Type::Text) => {
            if let Some(name) = first_built_in(text) {
                let problem = warning(
                    Code::UnknownPlaceholder,
                    format!("`{{{name}}}` is not filled in here, and stays text"),
                );
                diagnostics.push(
                    problem
                        .at(node.span)
                        .help("to fill it in, write the value as `{format: \"...\"}`"),
                );
            }
        }
        Value::Computed(_) => {}
        _ => {
            for child in node.children() {
                warn_of_placeholders(child, diagnostics);
            }
        }
    }
}

/// `${region}` and `{{region}}` are another language's.
fn first_built_in(text: &str) -> Option<&str> {
    let opened = text
        .match_indices('{')
        .filter(|(at, _)| !text[..*at].ends_with(['$', '{']));
    let mut names = opened.map(|(at, _)| placeholder(&text[at + 1..]));
    names.find(|name| matches!(*name, "stack" | "account" | "region" | "copy"))
}

fn check_all_used(text: &str, with: &[Pair]) -> Result<(), Miss> {
    for pair in with {
        let placeholder = format!("{{{}}}", pair.key);
        if !text.contains(&placeholder) {
            let message = format!("the format has no `{placeholder}`");
            let problem = error(Code::UnknownPlaceholder, message).at(pair.span);
            return Err(problem.help("use it, or remove it from `with`").into());
        }
    }
    Ok(())
}

/// The name that follows an opening brace. Empty if another one opens before it is closed.
fn placeholder(after_brace: &str) -> &str {
    match after_brace.find(['{', '}']) {
        Some(end) if after_brace[end..].starts_with('}') => &after_brace[..end],
        _ => "",
    }
}

fn built_in<'a>(built_ins: &BuiltIns<'a>, name: &str) -> Option<&'a str> {
    let (_, value) = built_ins.iter().find(|(known, _)| *known == name)?;
    *value
}

fn not_text(node: &Node) -> Miss {
    if node.holds_invalid() {
        return Miss::AlreadyReported;
    }
    let message = "`format` works on text and single values";
    let problem = error(Code::InvalidValue, message).at(node.span);
    problem
        .help("`{json: ...}` makes text of a list or a map")
        .into()
}

#[derive(Default)]
struct Filled {
    /// Up to the last piece of code.
    pieces: Vec<Piece>,
    /// What follows that.
    text: String,
}

impl Filled {
    fn push_code(&mut self, code: &str) {
        self.end_text();
        self.pieces.push(Piece::Code(code.to_owned()));
    }

    fn end_text(&mut self) {
        if !self.text.is_empty() {
            self.pieces
                .push(Piece::Text(std::mem::take(&mut self.text)));
        }
    }

    fn into_value(mut self) -> Value {
        if self.pieces.is_empty() {
            return Node::from(self.text).value;
        }
        self.end_text();
        Node::code(&hcl::template(&self.pieces)).value
    }
}

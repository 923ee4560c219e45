//! The small rules of YAML's syntax that the parser leaves to us, and our wording for its errors.

use saphyr_parser::{ScalarStyle, Tag};

use super::node::{Type, Value};
use super::scan::Scan;
use crate::diagnostic::{Code, Diagnostic, error};
use crate::limits;

/// Only a plain scalar can be anything but text.
pub fn scalar_value(text: &str, style: ScalarStyle, tag: Option<&Tag>) -> Value {
    let is_plain = style == ScalarStyle::Plain && tag.is_none_or(|tag| tag.suffix != "str");
    if !is_plain {
        return Value::Scalar(text.into(), Type::Text);
    }
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "true" | "True" | "TRUE" | "false" | "False" | "FALSE" => {
            Value::Scalar(text.into(), Type::Bool)
        }
        _ if is_exact_number(text) => Value::Scalar(text.into(), Type::Number),
        _ => Value::Scalar(text.into(), Type::Text),
    }
}

/// Whether the text is a number that prints back as itself, which `1.30` and `007` do not.
fn is_exact_number(text: &str) -> bool {
    text.len() <= 15
        && text != "-0"
        && text
            .parse::<f64>()
            .is_ok_and(|number| number.is_finite() && number.to_string() == text)
}

/// The length of the quoted scalar that starts the text. The parser's own span takes in a comment
/// after it too.
pub fn quoted_length(written: &str) -> usize {
    let bytes = written.as_bytes();
    let mut at = 1;
    while let Some(&byte) = bytes.get(at) {
        match (bytes[0], byte) {
            (b'"', b'\\') => at += 2,
            (b'\'', b'\'') if bytes.get(at + 1) == Some(&b'\'') => at += 2,
            (quote, _) if quote == byte => return at + 1,
            _ => at += 1,
        }
    }
    written.len()
}

/// The likely cause of the parser's `complaint` at the offset `at`.
pub fn explain_error(complaint: &str, text: &str, at: usize) -> Diagnostic {
    let (above, from_here) = text.split_at(text.line_start(at));
    let mut this_and_next = from_here.lines().take(2);
    if complaint.contains("tab") || this_and_next.any(is_indented_with_tab) {
        return error(Code::TabIndentation, "YAML cannot be indented with tabs")
            .help("indent with spaces");
    }
    let mut this_and_previous = from_here.lines().take(1).chain(above.lines().next_back());
    if this_and_previous.any(|line| line.contains('\u{a0}')) {
        let message =
            "this line or the one above has a no-break space, which YAML does not take for a space";
        return error(Code::YamlSyntax, message).help("type the space again");
    }
    if complaint.contains("recursion limit") {
        let message = format!("the file nests more than {} levels deep", limits::NESTING);
        return error(Code::OverLimit, message);
    }
    error(
        Code::YamlSyntax,
        format!("this is not valid YAML: {complaint}"),
    )
}

fn is_indented_with_tab(line: &str) -> bool {
    line[..line.skip_spaces(0)].contains('\t')
}

/// Turns the parser's positions, which count characters, into byte offsets.
pub struct Offsets<'a> {
    text: &'a str,
    /// The position after each character of several bytes.
    after_wide: Vec<Position>,
}

#[derive(Clone, Copy, Default)]
struct Position {
    characters: usize,
    bytes: usize,
}

impl<'a> Offsets<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut after_wide = Vec::new();
        for (index, (at, c)) in text.char_indices().enumerate() {
            if !c.is_ascii() {
                after_wide.push(Position {
                    characters: index + 1,
                    bytes: at + c.len_utf8(),
                });
            }
        }
        Self { text, after_wide }
    }

    pub fn bytes(&self, characters: usize) -> usize {
        let passed = self
            .after_wide
            .partition_point(|wide| wide.characters <= characters);
        let last = self.after_wide[..passed]
            .last()
            .copied()
            .unwrap_or_default();
        self.text
            .floor_char_boundary(last.bytes + characters - last.characters)
    }
}

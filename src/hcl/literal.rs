//! Text as HCL that means exactly that text.

use super::lex;
use super::name::is_identifier;

pub fn quote(text: &str) -> String {
    let mut out = String::with_capacity(text.len() + 2);
    out.push('"');
    escape(text, &mut out);
    out.push('"');
    out
}

/// The text of a quoted string that holds no code.
pub fn unquote(code: &str) -> Option<String> {
    let inner = code.strip_prefix('"')?.strip_suffix('"')?;
    if !inner.contains(['\\', '{', '"']) {
        return Some(inner.to_owned());
    }
    if lex::lex(code).ok()?.len() > 1 || !lex::interpolations(code).is_empty() {
        return None;
    }
    hcl_edit::parser::parse_expr(code)
        .ok()?
        .as_str()
        .map(str::to_owned)
}

/// Lines of text as a heredoc, when one can hold them exactly.
pub fn heredoc(text: &str) -> Option<String> {
    let fits = text.ends_with('\n')
        && !text.contains(|c| needs_escape(c) && c != '\n' && c != '\t')
        && text.lines().all(|line| line.trim() != "EOT");
    if !fits {
        return None;
    }
    let escaped = text.replace("${", "$${").replace("%{", "%%{");
    Some(format!("<<EOT\n{escaped}EOT"))
}

/// A stretch of a string template.
pub enum Piece {
    Text(String),
    Code(String),
}

/// One expression that joins text and code. No two pieces of text may be neighbours.
pub fn template(pieces: &[Piece]) -> String {
    if let [Piece::Code(code)] = pieces {
        return code.clone();
    }
    let mut out = String::from('"');
    for piece in pieces {
        match piece {
            Piece::Text(text) => escape(text, &mut out),
            Piece::Code(code) => {
                // A dollar sign before the interpolation would turn it into text.
                let dollars = out.split_off(out.trim_end_matches('$').len());
                if !dollars.is_empty() {
                    out += &format!("${{\"{dollars}\"}}");
                }
                out += &format!("${{{code}}}");
            }
        }
    }
    out + "\""
}

/// A key of an object: bare only where that cannot be read as something else.
pub fn key(text: &str) -> String {
    let is_bare = is_identifier(text) && !matches!(text, "for" | "null" | "true" | "false");
    if is_bare {
        text.to_owned()
    } else {
        quote(text)
    }
}

fn needs_escape(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}')
}

/// Whether a byte stands for itself in a string, whatever is around it.
fn is_plain(byte: u8) -> bool {
    matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\\' | b'{')
}

fn escape(text: &str, out: &mut String) {
    if text.bytes().all(is_plain) {
        *out += text;
        return;
    }
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '"' | '\\' => out.extend(['\\', c]),
            '\n' => *out += "\\n",
            '\r' => *out += "\\r",
            '\t' => *out += "\\t",
            '$' | '%' if chars.peek() == Some(&'{') => out.extend([c, c]),
            _ if needs_escape(c) => *out += &format!("\\u{:04x}", u32::from(c)),
            _ => out.push(c),
        }
    }
}

//! HCL text to tokens.

use std::ops::Range;

use super::name::is_identifier;
use crate::limits;

/// These enclose a name that stands for an address not known yet. Quoting escapes every control
/// character, so no user's text can hold them.
pub const LINK_START: char = '\u{1}';
pub const LINK_END: char = '\u{2}';

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Name,
    Number,
    /// With its quotes and all its interpolations.
    String,
    /// From `<<` to the closing word.
    Heredoc,
    Comment,
    Newline,
    Symbol,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    pub start: usize,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    /// 1 for a bracket that opens, -1 for one that closes.
    pub fn depth_change(&self) -> isize {
        match self.text.as_bytes() {
            b"{" | b"[" | b"(" => 1,
            b"}" | b"]" | b")" => -1,
            _ => 0,
        }
    }
}

pub fn lex(text: &str) -> Result<Vec<Token<'_>>, String> {
    let bytes = text.as_bytes();
    let mut tokens = Vec::with_capacity(text.len() / 5);
    let mut start = 0;
    while let Some(&byte) = bytes.get(start) {
        if matches!(byte, b' ' | b'\t' | b'\r') {
            start += 1;
            continue;
        }
        let (kind, length) = first_token(&text[start..])?;
        tokens.push(Token {
            kind,
            text: &text[start..start + length],
            start,
        });
        start += length;
    }
    Ok(tokens)
}

/// The kind and the length of the token that the text starts with.
#[inline]
fn first_token(text: &str) -> Result<(TokenKind, usize), &'static str> {
    let bytes = text.as_bytes();
    Ok(match bytes {
        [b'\n', ..] => (TokenKind::Newline, 1),
        [b'0'..=b'9', ..] => (TokenKind::Number, number_length(bytes)),
        [b'"', ..] => (
            TokenKind::String,
            string_length(bytes, 0).ok_or("a string is not closed")?,
        ),
        [b'#', ..] | [b'/', b'/', ..] => {
            (TokenKind::Comment, text.find('\n').unwrap_or(text.len()))
        }
        [b'/', b'*', ..] => {
            let inside = text[2..].find("*/").ok_or("a comment is not closed")?;
            (TokenKind::Comment, inside + "/**/".len())
        }
        [b'<', b'<', ..] => (
            TokenKind::Heredoc,
            heredoc_length(text).ok_or("a heredoc is not closed")?,
        ),
        [b'.', b'.', b'.', ..] => (TokenKind::Symbol, 3),
        [b'=' | b'!' | b'<' | b'>', b'=', ..] | [b'=', b'>', ..] => (TokenKind::Symbol, 2),
        [b'&', b'&', ..] | [b'|', b'|', ..] | [b':', b':', ..] => (TokenKind::Symbol, 2),
        &[first, ..] if first != b'-' && is_name_byte(first) => {
            let name = bytes.iter().take_while(|&&byte| is_name_byte(byte));
            (TokenKind::Name, name.count())
        }
        _ => (TokenKind::Symbol, 1),
    })
}

/// The code inside each `${ }` and `%{ }` of a string or a heredoc.
pub fn interpolations(text: &str) -> Vec<Range<usize>> {
    let bytes = text.as_bytes();
    let mut found = Vec::new();
    let mut at = 1;
    while let Some(brace) = bytes
        .get(at..)
        .and_then(|rest| rest.iter().position(|&byte| byte == b'{'))
    {
        at += brace + 1;
        if opens_code(bytes, at - 1)
            && let Some(length) = code_length(&bytes[at..], 0)
        {
            found.push(at..at + length);
            at += length;
        }
    }
    found
}

/// Looked up in a table, since most of what is lexed is names. Every byte beyond ASCII counts.
fn is_name_byte(byte: u8) -> bool {
    const TABLE: [bool; 256] = {
        let mut table = [true; 256];
        let mut byte = 0u8;
        while byte.is_ascii() {
            table[byte as usize] = byte.is_ascii_alphanumeric()
                || matches!(byte as char, '_' | '-' | LINK_START | LINK_END);
            byte += 1;
        }
        table
    };
    TABLE[usize::from(byte)]
}

fn number_length(bytes: &[u8]) -> usize {
    let mut at = 0;
    loop {
        at += match &bytes[at..] {
            [b'0'..=b'9', ..] => 1,
            [b'.' | b'e' | b'E', b'0'..=b'9', ..] => 2,
            [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => 3,
            _ => return at,
        };
    }
}

/// Whether the brace at `at` follows a `$` or `%` that is not doubled.
fn opens_code(bytes: &[u8], at: usize) -> bool {
    matches!(bytes[at - 1], b'$' | b'%') && (at < 2 || bytes[at - 2] != bytes[at - 1])
}

/// With both quotes. `depth` counts the strings in whose interpolations this one stands.
fn string_length(bytes: &[u8], depth: usize) -> Option<usize> {
    let mut at = 1;
    loop {
        let mut rest = bytes.get(at..)?.iter();
        at += rest.position(|byte| matches!(byte, b'"' | b'\n' | b'\\' | b'{'))?;
        at += match bytes[at] {
            b'"' => return Some(at + 1),
            b'\n' => return None,
            b'\\' => 2,
            b'{' if opens_code(bytes, at) => code_length(&bytes[at + 1..], depth + 1)? + 2,
            _ => 1,
        };
    }
}

/// The length of the code before the brace that closes an interpolation.
fn code_length(bytes: &[u8], depth: usize) -> Option<usize> {
    let mut at = 0;
    let mut open = 0;
    loop {
        match *bytes.get(at)? {
            b'"' if depth >= limits::NESTING => return None,
            b'"' => at += string_length(&bytes[at..], depth)? - 1,
            b'{' => open += 1,
            b'}' if open == 0 => return Some(at),
            b'}' => open -= 1,
            _ => {}
        }
        at += 1;
    }
}

fn heredoc_length(text: &str) -> Option<usize> {
    let mut lines = text.split_inclusive('\n');
    let opening = lines.next()?;
    let word = opening[2..].trim_start_matches('-').trim_end();
    let mut length = opening.len();
    for line in lines {
        if line.trim() == word && is_identifier(word) {
            return Some(length + line.trim_end().len());
        }
        length += line.len();
    }
    None
}

//! What an expression refers to.

use std::borrow::Cow;
use std::ops::Range;

use super::lex::{self, Token, TokenKind};

/// Names joined by dots, such as `var.size` or `openstack_networking_network_v2.app.id`.
pub struct Traversal<'a> {
    pub text: &'a str,
    pub range: Range<usize>,
}

/// Every traversal in an expression, those in interpolations too, in order.
pub fn traversals(code: &str) -> Vec<Traversal<'_>> {
    let mut found = Vec::new();
    if !may_hold_traversal(code) {
        return found;
    }
    // Most of the rest are one traversal and nothing else, which needs no tokens either.
    if is_only_names(code) {
        found.push(Traversal {
            text: code,
            range: 0..code.len(),
        });
    } else {
        collect(code, 0, &mut found);
    }
    found
}

/// Whether the code is names joined by dots, and nothing else.
pub(super) fn is_only_names(code: &str) -> bool {
    let mut is_at_start = true;
    let fits = code.bytes().all(|byte| {
        let was_at_start = std::mem::replace(&mut is_at_start, byte == b'.');
        match byte {
            b'a'..=b'z' | b'A'..=b'Z' | b'_' => true,
            b'0'..=b'9' | b'-' | b'.' => !was_at_start,
            _ => false,
        }
    });
    fits && !is_at_start
}

/// Most expressions are literals, and this saves lexing them. Code that starts with a string holds
/// more only in an interpolation, a condition or a comparison.
fn may_hold_traversal(code: &str) -> bool {
    let is_plain_string =
        code.starts_with('"') && !code.bytes().any(|byte| matches!(byte, b'{' | b'?' | b'='));
    !is_plain_string && code.bytes().any(|byte| byte == b'.')
}

/// `offset` is where `code` starts in the whole expression.
fn collect<'a>(code: &'a str, offset: usize, found: &mut Vec<Traversal<'a>>) {
    let tokens = lex::lex(code).unwrap_or_default();
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        let first = at;
        match token.kind {
            TokenKind::String | TokenKind::Heredoc => {
                for range in lex::interpolations(token.text) {
                    collect(
                        &token.text[range.clone()],
                        offset + token.start + range.start,
                        found,
                    );
                }
            }
            TokenKind::Name if at == 0 || tokens[at - 1].text != "." => {
                while let Some([dot, name]) = tokens.get(at + 1..at + 3)
                    && dot.text == "."
                    && name.kind == TokenKind::Name
                {
                    at += 2;
                }
            }
            _ => {}
        }
        if at > first {
            let (start, end) = (token.start, tokens[at].end());
            found.push(Traversal {
                text: &code[start..end],
                range: offset + start..offset + end,
            });
        }
        at += 1;
    }
}

/// An expression without its layout, for comparing.
///
/// The fingerprints in users' locks are digests of this, so its result must never change.
pub fn compact(code: &str) -> Cow<'_, str> {
    let mut quotes = code.bytes().enumerate().filter(|(_, byte)| *byte == b'"');
    let is_one_string = code.starts_with('"') && quotes.nth(1) == Some((code.len() - 1, b'"'));
    if is_one_string || !code.bytes().any(|byte| matches!(byte, b' ' | b'\n' | b'[')) {
        return code.into();
    }
    let mut compact = String::with_capacity(code.len() + 8);
    let mut last = ".";
    for token in lex::lex(code).unwrap_or_default() {
        if is_layout(&token) || token.text == "," {
            continue;
        }
        // No space goes around a dot, so that a traversal stays whole and can still be found.
        if last != "." && token.text != "." {
            compact.push(' ');
        }
        compact += token.text;
        last = token.text;
    }
    compact.into()
}

fn is_layout(token: &Token) -> bool {
    matches!(token.kind, TokenKind::Newline | TokenKind::Comment)
}

/// The names of the variables that an expression reads.
pub fn variables(code: &str) -> Vec<&str> {
    if !code.contains("var.") {
        return Vec::new();
    }
    traversals(code)
        .iter()
        .filter_map(|found| found.text.strip_prefix("var.")?.split('.').next())
        .collect()
}

/// The items of a list written out in brackets. Anything else is its own only item.
pub fn list_items(code: &str) -> Vec<String> {
    let inner = code
        .strip_prefix('[')
        .and_then(|rest| rest.strip_suffix(']'))
        .unwrap_or(code);
    let mut tokens = lex::lex(inner).unwrap_or_default();
    tokens.retain(|token| !is_layout(token));
    let items = tokens
        .split(|token| token.text == ",")
        .filter(|item| !item.is_empty());
    items
        .map(|item| item.iter().map(|token| token.text).collect())
        .collect()
}

/// The keys of an object written out in braces. Anything else has none.
pub fn object_keys(code: &str) -> Vec<String> {
    let mut keys = Vec::new();
    if !code.starts_with('{') {
        return keys;
    }
    let mut depth = 0;
    for pair in lex::lex(code).unwrap_or_default().windows(2) {
        depth += pair[0].depth_change();
        if depth == 1 && matches!(pair[1].text, "=" | ":") {
            keys.push(pair[0].text.trim_matches('"').to_owned());
        }
    }
    keys
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lone_traversal_is_found_as_the_lexer_finds_it() {
        let pieces = [
            "a", "b_c", "d-e", "é", "1", "2e3", "-", ".", ".", ".", "*", " ",
        ];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let code: String = (0..random.usize(1..7))
                .map(|_| pieces[random.usize(..pieces.len())])
                .collect();
            let mut lexed = Vec::new();
            collect(&code, 0, &mut lexed);
            assert_eq!(ranges(traversals(&code)), ranges(lexed), "{code}");
        }
    }

    fn ranges(found: Vec<Traversal>) -> Vec<Range<usize>> {
        found.into_iter().map(|it| it.range).collect()
    }
}

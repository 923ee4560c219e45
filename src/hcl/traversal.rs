//! What an expression refers to.

use std::borrow::Cow;
use std::ops::Range;

use super::lex::{self, Kind};

/// Names joined by dots, such as `var.size` or `openstack_networking_network_v2.app.id`.
pub struct Traversal<'a> {
    pub text: &'a str,
    pub range: Range<usize>,
}

/// Every traversal in an expression, those in interpolations too, in order.
pub fn traversals(code: &str) -> Vec<Traversal<'_>> {
    let mut found = Vec::new();
    // Most expressions are literals, and need no tokens.
    let holds = |marks: &[u8]| code.bytes().any(|byte| marks.contains(&byte));
    if (!code.starts_with('"') || holds(b"{?=")) && holds(b".") {
        collect(code, 0, &mut found);
    }
    found
}

fn collect<'a>(code: &'a str, offset: usize, found: &mut Vec<Traversal<'a>>) {
    let tokens = lex::lex(code).unwrap_or_default();
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        let first = at;
        match token.kind {
            Kind::String | Kind::Heredoc => {
                for range in lex::interpolations(token.text) {
                    collect(
                        &token.text[range.clone()],
                        offset + token.start + range.start,
                        found,
                    );
                }
            }
            Kind::Name if at == 0 || tokens[at - 1].text != "." => {
                while let Some([dot, name]) = tokens.get(at + 1..at + 3)
                    && dot.text == "."
                    && name.kind == Kind::Name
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
pub fn compact(code: &str) -> Cow<'_, str> {
    let is_one_string = code.starts_with('"') && code[1..].find('"') == code.len().checked_sub(2);
    if is_one_string || !code.contains([' ', '\n', '[']) {
        return code.into();
    }
    let tokens = lex::lex(code).unwrap_or_default();
    let kept = tokens
        .iter()
        .filter(|token| !matches!(token.kind, Kind::Newline | Kind::Comment) && token.text != ",");
    // A traversal stays whole, so that what it names can still be found.
    let words: Vec<&str> = kept.map(|token| token.text).collect();
    words
        .split(|word| *word == ".")
        .map(|words| words.join(" "))
        .collect::<Vec<_>>()
        .join(".")
        .into()
}

/// The names of the variables that an expression reads.
pub fn variables(code: &str) -> Vec<&str> {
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
    tokens.retain(|token| !matches!(token.kind, Kind::Newline | Kind::Comment));
    let items = tokens
        .split(|token| token.text == ",")
        .filter(|item| !item.is_empty());
    items
        .map(|item| item.iter().map(|token| token.text).collect())
        .collect()
}

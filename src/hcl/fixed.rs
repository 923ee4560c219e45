//! What can be known of a value from its code alone.

use hcl_edit::expr::Expression;
use hcl_edit::template::{Element, Template};

use super::lex::{self, TokenKind};

/// The text of a value, without whatever the engine fills in.
pub struct FixedText {
    pub text: String,
    /// Nothing is filled in.
    pub is_whole: bool,
}

/// Whether a string or a number stands anywhere in the code. This is much quicker than parsing it.
pub fn holds_literal(code: &str) -> bool {
    let tokens = lex::lex(code).unwrap_or_default();
    tokens.iter().any(|token| {
        matches!(
            token.kind,
            TokenKind::String | TokenKind::Heredoc | TokenKind::Number
        )
    })
}

/// One for a value, and one for each item of a list. `None` for code that may yield anything.
pub fn fixed_texts(code: &str) -> Option<Vec<FixedText>> {
    if let Some(text) = super::literal::unquote(code) {
        return Some(vec![whole(text)]);
    }
    // The full parser is slow, and a reference has no text.
    if code.starts_with(char::is_alphabetic) {
        return None;
    }
    let body = hcl_edit::parser::parse_body(&format!("x = {code}\n")).ok()?;
    Some(match &body.get_attribute("x")?.value {
        Expression::Array(items) => items.iter().map(fixed_text).collect(),
        value => vec![fixed_text(value)],
    })
}

fn fixed_text(value: &Expression) -> FixedText {
    match value {
        Expression::String(text) => whole(text.to_string()),
        Expression::Number(number) => whole(number.value().to_string()),
        Expression::Parenthesis(inner) => fixed_text(inner.inner()),
        Expression::StringTemplate(template) => literals(template),
        Expression::HeredocTemplate(heredoc) => literals(&heredoc.template),
        _ => FixedText {
            text: String::new(),
            is_whole: false,
        },
    }
}

fn literals(template: &Template) -> FixedText {
    let pieces: Vec<&str> = template
        .iter()
        .filter_map(Element::as_literal)
        .map(|text| text.as_str())
        .collect();
    FixedText {
        is_whole: pieces.len() == template.len(),
        text: pieces.concat(),
    }
}

fn whole(text: String) -> FixedText {
    FixedText {
        text,
        is_whole: true,
    }
}

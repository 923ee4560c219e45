//! Code that users write, held against a full parser.

use super::format::format;
use super::lex::{self, LINK_END, LINK_START, Token, TokenKind};
use crate::limits;

/// Checks an expression that a user wrote, and returns it as `fmt` would leave it.
pub fn expression(text: &str) -> Result<String, String> {
    if text.contains(|c: char| c.is_control() && !c.is_whitespace()) {
        return Err("it holds a control character".to_owned());
    }
    let text = text.trim();
    check_operators(text, 0)?;
    let assignment = format!("x = {text}\n");
    let body = hcl_edit::parser::parse_body(&assignment)
        .map_err(|problem| problem.message().to_owned())?;
    let tokens = lex::lex(text)?;
    if body.len() != 1 || tokens.iter().any(|token| token.kind == TokenKind::Comment) {
        return Err("it must be one expression, with no comment".to_owned());
    }
    // `fmt` turns "${x}" into x. Its brackets stay only where x is no expression without them.
    if let Some(inner) = sole_interpolation(&tokens) {
        let bracketed = expression(&format!("({})", inner.trim_matches('~')))?;
        return Ok(expression(&bracketed[1..bracketed.len() - 1]).unwrap_or(bracketed));
    }
    let formatted = format(text)?;
    // A heredoc must end its line, wherever the expression is put.
    let ends_in_heredoc = tokens
        .last()
        .is_some_and(|token| token.kind == TokenKind::Heredoc);
    Ok(if ends_in_heredoc {
        format!("({formatted})")
    } else {
        formatted.trim_end().to_owned()
    })
}

/// The `x` of an expression that is just `"${x}"`.
fn sole_interpolation<'a>(tokens: &[Token<'a>]) -> Option<&'a str> {
    let [token] = tokens else { return None };
    let inner = token.text.strip_prefix("\"${")?.strip_suffix("}\"")?;
    let is_whole =
        matches!(&lex::interpolations(token.text)[..], [only] if *only == (3..3 + inner.len()));
    is_whole.then_some(inner)
}

/// Checks a whole file that came from a user's template.
pub fn check(text: &str) -> Result<(), String> {
    let plain = text.replace([LINK_START, LINK_END], "_");
    check_operators(&plain, 0)?;
    hcl_edit::parser::parse_body(&plain)
        .map(drop)
        .map_err(|problem| format!("{} in `{}`", problem.message(), problem.line().trim()))
}

/// How deep a token stands among operators.
#[derive(Clone, Copy)]
struct Bracket {
    /// The enclosing brackets that are each an operand.
    operands: usize,
    /// Whether an operator came before it, within its own brackets.
    is_operand: bool,
}

impl Bracket {
    fn within(operands: usize) -> Self {
        Self {
            operands,
            is_operand: false,
        }
    }
}

/// Refuses operators that nest too deep: after a mistake, the full parser's time doubles with each
/// enclosing bracket that is an operand. `outside` counts those around the text.
fn check_operators(text: &str, outside: usize) -> Result<(), String> {
    let mut here = Bracket::within(outside);
    // What held before each bracket that is still open.
    let mut open = Vec::new();
    for token in lex::lex(text)? {
        let inside = here.operands + usize::from(here.is_operand);
        if inside > limits::NESTED_OPERATORS {
            return Err(format!(
                "its operators nest more than {} levels deep",
                limits::NESTED_OPERATORS
            ));
        }
        match (token.kind, token.depth_change()) {
            (_, 1) => {
                open.push(here);
                here = Bracket::within(inside);
            }
            (_, -1) => here = open.pop().unwrap_or(Bracket::within(outside)),
            (TokenKind::String | TokenKind::Heredoc, _) => {
                for range in lex::interpolations(token.text) {
                    // Heredocs count too, since nothing else bounds how deep they nest.
                    check_operators(
                        &token.text[range],
                        inside + usize::from(token.kind == TokenKind::Heredoc),
                    )?;
                }
            }
            (TokenKind::Symbol, _) if matches!(token.text, "," | "=") => here.is_operand = false,
            (TokenKind::Symbol, _) => {
                here.is_operand |= !matches!(token.text, "." | "?" | ":" | "::" | "=>")
            }
            _ => {}
        }
    }
    Ok(())
}

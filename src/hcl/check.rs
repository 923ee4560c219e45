//! Code that users write, held against a full parser.

use super::format::format;
use super::lex::{self, Kind, LINK_END, LINK_START};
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
    if body.len() != 1 || tokens.iter().any(|token| token.kind == lex::Kind::Comment) {
        return Err("it must be one expression, with no comment".to_owned());
    }
    // `fmt` turns "${x}" into x.
    if let [token] = &tokens[..]
        && let [inner] = &lex::interpolations(token.text)[..]
        && text.starts_with("\"${")
        && *inner == (3..text.len() - 2)
    {
        return expression(&format!("({})", text[inner.clone()].trim_matches('~')))
            .map(|wrapped| expression(&wrapped[1..wrapped.len() - 1]).unwrap_or(wrapped));
    }
    let formatted = format(text)?;
    // A heredoc must end its line, wherever the expression is put.
    let ends_in_heredoc = tokens
        .last()
        .is_some_and(|token| token.kind == lex::Kind::Heredoc);
    Ok(if ends_in_heredoc {
        format!("({formatted})")
    } else {
        formatted.trim_end().to_owned()
    })
}

/// Checks a whole file that came from a user's template.
pub fn check(text: &str) -> Result<(), String> {
    let plain = text.replace([LINK_START, LINK_END], "_");
    check_operators(&plain, 0)?;
    hcl_edit::parser::parse_body(&plain)
        .map(drop)
        .map_err(|problem| format!("{} in `{}`", problem.message(), problem.line().trim()))
}

/// After a mistake, the full parser's time doubles with each enclosing bracket that is an operand.
fn check_operators(text: &str, outside: usize) -> Result<(), String> {
    // `around` counts the enclosing operands. `open` has what held outside each open bracket.
    let (mut open, mut around, mut is_operand) = (Vec::new(), outside, false);
    for token in lex::lex(text)? {
        let inside = around + usize::from(is_operand);
        if inside > limits::NESTED_OPERATORS {
            return Err(format!(
                "its operators nest more than {} levels deep",
                limits::NESTED_OPERATORS
            ));
        }
        match (token.kind, token.depth_change()) {
            (_, 1) => {
                open.push((around, is_operand));
                (around, is_operand) = (inside, false);
            }
            (_, -1) => (around, is_operand) = open.pop().unwrap_or((outside, false)),
            (Kind::String | Kind::Heredoc, _) => {
                for range in lex::interpolations(token.text) {
                    // Heredocs count too, since nothing else bounds how deep they nest.
                    check_operators(
                        &token.text[range],
                        inside + usize::from(token.kind == Kind::Heredoc),
                    )?;
                }
            }
            (Kind::Symbol, _) if matches!(token.text, "," | "=") => is_operand = false,
            (Kind::Symbol, _) => is_operand |= !matches!(token.text, "." | "?" | ":" | "::" | "=>"),
            _ => {}
        }
    }
    Ok(())
}

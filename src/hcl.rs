//! HCL as far as a generator needs it: quoting, a tree of blocks, and the layout of `fmt`.
//!
//! This knows nothing of inventories. It is our own because rendered code is read back for the
//! lock, and a full parser would cost more than everything else together. Code that users write
//! is checked by a full one first.

mod body;
mod format;
mod lex;
mod literal;
mod traversal;

pub use body::{Block, Statement, parse, print};
pub use format::format;
pub use lex::{LINK_END, LINK_START};
pub use literal::{Piece, heredoc, is_identifier, is_reserved, is_word, key, quote, template, unquote};
pub use traversal::{compact, list_items, traversals, variables};

/// Checks an expression that a user wrote, and returns it as `fmt` would leave it.
pub fn expression(text: &str) -> Result<String, String> {
    if text.contains(|c: char| c.is_control() && !c.is_whitespace()) {
        return Err("it holds a control character".to_owned());
    }
    let text = text.trim();
    let assignment = format!("x = {text}\n");
    let body = hcl_edit::parser::parse_body(&assignment).map_err(|problem| problem.message().to_owned())?;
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
    let ends_in_heredoc = tokens.last().is_some_and(|token| token.kind == lex::Kind::Heredoc);
    Ok(if ends_in_heredoc { format!("({formatted})") } else { formatted.trim_end().to_owned() })
}

/// Checks a whole file that came from a user's template.
pub fn check(text: &str) -> Result<(), String> {
    let plain = text.replace([LINK_START, LINK_END], "_");
    hcl_edit::parser::parse_body(&plain)
        .map(drop)
        .map_err(|problem| format!("{} in `{}`", problem.message(), problem.line().trim()))
}

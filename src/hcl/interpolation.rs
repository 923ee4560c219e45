//! Puts an interpolation of several lines on one, where `fmt` has nothing to indent.
//!
//! This is done only when code is printed, since the lock's fingerprints are of the code as written.

use std::borrow::Cow;

use super::lex::{self, Token, TokenKind};

pub(super) fn on_one_line(code: &str) -> Cow<'_, str> {
    // Few codes have a dollar sign at all, and one character is the quickest to look for.
    if !code.contains('$') || !code.contains('\n') || !code.contains("${") {
        return code.into();
    }
    let (mut out, mut copied) = (String::new(), 0);
    for token in lex::lex(code).unwrap_or_default() {
        if !matches!(token.kind, TokenKind::String | TokenKind::Heredoc) {
            continue;
        }
        let start = token.end() - token.text.len();
        for range in lex::interpolations(token.text) {
            if let Some(line) = joined(&token.text[range.clone()]) {
                out.extend([&code[copied..start + range.start], &line]);
                copied = start + range.end;
            }
        }
    }
    (out + &code[copied..]).into()
}

/// `None` if it is on one line already, or holds what needs a line of its own.
fn joined(code: &str) -> Option<String> {
    let tokens = lex::lex(code).ok().filter(|_| code.contains('\n'))?;
    // For each open bracket, whether a line break in it stands for a comma.
    let mut is_object: Vec<bool> = Vec::new();
    let (mut line, mut copied) = (String::new(), 0);
    for (index, token) in tokens.iter().enumerate() {
        let next = tokens[index + 1..]
            .iter()
            .find(|it| it.kind != TokenKind::Newline);
        match (token.kind, token.depth_change()) {
            (TokenKind::Heredoc | TokenKind::Comment, _) => return None,
            (TokenKind::Newline, _) => {
                let separates =
                    is_object.last() == Some(&true) && ends_item(&tokens[index - 1], next?);
                line.extend([
                    &code[copied..token.end() - token.text.len()],
                    if separates { ", " } else { " " },
                ]);
                copied = token.end();
            }
            (_, 1) => is_object.push(token.text == "{" && next?.text != "for"),
            (_, -1) => _ = is_object.pop(),
            _ => {}
        }
    }
    Some(line + &code[copied..])
}

fn ends_item(before: &Token, next: &Token) -> bool {
    before.kind != TokenKind::Newline && !matches!(before.text, "{" | ",") && next.text != "}"
}

#[cfg(test)]
mod tests {
    use super::on_one_line;

    #[test]
    fn a_dollar_sign_joins_lines_only_where_it_opens_an_interpolation() {
        assert_eq!(on_one_line("\"$5 ${f(\na)}\""), "\"$5 ${f( a)}\"");
        let directive = "\"$5 %{if f(\na)}b%{endif}\"";
        assert_eq!(on_one_line(directive), directive);
    }
}

//! Tokens to blocks. Expressions are not parsed: they stay text.

use smol_str::SmolStr;

use super::block::{Block, Statement};
use super::lex::{self, Token, TokenKind};
use crate::limits;

/// The blocks of a file.
pub fn parse(text: &str) -> Result<Vec<Block>, String> {
    let tokens = lex::lex(text)?;
    let mut parser = Parser {
        text,
        rest: &tokens,
    };
    let mut blocks = Vec::new();
    for statement in parser.body(0)? {
        match statement {
            Statement::Block(block) => blocks.push(block),
            Statement::Argument { name, .. } => {
                return Err(format!("`{name}` stands outside any block"));
            }
            Statement::Comment(_) | Statement::Blank => {}
        }
    }
    Ok(blocks)
}

/// The one block that `code` was printed from. `None` for empty code.
pub fn parse_block(code: &str) -> Option<Block> {
    parse(code).ok()?.pop()
}

struct Parser<'a> {
    text: &'a str,
    rest: &'a [Token<'a>],
}

impl<'a> Parser<'a> {
    fn body(&mut self, depth: usize) -> Result<Vec<Statement>, String> {
        let mut body = Vec::with_capacity(if depth == 1 { 12 } else { 2 });
        let mut at_line_start = false;
        while let Some(token) = self.rest.split_off_first() {
            match token.kind {
                TokenKind::Newline if at_line_start => body.push(Statement::Blank),
                TokenKind::Newline => {}
                TokenKind::Comment => body.push(Statement::Comment(token.text.into())),
                TokenKind::Name if self.rest.first().is_some_and(|next| next.text == "=") => {
                    self.argument(token.text, &mut body)?;
                }
                TokenKind::Name if depth < limits::NESTING => {
                    let block = Block {
                        comments: take_last_comments(&mut body),
                        kind: token.text.into(),
                        labels: self.labels(token.text)?,
                        body: self.body(depth + 1)?,
                    };
                    body.push(Statement::Block(block));
                }
                TokenKind::Symbol if token.text == "}" && depth > 0 => return Ok(body),
                _ => return Err(format!("`{}` is out of place", token.text)),
            }
            at_line_start = token.kind == TokenKind::Newline;
        }
        if depth == 0 {
            Ok(body)
        } else {
            Err("a block is not closed".to_owned())
        }
    }

    /// Reads an argument from its `=` on.
    fn argument(&mut self, name: &str, body: &mut Vec<Statement>) -> Result<(), String> {
        self.rest = &self.rest[1..];
        let code = self
            .expression()
            .ok_or_else(|| format!("`{name}` has no value"))?;
        // A trailing comment would have to be aligned with its neighbours, so it moves above.
        if let [comment, rest @ ..] = self.rest
            && comment.kind == TokenKind::Comment
        {
            body.push(Statement::Comment(comment.text.into()));
            self.rest = rest;
        }
        body.push(Statement::argument(name, code));
        Ok(())
    }

    fn labels(&mut self, kind: &str) -> Result<Vec<SmolStr>, String> {
        let mut labels = Vec::new();
        loop {
            match self.rest.split_off_first() {
                Some(token) if token.text == "{" => return Ok(labels),
                Some(token) if token.kind == TokenKind::Name => labels.push(token.text.into()),
                Some(token) if token.kind == TokenKind::String => {
                    labels.push(token.text[1..token.text.len() - 1].into())
                }
                _ => return Err(format!("`{kind}` is followed by neither `=` nor `{{`")),
            }
        }
    }

    /// The text up to the end of the line, or of the last line that its brackets span.
    fn expression(&mut self) -> Option<&'a str> {
        let mut depth = 0;
        let length = self.rest.iter().position(|token| {
            depth += token.depth_change();
            depth < 0
                || (depth == 0 && matches!(token.kind, TokenKind::Newline | TokenKind::Comment))
        });
        let tokens = self.rest.split_off(..length.unwrap_or(self.rest.len()))?;
        Some(&self.text[tokens.first()?.start..tokens.last()?.end()])
    }
}

/// The comments right above a block belong to it.
fn take_last_comments(body: &mut Vec<Statement>) -> Vec<SmolStr> {
    let mut comments = Vec::new();
    while let Some(Statement::Comment(comment)) =
        body.pop_if(|last| matches!(last, Statement::Comment(_)))
    {
        comments.insert(0, comment);
    }
    comments
}

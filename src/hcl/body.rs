//! Blocks and arguments. Expressions stay text.

use super::lex::{self, Kind, Token};
use crate::limits;

#[derive(Clone, Debug, PartialEq)]
pub enum Statement {
    Argument {
        name: String,
        code: String,
    },
    Block(Block),
    /// With its `#`.
    Comment(String),
    Blank,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Block {
    /// Comment lines above the block, each with its `#`.
    pub comments: Vec<String>,
    pub kind: String,
    pub labels: Vec<String>,
    pub body: Vec<Statement>,
}

impl Block {
    pub fn new(kind: &str, labels: &[&str]) -> Self {
        let labels = labels.iter().map(|&label| label.to_owned()).collect();
        Self {
            kind: kind.to_owned(),
            labels,
            ..Self::default()
        }
    }

    /// The block that `code` was printed from. `None` for empty code.
    pub fn read(code: &str) -> Option<Self> {
        parse(code).ok()?.pop()
    }

    /// Puts a comment of ours above the block.
    pub fn explained(mut self, comment: &str) -> Self {
        self.comments
            .extend(comment.lines().map(|line| format!("# {line}")));
        self
    }

    pub fn with(mut self, name: &str, code: impl Into<String>) -> Self {
        self.set(name, code.into());
        self
    }

    pub fn with_block(mut self, block: Block) -> Self {
        self.body.push(Statement::Block(block));
        self
    }

    pub fn with_blank(mut self) -> Self {
        self.body.push(Statement::Blank);
        self
    }

    /// The last label: the name of a resource, a variable or a module.
    pub fn name(&self) -> &str {
        self.labels.last().map_or("", String::as_str)
    }

    pub fn arguments(&self) -> impl Iterator<Item = (&str, &str)> {
        self.body.iter().filter_map(|statement| match statement {
            Statement::Argument { name, code } => Some((name.as_str(), code.as_str())),
            _ => None,
        })
    }

    pub fn blocks(&self) -> impl Iterator<Item = &Block> {
        self.body.iter().filter_map(|statement| match statement {
            Statement::Block(block) => Some(block),
            _ => None,
        })
    }

    pub fn get(&self, wanted: &str) -> Option<&str> {
        self.arguments()
            .find(|&(name, _)| name == wanted)
            .map(|(_, code)| code)
    }

    /// An argument that is a plain string.
    pub fn literal(&self, name: &str) -> Option<String> {
        super::unquote(self.get(name)?)
    }

    /// Replaces an argument, or adds it after the last one that precedes any nested block.
    pub fn set(&mut self, wanted: &str, value: String) {
        for statement in &mut self.body {
            if let Statement::Argument { name, code } = statement
                && name == wanted
            {
                *code = value;
                return;
            }
        }
        let leading = self
            .body
            .iter()
            .take_while(|statement| !matches!(statement, Statement::Block(_)))
            .count();
        let is_argument = |statement: &Statement| matches!(statement, Statement::Argument { .. });
        let at = match leading == self.body.len() {
            true => leading,
            false => self.body[..leading]
                .iter()
                .rposition(is_argument)
                .map_or(0, |last| last + 1),
        };
        self.body.insert(
            at,
            Statement::Argument {
                name: wanted.to_owned(),
                code: value,
            },
        );
    }

    /// Takes out the argument or the blocks of this name.
    pub fn take(&mut self, wanted: &str) -> Vec<Statement> {
        let is_wanted = |statement: &mut Statement| match statement {
            Statement::Argument { name, .. } => name == wanted,
            Statement::Block(block) => block.kind == wanted,
            _ => false,
        };
        self.body.extract_if(.., is_wanted).collect()
    }

    /// Every expression, those of nested blocks too.
    pub fn each_code<'a>(&'a self, visit: &mut impl FnMut(&'a str)) {
        for statement in &self.body {
            match statement {
                Statement::Argument { code, .. } => visit(code),
                Statement::Block(block) => block.each_code(visit),
                _ => {}
            }
        }
    }

    pub fn each_code_mut(&mut self, visit: &mut impl FnMut(&mut String)) {
        for statement in &mut self.body {
            match statement {
                Statement::Argument { code, .. } => visit(code),
                Statement::Block(block) => block.each_code_mut(visit),
                _ => {}
            }
        }
    }

    /// Blank lines end up around nested blocks and between groups, never doubled or at an end.
    fn write(&self, out: &mut String) {
        for comment in &self.comments {
            out.extend([comment, "\n"]);
        }
        *out += &self.kind;
        for label in &self.labels {
            out.extend([" \"", label, "\""]);
        }
        *out += " {\n";
        let empty = out.len();
        let mut wants_gap = false;
        for statement in &self.body {
            let is_block = matches!(statement, Statement::Block(_));
            if *statement == Statement::Blank {
                wants_gap = true;
                continue;
            }
            if (wants_gap || is_block) && out.len() > empty {
                out.push('\n');
            }
            wants_gap = is_block;
            match statement {
                Statement::Argument { name, code } => out.extend([name, " = ", code, "\n"]),
                Statement::Comment(comment) => out.extend([comment, "\n"]),
                Statement::Block(block) => block.write(out),
                Statement::Blank => {}
            }
        }
        out.truncate(out.len() - usize::from(out.len() == empty));
        *out += "}\n";
    }
}

/// Blocks as a formatted file.
pub fn print<'a>(blocks: impl IntoIterator<Item = &'a Block>) -> String {
    let mut text = String::new();
    for block in blocks {
        if !text.is_empty() {
            text.push('\n');
        }
        block.write(&mut text);
    }
    // Every expression was lexed, or quoted by us, on its way into a block.
    super::format(&text).unwrap_or(text)
}

/// The blocks of a file.
pub fn parse(text: &str) -> Result<Vec<Block>, String> {
    let tokens = lex::lex(text)?;
    let mut parser = Parser {
        text,
        rest: &tokens,
    };
    let blocks = parser
        .body(0)?
        .into_iter()
        .filter_map(|statement| match statement {
            Statement::Block(block) => Some(Ok(block)),
            Statement::Argument { name, .. } => {
                Some(Err(format!("`{name}` stands outside any block")))
            }
            _ => None,
        });
    blocks.collect()
}

struct Parser<'a> {
    text: &'a str,
    rest: &'a [Token<'a>],
}

impl<'a> Parser<'a> {
    fn body(&mut self, depth: usize) -> Result<Vec<Statement>, String> {
        let mut body = Vec::new();
        let mut at_line_start = false;
        while let Some(token) = self.rest.split_off_first() {
            match token.kind {
                Kind::Newline if at_line_start => body.push(Statement::Blank),
                Kind::Newline => {}
                Kind::Comment => body.push(Statement::Comment(token.text.to_owned())),
                Kind::Name if self.rest.first().is_some_and(|next| next.text == "=") => {
                    self.rest = &self.rest[1..];
                    let code = self
                        .expression()
                        .ok_or_else(|| format!("`{}` has no value", token.text))?;
                    // A trailing comment would have to be aligned with its neighbours: it moves up.
                    if let Some(comment) =
                        self.rest.first().filter(|next| next.kind == Kind::Comment)
                    {
                        body.push(Statement::Comment(comment.text.to_owned()));
                        self.rest = &self.rest[1..];
                    }
                    body.push(Statement::Argument {
                        name: token.text.to_owned(),
                        code: code.to_owned(),
                    });
                }
                Kind::Name if depth < limits::NESTING => {
                    let mut comments = Vec::new();
                    while let Some(Statement::Comment(comment)) =
                        body.pop_if(|last| matches!(last, Statement::Comment(_)))
                    {
                        comments.insert(0, comment);
                    }
                    let (kind, labels) = (token.text.to_owned(), self.labels(token.text)?);
                    body.push(Statement::Block(Block {
                        comments,
                        kind,
                        labels,
                        body: self.body(depth + 1)?,
                    }));
                }
                Kind::Symbol if token.text == "}" && depth > 0 => return Ok(body),
                _ => return Err(format!("`{}` is out of place", token.text)),
            }
            at_line_start = token.kind == Kind::Newline;
        }
        if depth == 0 {
            Ok(body)
        } else {
            Err("a block is not closed".to_owned())
        }
    }

    fn labels(&mut self, kind: &str) -> Result<Vec<String>, String> {
        let mut labels = Vec::new();
        loop {
            match self.rest.split_off_first() {
                Some(token) if token.text == "{" => return Ok(labels),
                Some(token) if token.kind == Kind::Name => labels.push(token.text.to_owned()),
                Some(token) if token.kind == Kind::String => {
                    labels.push(token.text[1..token.text.len() - 1].to_owned())
                }
                _ => return Err(format!("`{kind}` is followed by neither `=` nor `{{`")),
            }
        }
    }

    fn expression(&mut self) -> Option<&'a str> {
        let mut depth = 0;
        let length = self.rest.iter().position(|token| {
            depth += token.depth_change();
            depth < 0 || (depth == 0 && matches!(token.kind, Kind::Newline | Kind::Comment))
        });
        let tokens = self.rest.split_off(..length.unwrap_or(self.rest.len()))?;
        Some(&self.text[tokens.first()?.start..tokens.last()?.end()])
    }
}

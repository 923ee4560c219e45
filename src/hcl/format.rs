//! The layout that `terraform fmt` and `tofu fmt` ask for.
//!
//! No library serves: hcl-rs neither aligns `=` nor keeps comments, and hcl-edit only keeps a layout.

use unicode_segmentation::UnicodeSegmentation;

use super::lex::{self, Token, TokenKind};

/// Text that is laid out line by line.
pub(super) struct Layout {
    out: String,
    /// Brackets that each enclosing line left open. A line indents once, however many it opens.
    open: Vec<isize>,
    /// The latest `key = value` lines, whose `=` are aligned once the last of them is known.
    run: String,
    /// For each of those lines, where its key ends in `run`, and where the line does.
    ends: Vec<(usize, usize)>,
}

pub fn format(text: &str) -> Result<String, String> {
    let mut layout = Layout::new();
    layout.code(text)?;
    Ok(layout.finish())
}

impl Layout {
    pub fn new() -> Self {
        Self {
            out: String::with_capacity(512),
            open: Vec::new(),
            run: String::with_capacity(512),
            ends: Vec::with_capacity(16),
        }
    }

    /// Whole lines of any code.
    pub fn code(&mut self, text: &str) -> Result<(), String> {
        let tokens = lex::lex(text)?;
        for line in tokens.split_inclusive(|token| token.kind == TokenKind::Newline) {
            let line = without_newline(line);
            let level = indent(line, &mut self.open);
            match aligned_equals(line) {
                Some(at) => self.aligned(
                    level,
                    |run| write_tokens(&line[..at], run),
                    |run| write_tokens(&line[at..], run),
                ),
                None if line.is_empty() => self.blank_line(),
                None => self.unaligned(level, |out| write_tokens(line, out)),
            }
        }
        Ok(())
    }

    /// An argument whose value is on one line, and spaced as it must be.
    pub fn argument(&mut self, name: &str, value: &str) {
        self.aligned(
            self.open.len(),
            |run| *run += name,
            |run| run.extend(["= ", value]),
        );
    }

    /// A line that has no `=`, leaves no bracket open, and is spaced as it must be.
    pub fn line(&mut self, text: &str) {
        self.unaligned(self.open.len(), |out| *out += text);
    }

    pub fn blank_line(&mut self) {
        self.unaligned(0, |_| {});
    }

    /// The lines that `body` adds are indented.
    pub fn nested(&mut self, body: impl FnOnce(&mut Self)) {
        self.open.push(1);
        body(self);
        self.open.pop();
    }

    pub fn finish(mut self) -> String {
        self.end_run();
        self.out
    }

    fn aligned(
        &mut self,
        level: usize,
        key: impl FnOnce(&mut String),
        value: impl FnOnce(&mut String),
    ) {
        pad(&mut self.run, 2 * level);
        key(&mut self.run);
        let key_end = self.run.len();
        value(&mut self.run);
        self.ends.push((key_end, self.run.len()));
    }

    fn unaligned(&mut self, level: usize, text: impl FnOnce(&mut String)) {
        self.end_run();
        pad(&mut self.out, 2 * level);
        text(&mut self.out);
        self.out.push('\n');
    }

    fn end_run(&mut self) {
        if self.ends.is_empty() {
            return;
        }
        let starts = std::iter::once(0).chain(self.ends.iter().map(|(_, end)| *end));
        let lines = starts
            .zip(&self.ends)
            .map(|(start, &(key, end))| (&self.run[start..key], &self.run[key..end]));
        let widest = lines.clone().map(|(key, _)| width(key)).max().unwrap_or(0);
        for (key, value) in lines {
            self.out += key;
            pad(&mut self.out, widest - width(key) + 1);
            self.out += value;
            self.out.push('\n');
        }
        self.run.clear();
        self.ends.clear();
    }
}

fn pad(out: &mut String, spaces: usize) {
    const MANY: &str = "                                ";
    match MANY.get(..spaces) {
        Some(some) => *out += some,
        None => *out += &" ".repeat(spaces),
    }
}

fn without_newline<'a>(line: &'a [Token<'a>]) -> &'a [Token<'a>] {
    match line {
        [tokens @ .., last] if last.kind == TokenKind::Newline => tokens,
        _ => line,
    }
}

/// The position of a line's `=`. One that opens a value of several lines is not aligned.
fn aligned_equals(line: &[Token]) -> Option<usize> {
    let at = line.iter().position(|token| token.text == "=")?;
    (at > 0 && depth_change(&line[at..]) == 0).then_some(at)
}

fn depth_change(tokens: &[Token]) -> isize {
    tokens.iter().map(Token::depth_change).sum()
}

/// The level of a line, whose brackets are then entered in `open`.
fn indent(line: &[Token], open: &mut Vec<isize>) -> usize {
    let mut change = depth_change(line);
    if change > 0 {
        open.push(change);
        return open.len() - 1;
    }
    while change < 0
        && let Some(left_open) = open.pop()
    {
        change += left_open;
        if change > 0 {
            open.push(change);
        }
    }
    open.len()
}

/// In the columns that `fmt` counts.
fn width(key: &str) -> usize {
    if key.is_ascii() {
        key.len()
    } else {
        key.graphemes(true).count()
    }
}

fn write_tokens(tokens: &[Token], out: &mut String) {
    for (index, token) in tokens.iter().enumerate() {
        match token.kind {
            TokenKind::String | TokenKind::Heredoc => write_template(token.text, out),
            TokenKind::Comment => *out += token.text.trim_end(),
            _ => *out += token.text,
        }
        let before = index.checked_sub(1).map(|before| &tokens[before]);
        if let Some(next) = tokens.get(index + 1)
            && is_spaced(before, token, next)
        {
            out.push(' ');
        }
    }
}

/// A string keeps its text; only `${ }` and `%{ }` inside it are laid out.
fn write_template(text: &str, out: &mut String) {
    let mut copied = 0;
    for mut range in lex::interpolations(text) {
        // A `~` belongs to its brace.
        let code = &text[range.clone()];
        if code.starts_with('~') {
            range.start += 1;
        }
        if code.ends_with('~') {
            range.end -= 1;
        }
        if let Some(code) = text.get(range.clone()).and_then(interpolated) {
            *out += &text[copied..range.start];
            *out += &code;
            copied = range.end;
        }
    }
    *out += &text[copied..];
}

/// The code of an interpolation on one line, unless its line breaks may mean something.
fn interpolated(code: &str) -> Option<String> {
    let mut tokens = lex::lex(code).ok()?;
    if code.contains('\n') && tokens.iter().any(needs_lines) {
        return None;
    }
    tokens.retain(|token| token.kind != TokenKind::Newline);
    let mut line = String::new();
    write_tokens(&tokens, &mut line);
    // `fmt` keeps braces apart, and takes a leading sign for a subtraction.
    match tokens.first()?.text {
        "{" => line.insert(0, ' '),
        "-" => line.insert(1, ' '),
        _ => {}
    }
    if tokens.last()?.text == "}" {
        line.push(' ');
    }
    Some(line)
}

fn needs_lines(token: &Token) -> bool {
    token.text == "{" || matches!(token.kind, TokenKind::Heredoc | TokenKind::Comment)
}

fn ends_value(token: &Token) -> bool {
    token.kind != TokenKind::Symbol || token.depth_change() < 0
}

/// Whether a space stands between `token` and `next`.
fn is_spaced(before: Option<&Token>, token: &Token, next: &Token) -> bool {
    match (token.text, next.text) {
        (_, "(") if token.kind == TokenKind::Name => false,
        ("." | "::", _) | (_, "." | "::" | "," | "...") => false,
        (",", _) => true,
        ("in", _) if before.is_some_and(|before| before.kind == TokenKind::Name) => true,
        (_, "[") if ends_value(token) && token.kind != TokenKind::String => false,
        // A minus with no value before it is a sign, though `fmt` does not see that after `=>`.
        ("-", _) => before.is_some_and(|before| ends_value(before) || before.text == "=>"),
        ("{", "}") | ("!", _) => false,
        ("{", _) | (_, "}") => true,
        _ => token.depth_change() <= 0 && next.depth_change() >= 0,
    }
}

//! The layout that `terraform fmt` and `tofu fmt` ask for.
//!
//! No library serves: hcl-rs neither aligns `=` nor keeps comments, and hcl-edit only keeps a layout.

use unicode_segmentation::UnicodeSegmentation;

use super::lex::{self, Token, TokenKind};

/// A `key = value` line. Those that follow each other have their `=` aligned.
struct Aligned<'a> {
    /// With its indentation.
    key: String,
    /// From the `=` on.
    value: &'a [Token<'a>],
}

pub fn format(text: &str) -> Result<String, String> {
    let tokens = lex::lex(text)?;
    let mut out = String::with_capacity(text.len() + text.len() / 4);
    // Brackets that each enclosing line left open. A line indents once, however many it opens.
    let mut open: Vec<isize> = Vec::new();
    let mut run: Vec<Aligned> = Vec::new();
    for line in tokens.split_inclusive(|token| token.kind == TokenKind::Newline) {
        let line = without_newline(line);
        let indent = std::iter::repeat_n("  ", indent(line, &mut open));
        match aligned_equals(line) {
            Some(at) => {
                let mut key = String::with_capacity(32);
                key.extend(indent);
                write_tokens(&line[..at], &mut key);
                run.push(Aligned {
                    key,
                    value: &line[at..],
                });
            }
            None => {
                write_aligned(&mut run, &mut out);
                if !line.is_empty() {
                    out.extend(indent);
                    write_tokens(line, &mut out);
                }
                out.push('\n');
            }
        }
    }
    write_aligned(&mut run, &mut out);
    Ok(out)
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

fn write_aligned(run: &mut Vec<Aligned>, out: &mut String) {
    let widest = run.iter().map(|line| width(&line.key)).max().unwrap_or(0);
    for Aligned { key, value } in run.drain(..) {
        *out += &key;
        out.extend(std::iter::repeat_n(' ', widest - width(&key) + 1));
        write_tokens(value, out);
        out.push('\n');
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

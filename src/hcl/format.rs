//! The layout that `terraform fmt` and `tofu fmt` ask for.

use unicode_segmentation::UnicodeSegmentation;

use super::lex::{self, Kind, Token};

pub fn format(text: &str) -> Result<String, String> {
    let tokens = lex::lex(text)?;
    let mut out = String::with_capacity(text.len() + text.len() / 4);
    // Brackets that each enclosing line left open. A line indents once, however many it opens.
    let mut open: Vec<isize> = Vec::new();
    // Consecutive `key = value` lines, each as its indented key and its tokens from `=` on.
    let mut run: Vec<(String, &[Token])> = Vec::new();
    for line in tokens.split_inclusive(|token| token.kind == Kind::Newline) {
        let line = &line[..line.len() - usize::from(line[line.len() - 1].kind == Kind::Newline)];
        let indent = std::iter::repeat_n("  ", indent(line, &mut open));
        let equals = line.iter().position(|token| token.text == "=");
        match equals.filter(|&at| at > 0 && depth_change(&line[at..]) == 0) {
            Some(at) => {
                let mut key = String::with_capacity(32);
                key.extend(indent);
                write_tokens(&line[..at], &mut key);
                run.push((key, &line[at..]));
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

fn depth_change(tokens: &[Token]) -> isize {
    tokens.iter().map(Token::depth_change).sum()
}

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

fn write_aligned(run: &mut Vec<(String, &[Token])>, out: &mut String) {
    let width = |key: &str| {
        if key.is_ascii() {
            key.len()
        } else {
            key.graphemes(true).count()
        }
    };
    let widest = run.iter().map(|(key, _)| width(key)).max().unwrap_or(0);
    for (key, value) in run.drain(..) {
        *out += &key;
        out.extend(std::iter::repeat_n(' ', widest - width(&key) + 1));
        write_tokens(value, out);
        out.push('\n');
    }
}

fn write_tokens(tokens: &[Token], out: &mut String) {
    for (index, token) in tokens.iter().enumerate() {
        match token.kind {
            Kind::String | Kind::Heredoc => write_template(token.text, out),
            Kind::Comment => *out += token.text.trim_end(),
            _ => *out += token.text,
        }
        let before = index.checked_sub(1).map(|before| &tokens[before]);
        if tokens
            .get(index + 1)
            .is_some_and(|next| is_spaced(before, token, next))
        {
            out.push(' ');
        }
    }
}

/// A string keeps its text; only `${ }` and `%{ }` inside it are laid out.
fn write_template(text: &str, out: &mut String) {
    let mut copied = 0;
    for range in lex::interpolations(text) {
        // A `~` belongs to its brace.
        let code = &text[range.clone()];
        let range = range.start + usize::from(code.starts_with('~'))
            ..range.end - usize::from(code.ends_with('~'));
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
    let needs_lines =
        |token: &Token| token.text == "{" || matches!(token.kind, Kind::Heredoc | Kind::Comment);
    if code.contains('\n') && tokens.iter().any(needs_lines) {
        return None;
    }
    tokens.retain(|token| token.kind != Kind::Newline);
    let mut line = String::new();
    write_tokens(&tokens, &mut line);
    // `fmt` keeps braces apart, and takes a leading sign for a subtraction.
    match tokens.first()?.text {
        "{" => line.insert(0, ' '),
        "-" => line.insert(1, ' '),
        _ => {}
    }
    line.extend((tokens.last()?.text == "}").then_some(' '));
    Some(line)
}

fn is_spaced(before: Option<&Token>, token: &Token, next: &Token) -> bool {
    let ends_value = |token: &Token| token.kind != Kind::Symbol || token.depth_change() < 0;
    match (token.text, next.text) {
        (_, "(") if token.kind == Kind::Name => false,
        ("." | "::", _) | (_, "." | "::" | "," | "...") => false,
        (",", _) => true,
        ("in", _) if before.is_some_and(|before| before.kind == Kind::Name) => true,
        (_, "[") if ends_value(token) && token.kind != Kind::String => false,
        // A minus with no value before it is a sign, though `fmt` does not see that after `=>`.
        ("-", _) => before.is_some_and(|before| ends_value(before) || before.text == "=>"),
        ("{", "}") | ("!", _) => false,
        ("{", _) | (_, "}") => true,
        _ => token.depth_change() <= 0 && next.depth_change() >= 0,
    }
}

//! Values to YAML, as a person would write it.

use serde_json::Value;

const WIDTH: usize = 100;

/// A whole file: block style at the top, flow style for what fits on a line.
pub fn document(value: &Value) -> String {
    match Indent::default().block(value, 0).strip_prefix('\n') {
        Some(lines) => format!("{lines}\n"),
        None => flow(value) + "\n",
    }
}

/// A value on one line, fit to stand inside `[]` or `{}`.
pub fn flow(value: &Value) -> String {
    match value {
        Value::String(text) if text.contains([',', '[', ']', '{', '}', '?', ':']) => {
            double_quoted(text)
        }
        Value::String(text) => scalar(text),
        Value::Array(items) => {
            let items: Vec<String> = items.iter().map(flow).collect();
            format!("[{}]", items.join(", "))
        }
        Value::Object(pairs) => {
            let pairs = pairs
                .iter()
                .map(|(name, value)| format!("{}: {}", key(name), flow(value)));
            format!("{{{}}}", pairs.collect::<Vec<_>>().join(", "))
        }
        other => other.to_string(),
    }
}

pub fn key(name: &str) -> String {
    flow(&name.into())
}

/// Text as a value in block style, in quotes if any reader could take it for something else.
pub fn scalar(text: &str) -> String {
    if is_plain(text) {
        text.to_owned()
    } else {
        double_quoted(text)
    }
}

/// Text in the quotes that `sample` has, if it has any.
pub(super) fn quoted_like(sample: &str, text: &str) -> Option<String> {
    match sample.chars().next()? {
        '\'' if text.chars().all(is_printable) => Some(format!("'{}'", text.replace('\'', "''"))),
        '\'' | '"' => Some(double_quoted(text)),
        _ => None,
    }
}

/// The number of spaces that each level adds.
#[derive(Clone, Copy)]
pub(super) struct Indent(pub usize);

impl Default for Indent {
    fn default() -> Self {
        Self(2)
    }
}

impl Indent {
    /// What follows `key:`, where the key starts at `column` and the colon ends at `used`.
    pub fn after_key(self, value: &Value, column: usize, used: usize) -> String {
        let line = match value {
            Value::String(text) if suits_literal(text) => return literal(text, column + self.0),
            Value::String(text) => return format!(" {}", scalar(text)),
            _ => flow(value),
        };
        let fits = used + 1 + line.chars().count() <= WIDTH && suits_flow(value);
        if fits {
            return format!(" {line}");
        }
        // A scalar or an empty collection has no block form.
        let lines = self.block(value, column + self.0);
        if lines.is_empty() {
            format!(" {line}")
        } else {
            lines
        }
    }

    /// `NAME: VALUE`, where the name starts at `column`.
    pub fn pair(self, name: &str, value: &Value, column: usize) -> String {
        let head = key(name) + ":";
        let used = column + head.chars().count();
        head + &self.after_key(value, column, used)
    }

    /// What follows a dash at `column`.
    pub fn after_dash(self, value: &Value, column: usize) -> String {
        let written = self.after_key(value, column, column + 1);
        if written.starts_with('\n') {
            // A block starts on the dash's own line.
            format!(" {}", self.block(value, column + 2).trim_start())
        } else {
            written
        }
    }

    /// The entries of a collection, each after a line break.
    fn block(self, value: &Value, column: usize) -> String {
        let entries: Vec<String> = match value {
            Value::Array(items) => items
                .iter()
                .map(|item| format!("-{}", self.after_dash(item, column)))
                .collect(),
            Value::Object(pairs) => pairs
                .iter()
                .map(|(name, value)| self.pair(name, value, column))
                .collect(),
            _ => Vec::new(),
        };
        entries
            .iter()
            .map(|entry| format!("\n{:column$}{entry}", ""))
            .collect()
    }
}

/// A map of maps is an outline, and reads best in block style. So does anything deeply nested.
fn suits_flow(value: &Value) -> bool {
    let is_outline = value
        .as_object()
        .is_some_and(|pairs| pairs.values().all(Value::is_object));
    !is_outline && map_depth(value) <= 2
}

/// Text of several lines counts as deep, so that it gets a block of its own.
fn map_depth(value: &Value) -> usize {
    match value {
        Value::Array(items) => items.iter().map(map_depth).max().unwrap_or(0),
        Value::Object(pairs) => 1 + pairs.values().map(map_depth).max().unwrap_or(0),
        Value::String(text) if suits_literal(text) => 3,
        _ => 0,
    }
}

/// Whether text of several lines can follow `|` as it is, with no escape or indentation indicator.
fn suits_literal(text: &str) -> bool {
    let body = text.strip_suffix('\n').unwrap_or(text);
    body.contains('\n')
        && body.trim() == body
        && body
            .split('\n')
            .all(|line| !line.ends_with(' ') && line.chars().all(is_printable))
}

fn literal(text: &str, column: usize) -> String {
    let header = if text.ends_with('\n') { " |" } else { " |-" };
    let mut written = header.to_owned();
    for line in text.lines() {
        let indentation = if line.is_empty() { 0 } else { column };
        written += &format!("\n{:indentation$}{line}", "");
    }
    written
}

/// Whether readers of both YAML 1.1 and 1.2 take this for text without quotes.
fn is_plain(text: &str) -> bool {
    const WORDS: [&str; 11] = [
        "y", "n", "yes", "no", "on", "off", "true", "false", "null", ".inf", ".nan",
    ];
    text.starts_with(|c: char| c.is_alphanumeric() || "/._$(".contains(c))
        && text
            .chars()
            .all(|c| is_printable(c) && (c == ' ' || !c.is_whitespace()))
        && !text.ends_with([' ', ':'])
        && !text.contains(": ")
        && !text.contains(" #")
        && !WORDS.iter().any(|word| word.eq_ignore_ascii_case(text))
        && !looks_numeric(text)
}

/// Numbers in any base, `1_000`, `12:30` and dates, as YAML 1.1 has them. An IP address is none.
fn looks_numeric(text: &str) -> bool {
    let starts_as_number = text.starts_with(|c: char| c.is_ascii_digit() || c == '.');
    if !starts_as_number || text.parse::<std::net::Ipv4Addr>().is_ok() {
        return false;
    }
    let after_base = ["0x", "0o", "0b"]
        .iter()
        .find_map(|base| text.strip_prefix(base));
    let starts_with_year = text
        .get(..5)
        .is_some_and(|year| year.ends_with('-') && is_digits_and(year, "-"));
    is_digits_and(text, "._:eE+-")
        || after_base.is_some_and(|digits| is_digits_and(digits, "abcdefABCDEF_"))
        || (starts_with_year && is_digits_and(text, "-:.+ TtZ"))
}

fn is_digits_and(text: &str, others: &str) -> bool {
    text.chars()
        .all(|c| c.is_ascii_digit() || others.contains(c))
}

fn is_printable(c: char) -> bool {
    !c.is_control()
        && !matches!(
            c,
            '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}'
        )
}

fn double_quoted(text: &str) -> String {
    let escaped = text.chars().map(|c| match c {
        '"' | '\\' | '\n' | '\r' | '\t' => c.escape_default().to_string(),
        _ if is_printable(c) => c.to_string(),
        _ => format!("\\u{:04x}", c as u32),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

#[cfg(test)]
pub(super) mod tests {
    use serde_json::{Value, json};

    use super::{document, scalar};
    use crate::diagnostic::Diagnostics;
    use crate::yaml::parse;

    pub fn any_text(random: &mut fastrand::Rng) -> String {
        let pieces = "web|GRA11|no|null|~|1|.|30|e|0x|-|:|,|#|'|\"|\\|[|]|{|}|*|&|!|?|%|@|`|>|<<|---|é|漢| | |\n|\n|\t|\r|\u{85}|\u{a0}|\u{feff}";
        let pieces: Vec<&str> = pieces.split('|').chain(["|"]).collect();
        (0..random.usize(..5))
            .map(|_| pieces[random.usize(..pieces.len())])
            .collect()
    }

    pub fn any_value(random: &mut fastrand::Rng, depth: usize) -> Value {
        let size = 0..random.usize(..4);
        match random.usize(..if depth == 0 { 4 } else { 8 }) {
            0 => random.choice([json!(true), json!(7), json!(-1.5)]).unwrap(),
            1 => "a long piece of text "
                .repeat(random.usize(1..4))
                .trim()
                .into(),
            2 | 3 => any_text(random).into(),
            4 | 5 => size.map(|_| any_value(random, depth - 1)).collect(),
            _ => size
                .map(|_| (any_text(random), any_value(random, depth - 1)))
                .collect(),
        }
    }

    #[test]
    fn any_value_reads_back_as_itself() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..1000 {
            let value = json!({"top": any_value(&mut random, 4)});
            let text = document(&value);
            let ours = parse(&text, 0, &mut Diagnostics::default()).map(|node| node.to_json());
            assert_eq!(ours.as_ref(), Some(&value), "{text}");
            assert_eq!(
                serde_yaml::from_str::<Value>(&text).ok(),
                Some(value),
                "{text}"
            );
        }
    }

    #[test]
    fn quotes_only_what_a_reader_could_mistake() {
        for text in [
            "no",
            "NO",
            "y",
            "1.30",
            "007",
            "1_000",
            "12:30",
            "1e5",
            "0x1F",
            "2026-01-31",
            "a: b",
            "",
        ] {
            assert_eq!(scalar(text), format!("\"{text}\""));
        }
        for text in [
            "Ubuntu 24.04",
            "10.0.0.0/24",
            "1.1.1.1",
            "1a1a",
            "https://a.example/v3",
            "a, b",
        ] {
            assert_eq!(scalar(text), text);
        }
    }

    #[test]
    fn uses_flow_style_for_what_fits() {
        let value = json!({"instances": {
            "web": {"copies": 2, "networks": ["public", "a,b"]},
            "db": {"user_data": "#!/bin/sh\ntrue\n"},
            "far": {"rules": [{"from": "x".repeat(90), "ports": 22}]},
        }});
        let expected = format!(
            "instances:
  web: {{copies: 2, networks: [public, \"a,b\"]}}
  db:
    user_data: |
      #!/bin/sh
      true
  far:
    rules:
      - from: {}
        ports: 22
",
            "x".repeat(90)
        );
        assert_eq!(document(&value), expected);
    }
}

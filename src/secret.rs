//! Recognises secrets, so that they are neither written nor printed.

use std::ops::Range;

use heck::ToSnakeCase;

const NAMES: [&str; 14] = [
    "password",
    "passwd",
    "passphrase",
    "secret",
    "token",
    "secret_key",
    "access_key",
    "api_key",
    "apikey",
    "private_key",
    "consumer_key",
    "application_key",
    "admin_pass",
    "sync_key",
];

/// Whether a key or an argument of this name holds a secret.
pub fn is_name(name: &str) -> bool {
    let lower = name.to_ascii_lowercase();
    let could_be = NAMES
        .iter()
        .any(|secret| lower.ends_with(&secret[secret.len() - 3..]));
    could_be && {
        let name = format!("_{}", name.to_snake_case());
        NAMES.iter().any(|secret| {
            name.strip_suffix(secret)
                .is_some_and(|rest| rest.ends_with('_'))
        })
    }
}

/// What secret a text holds, whatever it is called.
pub fn found_in(text: &str) -> Option<&'static str> {
    if text.contains("PRIVATE KEY-----") || text.contains("PuTTY-User-Key-File") {
        return Some("a private key");
    }
    // Placeholders, commands and password hashes start with one of these, and give nothing away.
    let is_literal = |value: &str| {
        let value = value.trim().trim_matches(['"', '\'']);
        !value.is_empty()
            && !value.starts_with(['$', '{', '`', '!', '*', '%', '<', '/', '|', '>'])
            && !value.starts_with("var.")
            && !matches!(
                value.to_ascii_lowercase().as_str(),
                "true" | "false" | "yes" | "no" | "random"
            )
    };
    let holds_password = |line: &str| {
        url_password(line).is_some_and(|range| is_literal(&line[range]))
            || assigned_secret(line).is_some_and(|at| is_literal(&line[at..]))
    };
    text.lines().any(holds_password).then_some("a password")
}

/// Stars out whatever might be a secret in text that is about to be shown, keeping its length.
pub fn mask(text: &str) -> String {
    let mask_line = |line: &str| {
        let mut line = line.to_owned();
        let body = line.trim().trim_start_matches(['+', '-']).trim();
        let is_base64 = |c: char| c.is_ascii_alphanumeric() || "+/=".contains(c);
        let from = if body.len() >= 40 && body.chars().all(is_base64) {
            Some(0)
        } else {
            line.find("PRIVATE KEY-----")
                .map(|at| at + "PRIVATE KEY-----".len())
        };
        let assigned =
            assigned_secret(&line).filter(|&at| !line[at..].trim_start().starts_with('{'));
        let end = line.len();
        for range in [
            from.map(|at| at..end),
            assigned.map(|at| at..end),
            url_password(&line),
        ] {
            star_out(&mut line, range.unwrap_or_default());
        }
        line
    };
    text.split_inclusive('\n').map(mask_line).collect()
}

pub fn star_out(text: &mut String, range: Range<usize>) {
    let star = |byte: u8| {
        if byte.is_ascii_whitespace() {
            char::from(byte)
        } else {
            '*'
        }
    };
    let stars: String = text[range.clone()].bytes().map(star).collect();
    text.replace_range(range, &stars);
}

/// Where the value starts in `password: VALUE` or `OS_PASSWORD=VALUE`.
fn assigned_secret(line: &str) -> Option<usize> {
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
    let mut start = 0;
    line.match_indices([':', '='])
        .map(|(at, _)| at)
        .find_map(|at| {
            let before =
                line[std::mem::replace(&mut start, at)..at].trim_end_matches([' ', '"', '\'']);
            is_name(&before[before.trim_end_matches(is_word).len()..]).then_some(at + 1)
        })
}

/// The password in `scheme://user:PASSWORD@host`.
fn url_password(line: &str) -> Option<Range<usize>> {
    line.match_indices("://").find_map(|(at, _)| {
        let authority = line[at + 3..].split(['/', ' ']).next()?;
        let user = &authority[..authority.rfind('@')?];
        Some(at + 3 + user.find(':')? + 1..at + 3 + user.len())
    })
}

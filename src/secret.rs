//! Recognises secrets, so that they are neither written nor printed.

use std::ops::Range;

use heck::ToSnakeCase;

use crate::catalog::BACKENDS;

/// The last words of the name of a secret.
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

/// Further last words that mean a credential in a header, a query, a connection string or an
/// option of a command. Elsewhere they are too often something else.
const CREDENTIAL_NAMES: [&str; 13] = [
    "authorization",
    "authentication",
    "auth",
    "auth_key",
    "cookie",
    "credential",
    "functions_key",
    "jwt",
    "pgpassword",
    "sig",
    "signature",
    "sslpassword",
    "subscription_key",
];

/// How the first and the last line of a PEM private key end.
pub const PRIVATE_KEY_LINE: &str = "PRIVATE KEY-----";

/// Whether a key or an argument of this name holds a secret.
pub fn is_name(name: &str) -> bool {
    // Every key of an inventory comes here, and few get as far as the slower change of case.
    ends_like_a_name(name) && ends_in_words(name, &NAMES)
}

/// The same for a name in a request or on a command line.
pub fn is_credential_name(name: &str) -> bool {
    is_name(name) || ends_in_words(name, &CREDENTIAL_NAMES)
}

/// Masking costs nothing, so it goes by every name that may be a secret's anywhere.
fn is_masked_name(name: &str) -> bool {
    let is_of_backend = BACKENDS.iter().any(|it| it.secrets.contains_key(name));
    // An account's `auth` says only how it signs in.
    is_of_backend || (name != "auth" && is_credential_name(name))
}

fn ends_in_words(name: &str, endings: &[&str]) -> bool {
    let words = name.to_snake_case();
    endings
        .iter()
        .any(|ending| match words.strip_suffix(ending) {
            Some(before) => before.is_empty() || before.ends_with('_'),
            None => false,
        })
}

/// Compares only the last three letters, which are the same however the words are joined.
fn ends_like_a_name(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    NAMES
        .iter()
        .any(|secret| name.ends_with(&secret[secret.len() - 3..]))
}

/// What secret a text holds, whatever it is called.
pub fn found_in(text: &str) -> Option<&'static str> {
    if text.contains(PRIVATE_KEY_LINE) || text.contains("PuTTY-User-Key-File") {
        Some("a private key")
    } else if text.lines().any(holds_password) {
        Some("a password")
    } else {
        None
    }
}

fn holds_password(line: &str) -> bool {
    url_password(line).is_some_and(|range| is_literal(&line[range]))
        || assigned_secret(line, is_name).is_some_and(|start| is_literal(&line[start..]))
}

/// Whether a value is the secret itself. Placeholders, commands, paths, password hashes and
/// switches give nothing away.
fn is_literal(value: &str) -> bool {
    const SWITCHES: [&str; 5] = ["true", "false", "yes", "no", "random"];
    let value = value.trim().trim_matches(['"', '\'']);
    !value.is_empty()
        && !value.starts_with(['$', '{', '`', '!', '*', '%', '<', '/', '|', '>'])
        && !value.starts_with("var.")
        && !SWITCHES.iter().any(|word| word.eq_ignore_ascii_case(value))
}

/// Stars out whatever might be a secret in text that is about to be shown, keeping its length.
pub fn mask(text: &str) -> String {
    text.split_inclusive('\n').map(mask_line).collect()
}

fn mask_line(line: &str) -> String {
    let mut masked = line.to_owned();
    if let Some(start) = key_material(line) {
        star_out(&mut masked, start..line.len());
    }
    // `{hcl: var.NAME}` is no secret, and the reader needs to see it.
    if let Some(start) = assigned_secret(line, is_masked_name)
        && !line[start..].trim_start().starts_with('{')
    {
        star_out(&mut masked, start..line.len());
    }
    if let Some(start) = after_secret_word(line) {
        star_out(&mut masked, start..line.len());
    }
    if let Some(range) = url_password(line) {
        star_out(&mut masked, range);
    }
    masked
}

/// Puts a star in place of each byte but blanks, so that positions in the text stay right.
pub fn star_out(text: &mut String, range: Range<usize>) {
    let mut stars = String::new();
    for byte in text[range.clone()].bytes() {
        stars.push(if byte.is_ascii_whitespace() {
            byte.into()
        } else {
            '*'
        });
    }
    text.replace_range(range, &stars);
}

/// Where what may be part of a private key starts: a long line of base64, in a diff or not, or
/// whatever follows a key's first line.
fn key_material(line: &str) -> Option<usize> {
    let body = line.trim().trim_start_matches(['+', '-']).trim();
    if body.len() >= 40 && body.chars().all(is_base64) {
        return Some(0);
    }
    Some(line.find(PRIVATE_KEY_LINE)? + PRIVATE_KEY_LINE.len())
}

fn is_base64(c: char) -> bool {
    c.is_ascii_alphanumeric() || "+/=".contains(c)
}

/// Where the value starts in `password: VALUE` or `OS_PASSWORD=VALUE`.
fn assigned_secret(line: &str, is_name: fn(&str) -> bool) -> Option<usize> {
    let mut previous_sign = 0;
    for (sign, _) in line.match_indices([':', '=']) {
        if is_name(last_word(&line[previous_sign..sign])) {
            return Some(sign + 1);
        }
        previous_sign = sign;
    }
    None
}

/// The name that ends a text, before any blanks and quotes.
pub fn last_word(text: &str) -> &str {
    let text = text.trim_end_matches([' ', '"', '\'']);
    let before = text.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-');
    &text[before.len()..]
}

/// Where the value starts in `Bearer VALUE` or in `"--token", "VALUE"`.
fn after_secret_word(line: &str) -> Option<usize> {
    line.match_indices([' ', ',']).find_map(|(at, _)| {
        let word = last_word(line[..at].rsplit([' ', ',']).next()?);
        let is_option = word.starts_with("--") && is_credential_name(word);
        (is_option || word == "Bearer").then_some(at + 1)
    })
}

/// The password in `scheme://user:PASSWORD@host`.
fn url_password(line: &str) -> Option<Range<usize>> {
    line.match_indices("://").find_map(|(at, separator)| {
        let start = at + separator.len();
        let authority = line[start..].split(['/', ' ']).next()?;
        let (credentials, _host) = authority.rsplit_once('@')?;
        let (user, _password) = credentials.split_once(':')?;
        Some(start + user.len() + 1..start + credentials.len())
    })
}

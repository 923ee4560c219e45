//! Finds the secrets in a backend's settings, which would be written to `backend.tf` and the lock.
//!
//! Nothing in a backend is expanded. So a value that elsewhere passes for a placeholder, such as
//! `$word` or `%40word`, is here the secret itself.

use super::spelling::Url;
use crate::catalog::{self, BackendType};
use crate::diagnostic::{Diagnostic, Diagnostics, leak};
use crate::secret;
use crate::yaml::{Node, Pair, Value};

/// Reports each secret under a stack's `backend` and takes it out, so that no message can quote it.
pub fn take_out_secrets(backend: &Node, diagnostics: &mut Diagnostics) -> Node {
    backend.map_children(|named, settings| {
        let known = named.and_then(|pair| catalog::backend_type(&pair.key));
        settings.map_children(|setting, value| match setting {
            Some(setting) => take_out_of(setting, known, diagnostics),
            None => value.clone(),
        })
    })
}

fn take_out_of(setting: &Pair, known: Option<&BackendType>, diagnostics: &mut Diagnostics) -> Node {
    let (name, value) = (&*setting.key, &setting.value);
    let whole = known.and_then(|known| known.secrets.get(name));
    let inside = known.and_then(|known| known.may_hold_secrets.get(name));
    let mut found = Vec::new();
    if whole.is_some() || secret::is_name(name) {
        let takes_path = known.is_some_and(|known| known.or_paths.iter().any(|it| it == name));
        if is_given(value) && !(takes_path && value.text().is_some_and(is_path)) {
            found.push(value);
        }
    } else {
        search(value, inside.is_some(), &mut found);
    }
    if found.is_empty() {
        return value.clone();
    }
    let variable = whole.or(inside).and_then(Option::as_deref);
    for secret in found {
        diagnostics.push(refusal(name, variable, whole.is_none(), secret));
    }
    value.with(Value::Invalid)
}

fn is_given(value: &Node) -> bool {
    value.text().is_some_and(|text| !text.is_empty()) && value.boolean().is_none()
}

/// A key in base64 can have slashes too, but is padded with `=`.
fn is_path(text: &str) -> bool {
    text.contains(['/', '\\', '.']) && !text.trim_end().ends_with('=') && !is_long_base64(text)
}

fn is_long_base64(text: &str) -> bool {
    let is_base64 = |c: char| c.is_ascii_alphanumeric() || "+/".contains(c);
    text.len() == 43 && text.chars().all(is_base64)
}

/// Adds each secret in a value. `is_suspect` is for a setting that is known to carry
/// some: in any other, a word such as `auth` is only part of a name.
fn search<'a>(value: &'a Node, is_suspect: bool, found: &mut Vec<&'a Node>) {
    if value
        .text()
        .is_some_and(|text| holds_secret(text, is_suspect))
    {
        found.push(value);
    }
    for pair in value.pairs() {
        let is_named =
            secret::is_name(&pair.key) || is_suspect && secret::is_credential_name(&pair.key);
        if is_named && is_given(&pair.value) {
            found.push(&pair.value);
        } else {
            search(&pair.value, is_suspect, found);
        }
    }
    let mut follows_option = false;
    for item in value.items() {
        let text = item.text().unwrap_or_default();
        if follows_option && is_given(item) && !text.starts_with('-') {
            found.push(item);
        } else {
            search(item, is_suspect, found);
        }
        follows_option = is_suspect && is_secret_option(text);
    }
}

/// Such as `--token`, whose value is the next word of a command line.
fn is_secret_option(word: &str) -> bool {
    word.starts_with('-') && !word.contains('=') && secret::is_credential_name(word)
}

fn holds_secret(text: &str, is_suspect: bool) -> bool {
    let may_be_url = is_suspect || text.contains("://");
    let has_login = may_be_url && !Url::split(text).password.is_empty();
    let is_header = text.starts_with("Bearer ") || text.starts_with("Basic ");
    has_login
        || secret::found_in(text).is_some()
        || is_suspect && (is_header || assigns_secret(text))
}

/// Whether it has `NAME=VALUE` for the name of a credential, as a query or a connection string may.
fn assigns_secret(text: &str) -> bool {
    text.match_indices('=').any(|(sign, _)| {
        let value = text[sign + 1..].trim_start();
        let is_empty = value.is_empty() || value.starts_with('&') || value.starts_with("''");
        !is_empty && secret::is_credential_name(secret::last_word(&text[..sign]))
    })
}

fn refusal(setting: &str, variable: Option<&str>, is_inside: bool, value: &Node) -> Diagnostic {
    let way = match variable {
        Some(variable) => format!("export {variable}"),
        None => "give it to `init -backend-config=FILE`, from a file that git ignores".to_owned(),
    };
    let help = if is_inside && !secret::is_name(setting) {
        format!("take the secret out of `{setting}`; or leave `{setting}` out, and {way}")
    } else {
        format!("leave `{setting}` out, and {way}")
    };
    let what = value.text().and_then(secret::found_in);
    Diagnostic {
        help: vec![help],
        ..leak(what.unwrap_or("a credential"), value.span)
    }
}

//! A list of choices, as a schema that an editor can both offer and check.

use serde_json::{Value, json};

/// Offers the names, and accepts them in any letter case, which `enum` would not.
pub(super) fn one_of(names: &[impl AsRef<str>], expected: &str) -> Value {
    let examples: Vec<&str> = names.iter().map(AsRef::as_ref).collect();
    json!({
        "examples": examples,
        "pattern": any_case(&examples),
        "patternErrorMessage": format!("Expected {expected}."),
    })
}

/// A pattern for exactly these names.
pub(super) fn any_case(names: &[&str]) -> String {
    let names: Vec<String> = names
        .iter()
        .map(|name| name.chars().map(either_case).collect())
        .collect();
    format!("^({})$", names.join("|"))
}

fn either_case(c: char) -> String {
    match c {
        _ if c.is_ascii_alphabetic() => {
            format!("[{}{}]", c.to_ascii_uppercase(), c.to_ascii_lowercase())
        }
        '.' | '+' => format!("[{c}]"),
        _ => c.to_string(),
    }
}

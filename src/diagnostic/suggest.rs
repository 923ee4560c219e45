//! Wording for choices and commands.

/// The choice within two edits of what was written, in any letter case.
pub fn nearest<'a>(written: &str, choices: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let written = written.to_lowercase();
    // Two edits turn a short word into almost any other.
    let most_edits = if written.len() > 3 { 2 } else { 1 };
    let mut nearest = None;
    let mut fewest_edits = most_edits + 1;
    for choice in choices {
        // The lengths rule most choices out, and are far quicker to compare.
        if choice.len().abs_diff(written.len()) > most_edits {
            continue;
        }
        let edits = strsim::osa_distance(&written, &choice.to_lowercase());
        if edits < fewest_edits {
            nearest = Some(choice);
            fewest_edits = edits;
        }
    }
    nearest
}

/// "`a`, `b`, `c`", cut short when there are many.
pub fn list<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> String {
    const SHOWN: usize = 30;
    let names: Vec<String> = names
        .into_iter()
        .map(|name| format!("`{}`", name.as_ref()))
        .collect();
    match names.len() {
        0..=SHOWN => names.join(", "),
        all => format!("{} and {} more", names[..SHOWN].join(", "), all - SHOWN),
    }
}

/// Text as one word of a shell command.
pub fn shell_word(text: &str) -> String {
    let is_plain = !text.is_empty()
        && text
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "-_./:@=,+".contains(c));
    if is_plain {
        text.to_owned()
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}

//! Which texts can stand as names in HCL.

/// Each of these means something else in a module call, so the engines refuse a variable of that name.
const RESERVED: [&str; 11] = [
    "_",
    "count",
    "depends_on",
    "for_each",
    "ignore_nested_deprecations",
    "lifecycle",
    "locals",
    "provider",
    "providers",
    "source",
    "version",
];

pub fn is_identifier(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') && is_word(text)
}

/// Whether the text can be a part of an identifier.
pub fn is_word(text: &str) -> bool {
    !text.is_empty()
        && text
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-')
}

/// Whether no variable can have this name.
pub fn is_reserved(name: &str) -> bool {
    RESERVED.contains(&name)
}

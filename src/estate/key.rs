//! Keys for the inventory, made from names in the cloud.

/// Room is left for a number that tells two keys apart.
pub const KEY_LENGTH: usize = 56;

pub fn is_key_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '-' || c == '_'
}

/// The key nearest to a name. One that would not start with a letter, or would be `reserved`,
/// starts with the singular of `plural`.
pub fn as_key(name: &str, plural: &str, reserved: &[&str]) -> String {
    let words: Vec<&str> = name
        .split(|c| !is_key_character(c))
        .filter(|word| !word.is_empty())
        .collect();
    let mut key = words.join("-");
    if !key.starts_with(|c: char| c.is_ascii_alphabetic()) || reserved.contains(&key.as_str()) {
        key = format!("{}-{key}", plural.trim_end_matches('s'));
    }
    key.truncate(KEY_LENGTH);
    key.trim_end_matches(['-', '_']).to_owned()
}

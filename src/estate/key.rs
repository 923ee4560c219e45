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
        key = format!("{}-{key}", singular(plural));
    }
    key.truncate(KEY_LENGTH);
    key.trim_end_matches(['-', '_']).to_owned()
}

fn singular(plural: &str) -> String {
    match plural.strip_suffix("ies") {
        Some(stem) => format!("{stem}y"),
        None => plural.trim_end_matches('s').to_owned(),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_name_that_starts_with_a_digit_gets_the_singular_of_its_kind() {
        assert_eq!(super::as_key("1st", "registries", &[]), "registry-1st");
        assert_eq!(super::as_key("1st", "volumes", &[]), "volume-1st");
    }
}

//! The one digest that the lock uses, for files, arguments and history.

/// XXH3, to notice a change, not to withstand a forger.
pub fn digest(text: &str) -> String {
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(text.as_bytes()))
}

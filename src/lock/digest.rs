//! The one digest that the lock uses, for files, arguments and history.

/// XXH3, to notice a change, not to withstand a forger.
pub fn digest(text: &str) -> String {
    let hash = xxhash_rust::xxh3::xxh3_64(text.as_bytes());
    // As `{:016x}`, which takes longer than the hash itself.
    let digits = (0..16)
        .rev()
        .map(|place| (hash >> (4 * place)) as usize & 15);
    digits
        .map(|digit| char::from(b"0123456789abcdef"[digit]))
        .collect()
}

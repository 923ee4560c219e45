//! What a new project is made from, and its first files.

mod account;

pub use account::{Account, Auth, Cloud};

/// The nearest thing to `text` that can name a project or an account.
pub fn name_from(text: &str) -> Option<String> {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| !word.is_empty());
    let name = words.collect::<Vec<_>>().join("-");
    Some(name[name.find(|c: char| c.is_ascii_alphabetic())?..].to_owned())
}

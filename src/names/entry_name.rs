//! The name of an entry within its stack.

use super::text::{joined, text_name};

text_name! {
    /// `KIND.KEY`, such as `volumes.data`.
    EntryName
}

impl EntryName {
    pub fn new(kind: &str, key: &str) -> Self {
        Self(joined([kind, ".", key]))
    }

    pub fn kind(&self) -> &str {
        self.0.split_once('.').map_or("", |(kind, _)| kind)
    }

    pub fn key(&self) -> &str {
        self.0.split_once('.').map_or("", |(_, key)| key)
    }
}

//! An entry that is being expanded.

use std::collections::HashSet;

use crate::model::stack::Stack;
use crate::schema::Kind;
use crate::yaml::Pair;

pub(super) struct Entry<'a> {
    pub kind: &'static Kind,
    /// With its blueprints and defaults merged in.
    pub pair: &'a Pair,
    pub stack: &'a Stack,
    /// Every name of a place in any stack, in lower case.
    pub selectors: &'a HashSet<String>,
}

impl Entry<'_> {
    /// Whether a key names a place, if only one that another stack has.
    pub fn is_selector(&self, key: &str) -> bool {
        self.selectors.contains(&key.to_ascii_lowercase())
    }
}

//! What the inventory says that bears on a comparison, and that a record does not keep: where
//! things stand in the YAML, and what they were called before.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use super::former::Former;
use crate::names::{Address, EntryName, PlaceId};
use crate::source::Span;

pub(super) struct Declared {
    pub stack: Span,
    pub backend: Span,
    /// By key.
    pub accounts: BTreeMap<String, DeclaredAccount>,
    /// One for each resource of the new record.
    pub resources: HashMap<Address, DeclaredResource>,
    /// Each entry that is `existing`, with its place.
    pub looked_up: BTreeSet<(EntryName, PlaceId)>,
}

pub(super) struct DeclaredAccount {
    pub span: Span,
    pub renamed_from: Option<String>,
}

pub(super) struct DeclaredResource {
    pub span: Span,
    /// The one that counts first.
    pub renamed_from: Vec<Former>,
    pub is_first_copy: bool,
    pub has_import: bool,
    /// What `protect` says, if anything.
    pub protect: Option<bool>,
    /// What it keeps from being deleted, without referring to it.
    pub holds: Vec<Address>,
    /// What it lists as `unknown`, and does not give.
    pub unknown: Vec<String>,
    /// What a replacement would lose, since its code does not state it.
    pub unstated: Option<&'static str>,
    /// The arguments that it ignores as it stands.
    pub ignored: Vec<String>,
    /// Those that it ignores if it is imported, or once was.
    pub ignored_if_imported: Vec<String>,
}

impl Declared {
    pub fn nothing() -> Self {
        Self {
            stack: Span::NONE,
            backend: Span::NONE,
            accounts: BTreeMap::new(),
            resources: HashMap::default(),
            looked_up: BTreeSet::new(),
        }
    }
}

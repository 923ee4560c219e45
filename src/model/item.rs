//! An entry, and the items that it expands to.

use smol_str::SmolStr;

use crate::names::EntryName;
use crate::schema::Kind;
use crate::source::Span;
use crate::yaml::{Node, Pair};

/// An entry with its blueprints and defaults merged in.
pub struct Placed {
    pub kind: &'static Kind,
    pub pair: Pair,
    /// Indices into its stack's places.
    pub places: Vec<usize>,
}

/// One copy of one entry at one place.
#[derive(Clone)]
pub struct Item {
    pub kind: &'static Kind,
    pub key: SmolStr,
    pub span: Span,
    /// An index into its stack's places.
    pub place: usize,
    pub copy: Option<SmolStr>,
    pub is_first_copy: bool,
    /// The name of its main resource, and the start of its parts' names.
    pub label: String,
    /// Its name in the cloud.
    pub name: String,
    /// With every override applied. `import` is this item's alone: an ID, or IDs by part.
    pub fields: Node,
    /// What its kind worked out for the template.
    pub derived: Vec<(&'static str, Node)>,
    /// A mistake in it was reported, so it is not rendered.
    pub is_broken: bool,
}

/// An item of a needed stack, as the stack that links to it sees it.
pub struct Borrowed {
    /// An index into the model's stacks, and one into that stack's items.
    pub stack: usize,
    pub index: usize,
    /// With the borrower's index for its place, and with no links of its own.
    pub item: Item,
}

impl Placed {
    pub fn name(&self) -> EntryName {
        EntryName::new(&self.kind.name, &self.pair.key)
    }
}

impl Item {
    pub fn entry(&self) -> EntryName {
        EntryName::new(&self.kind.name, &self.key)
    }

    /// What its kind worked out under this name.
    pub fn derived_as(&self, wanted: &str) -> impl Iterator<Item = &Node> {
        let all = self.derived.iter();
        all.filter_map(move |(name, value)| (*name == wanted).then_some(value))
    }

    /// Whether it is looked up in the cloud, and not managed.
    pub fn is_existing(&self) -> bool {
        is_existing(&self.fields)
    }
}

/// `existing` is a name, or `true`.
pub(super) fn is_existing(fields: &Node) -> bool {
    fields
        .get("existing")
        .is_some_and(|existing| existing.boolean() != Some(false))
}

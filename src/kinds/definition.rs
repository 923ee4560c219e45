//! What a kind's module states.

use super::subject::Subject;
use crate::estate::{Estate, Row};
use crate::model::Item;

/// A kind states what it needs, and takes the rest from [`Definition::EMPTY`].
pub struct Definition {
    /// The name of its schema and its template.
    pub(super) kind: &'static str,
    /// Checks one item, and works out values for the template.
    pub(super) prepare: fn(&mut Subject),
    /// Other code for a link to an item, from the link's number and its path. It may hold links.
    pub code_for_link: fn(&Item, usize, &str) -> Option<String>,
    /// The type of its main resource. Empty if `adopt` does not look for one.
    pub(super) main_type: &'static str,
    /// Fields that only repeat an attribute of the main resource, each with that attribute.
    pub(super) plain_fields: &'static [(&'static str, &'static str)],
    /// Fills in a row's other fields, and takes its parts. `None` if the kind cannot say this object.
    pub(super) recognise: for<'a> fn(&mut Estate<'a>, &mut Row<'a>) -> Option<()>,
    /// Runs once all rows of its kind are there, and before those of the next kind.
    pub(super) complete_rows: fn(&mut Estate),
    /// People run several alike, so `adopt` takes numbered names for copies of one entry.
    pub has_copies: bool,
    /// The fields that tell what one is for. Those that differ in them are no copies of one entry.
    pub role: &'static [&'static str],
    /// More such fields, for those that are told apart by a word and not by a number.
    pub role_if_named: &'static [&'static str],
    /// Shortens the rows of its kind, once all rows have their keys.
    pub tidy: fn(&mut [Row]),
    /// Another kind whose entries are named in the same fields, so that no key may be in both.
    pub shares_keys_with: Option<&'static str>,
    /// Words that mean something else where such an entry is named.
    pub reserved_keys: &'static [&'static str],
}

impl Definition {
    pub(super) const EMPTY: Self = Self {
        kind: "",
        prepare: |_| {},
        code_for_link: |_, _, _| None,
        main_type: "",
        plain_fields: &[],
        recognise: |_, _| Some(()),
        complete_rows: |_| {},
        has_copies: false,
        role: &[],
        role_if_named: &[],
        tidy: |_| {},
        shares_keys_with: None,
        reserved_keys: &[],
    };
}

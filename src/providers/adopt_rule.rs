//! The `adopt` of a row: how an object in a state is written back as an entry.
//!
//! The type's shape says most of it. A required argument is always written, and an optional one
//! unless it is blank or has its default. One that the provider also computes is left out, since a
//! state does not tell who chose its value. These are the exceptions, each named by its path.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Map, Value};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct AdoptRule {
    /// Optional, but written even when blank.
    pub always: Vec<String>,
    /// Computed, but written unless blank. In a nested block, all are.
    pub pinned: Vec<String>,
    /// Written unless they have this value: the defaults that the shape lacks.
    pub defaults: Map<String, Value>,
    /// The provider fills these in when they are left out. Only a raw resource states them.
    pub filled: Vec<String>,
    /// What the provider puts at the end of an argument when it writes the state.
    pub appended: BTreeMap<String, String>,
    /// Never written, since the rest says the same, or the provider does not compare them.
    pub skipped: Vec<String>,
    /// The state cannot give these back, or they may hold secrets. They are ignored for good, and
    /// `unknown` until the user gives them.
    pub unread: Vec<String>,
    /// Ignored for good too, but a new object has no need of them.
    pub spent: Vec<String>,
    /// Something else may add to these while the object runs, so they are written and also ignored.
    pub drifting: Vec<String>,
    /// Where a kind's template may differ from the state, to no effect on the object.
    pub loose: Vec<String>,
    /// Only its kind can write it: what is not `skipped` is too little for a raw resource.
    pub partial: bool,
    /// The attribute that names it, where `id` may be the number of its order.
    pub id: Option<String>,
    /// Its ID is that of another object, so nothing refers to it by that.
    pub borrows_id: bool,
    /// Attributes beside its ID by which other resources name it.
    pub naming_attributes: Vec<String>,
    /// Its ID for `import`, from its attributes, where the row's `import` does not lead to that.
    pub import: Option<String>,
}

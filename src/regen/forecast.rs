//! What applying the new code will do, if the last version was applied.

use serde::Serialize;

use crate::lock::Located;
use crate::names::{Address, EntryName, PlaceId};

/// The most harmful is first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Action {
    Destroy,
    Replace,
    Forget,
    /// It stays as it is, and loses its protection.
    Unprotect,
    /// Its plan may be an update or a replacement.
    Change,
    Ignored,
    Move,
    Import,
    Update,
    Create,
}

impl Action {
    pub fn is_harmful(self) -> bool {
        self <= Self::Unprotect
    }
}

/// One line of the forecast. Its JSON is part of the command line's contract.
#[derive(Clone, Debug, Serialize)]
pub struct Change {
    pub stack: String,
    #[serde(rename = "site")]
    pub place: PlaceId,
    pub action: Action,
    pub address: Address,
    /// `KIND.KEY`.
    pub entry: EntryName,
    /// `KIND.KEY[.COPY][.PART]`.
    pub target: String,
    pub detail: String,
    /// The engine replaces it only when planned with `-replace=ADDRESS`.
    pub needs_replace_flag: bool,
}

impl Change {
    pub(super) fn new(stack: &str, action: Action, resource: Located, detail: String) -> Self {
        Self {
            stack: stack.to_owned(),
            place: resource.place.clone(),
            action,
            address: resource.address.clone(),
            entry: resource.entry.clone(),
            target: resource.name(),
            detail,
            needs_replace_flag: false,
        }
    }
}

/// By site, and the most harmful first.
pub fn sort(changes: &mut [Change]) {
    changes.sort_by(|a, b| (&a.place, a.action, &a.address).cmp(&(&b.place, b.action, &b.address)));
}

//! What applying the new code will do, if the last version was applied.

use serde::Serialize;

use crate::lock::Resource;
use crate::names::{Address, EntryName, PlaceId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Destroy,
    Replace,
    Forget,
    Ignored,
    Move,
    Import,
    Update,
    Create,
}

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
    pub(super) fn new(
        stack: &str,
        action: Action,
        address: &Address,
        resource: &Resource,
        detail: String,
    ) -> Self {
        Self {
            stack: stack.to_owned(),
            place: resource.place.clone(),
            action,
            address: address.to_owned(),
            entry: resource.entry.clone(),
            target: resource.name(),
            detail,
            needs_replace_flag: false,
        }
    }
}

/// By site, and the most harmful first.
pub(super) fn sort(changes: &mut [Change]) {
    changes.sort_by(|a, b| (&a.place, a.action, &a.address).cmp(&(&b.place, b.action, &b.address)));
}

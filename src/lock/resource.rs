//! What the lock holds of one resource.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Not;

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::fingerprint::Fingerprint;
use crate::names::{Address, EntryName, PlaceId};

/// The history marker digests this as JSON. So keep the order of the fields, and leave a new one
/// out while it is empty.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Resource {
    pub place: PlaceId,
    pub entry: EntryName,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub copy: String,
    /// Empty for the entry's main resource.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub part: String,
    #[serde(skip_serializing_if = "Not::not")]
    pub protected: bool,
    /// The ID that it was imported by. This outlives the `import`, as the ignore rules must.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub imported: Option<String>,
    /// Its earlier addresses, oldest first. Each pair of neighbours is a `moved` block.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub formerly: Vec<Address>,
    /// A replacement is to be applied, and lifts its protection until then.
    #[serde(skip_serializing_if = "Not::not")]
    pub replacing: bool,
    /// That replacement is on purpose: no edit forces it.
    #[serde(skip_serializing_if = "Not::not")]
    pub on_purpose: bool,
    /// It has lost its protection, and the guard in the state may not know that yet.
    #[serde(skip_serializing_if = "Not::not")]
    pub released: bool,
    /// The edition of its stack that brought it.
    #[serde(skip_serializing_if = "is_zero")]
    pub born: u32,
    /// How many replacements it has been given. This outlives a prune, so any two locks show one.
    #[serde(skip_serializing_if = "is_zero")]
    pub replacements: u32,
    /// The regions of a resource that spans several.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub regions: Vec<String>,
    /// The regions whose loss was approved.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub leaving: BTreeSet<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fate: Option<Fate>,
    /// Each argument, by its path.
    pub args: BTreeMap<SmolStr, Fingerprint>,
    /// Ignored arguments that were edited, each with the value that the object still has.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub dormant: BTreeMap<String, Fingerprint>,
    /// What a fingerprint hides and must not fall: the rank of a size, or how many repeated blocks set
    /// the argument. It is 1 where it is left out, and is no part of the history marker.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub measures: BTreeMap<String, u32>,
    /// The resources that the cloud deletes along with it. No part of the history marker either.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub takes_along: BTreeSet<Address>,
}

/// What becomes of a resource that has left the code.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fate {
    Forget,
    Destroy,
    /// It was not protected, so nobody was asked, and it needs no `removed` block.
    Lapse,
}

impl Resource {
    pub(super) fn has_history(&self) -> bool {
        !self.formerly.is_empty() || self.replacing || !self.leaving.is_empty() || self.released
    }

    pub(super) fn drop_history(&mut self) {
        self.formerly.clear();
        self.leaving.clear();
        self.replacing = false;
        self.on_purpose = false;
        self.released = false;
    }

    /// Takes over what another version of it has pending, but for its moves.
    pub fn keep_pending(&mut self, other: &Self) {
        self.replacing |= other.replacing;
        self.on_purpose |= other.on_purpose;
        self.replacements = self.replacements.max(other.replacements);
        self.leaving.extend(other.leaving.iter().cloned());
        self.released = (self.released || other.released) && !self.protected;
    }

    pub fn is_forgotten(&self) -> bool {
        self.fate == Some(Fate::Forget)
    }

    /// The fingerprint of an argument, set or not.
    pub fn argument(&self, path: &str) -> &Fingerprint {
        self.args.get(path).unwrap_or(Fingerprint::unset())
    }

    /// `KIND.KEY[.COPY][.PART]`.
    pub fn name(&self) -> String {
        let mut name = self.entry.to_string();
        for word in [&self.copy, &self.part] {
            if !word.is_empty() {
                name.extend([".", word]);
            }
        }
        name
    }
}

pub(super) fn is_zero(count: &u32) -> bool {
    *count == 0
}

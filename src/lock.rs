//! `scaffold.lock`: what was generated last, and the history that is still to be applied.
//!
//! It holds no secret and no clock. Arguments are kept as digests; see [`Resource::args`].

mod text;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::names::{Address, EntryName, PlaceId, ProviderAddress};

pub const FILE: &str = "scaffold.lock";

/// The output that shows a state to have been applied with a stack's present history.
pub const MARKER: &str = "scaffold_history";

#[derive(Default)]
pub struct Lock {
    pub stacks: BTreeMap<String, StackRecord>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StackRecord {
    pub folder: String,
    /// The `backend` block. Empty for the default, a local file.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub backend: String,
    /// The stack has left the inventory.
    #[serde(default, skip_serializing_if = "is_false")]
    pub removed_stack: bool,
    /// Modules that are forgotten whole, with whatever users added to them.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub forgotten_modules: BTreeSet<Address>,
    /// A digest of each generated file, by its path in the folder.
    #[serde(skip)]
    pub files: BTreeMap<String, String>,
    /// By `eu` or `eu/GRA11`.
    #[serde(skip)]
    pub places: BTreeMap<PlaceId, PlaceRecord>,
    /// By `openstack.eu_gra11`.
    #[serde(skip)]
    pub providers: BTreeMap<ProviderAddress, Provider>,
    /// The blocks of the variables that providers use.
    #[serde(skip)]
    pub variables: BTreeMap<String, String>,
    /// By address.
    #[serde(skip)]
    pub resources: BTreeMap<Address, Resource>,
    /// Resources that have left the code, by their last address. Each has a fate.
    #[serde(skip)]
    pub removed: BTreeMap<Address, Resource>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PlaceRecord {
    pub module: String,
    /// An account's former keys.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub formerly: Vec<String>,
}

/// A provider configuration, whole, since it must outlive the account that it came from.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Provider {
    /// Empty for a provider that belongs to no account.
    pub place: PlaceId,
    pub source: String,
    pub version: String,
    /// What decides where its resources live.
    pub identity: BTreeMap<String, String>,
    /// Empty when it needs no block.
    pub code: String,
    /// It is kept only for the history.
    #[serde(default, skip_serializing_if = "is_false")]
    pub retired: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Resource {
    pub place: PlaceId,
    /// `KIND.KEY`.
    pub entry: EntryName,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub copy: String,
    /// Empty for the entry's main resource.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub part: String,
    #[serde(skip_serializing_if = "is_false")]
    pub protected: bool,
    /// The ID that it was imported by. This outlives the `import`, as the ignore rules must.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub imported: Option<String>,
    /// Its earlier addresses, oldest first. Each pair of neighbours is a `moved` block.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub formerly: Vec<Address>,
    /// A replacement is to be applied, and lifts its protection until then.
    #[serde(skip_serializing_if = "is_false")]
    pub replacing: bool,
    /// The regions of a resource that spans several.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub regions: Vec<String>,
    /// The regions whose loss was approved.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub leaving: BTreeSet<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fate: Option<Fate>,
    /// Each argument by its path: a number, a boolean or a digest, then what it refers to.
    /// `regen::fingerprint` has the notation.
    pub args: BTreeMap<String, String>,
    /// Ignored arguments that were edited, each with the value that the object still has.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub dormant: BTreeMap<String, String>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fate {
    Forget,
    Destroy,
    /// It was not protected, so nobody was asked, and it needs no `removed` block.
    Lapse,
}

impl StackRecord {
    /// The value of the marker output, while there is history. It names the stack and that history.
    pub fn marker(&self, project: &str, stack: &str) -> Option<String> {
        let pending = self
            .resources
            .iter()
            .filter(|(_, resource)| resource.has_history())
            .chain(&self.removed);
        let mut history: Vec<String> = pending
            .map(|record| serde_json::to_string(&record).unwrap_or_default())
            .collect();
        history.extend(
            self.providers
                .iter()
                .filter(|(_, provider)| provider.retired)
                .map(|(alias, _)| alias.to_string()),
        );
        history.extend(
            self.places
                .values()
                .flat_map(|place| place.formerly.clone()),
        );
        history.extend(
            self.forgotten_modules
                .iter()
                .map(Address::to_string)
                .chain(self.removed_stack.then(|| "removed".to_owned())),
        );
        (!history.is_empty()).then(|| format!("{project}/{stack}:{}", digest(&history.join("\n"))))
    }

    pub fn drop_history(&mut self) {
        self.removed.clear();
        self.forgotten_modules.clear();
        self.providers.retain(|_, provider| !provider.retired);
        self.places
            .values_mut()
            .for_each(|place| place.formerly.clear());
        for resource in self.resources.values_mut() {
            resource.formerly.clear();
            resource.leaving.clear();
            resource.replacing = false;
        }
    }
}

impl Resource {
    fn has_history(&self) -> bool {
        !self.formerly.is_empty() || self.replacing || !self.leaving.is_empty()
    }

    /// `KIND.KEY[.COPY][.PART]`.
    pub fn name(&self) -> String {
        let names = [self.entry.as_str(), &self.copy, &self.part];
        names
            .into_iter()
            .filter(|name| !name.is_empty())
            .collect::<Vec<_>>()
            .join(".")
    }
}

/// XXH3, to notice a change, not to withstand a forger.
pub fn digest(text: &str) -> String {
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(text.as_bytes()))
}

fn is_false(flag: &bool) -> bool {
    !flag
}

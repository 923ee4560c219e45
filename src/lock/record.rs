//! What the lock holds of one stack.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Not;

use serde::{Deserialize, Serialize};

use super::digest::digest;
use super::layers::{NeededState, Offer, Read};
use super::located::Located;
use super::resource::{Resource, is_zero};
use crate::names::{Address, PlaceId, ProviderAddress};

/// What was generated for one stack. The skipped fields have lines of their own in the lock.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StackRecord {
    pub folder: String,
    /// The `backend` block. Empty for the default, a local file.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub backend: String,
    /// Its root has the guard.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub guard: bool,
    /// How many runs after the first have changed a resource.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub edition: u32,
    /// How many runs have approved another place for its state or for an account.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub migrations: u32,
    /// The stack has left the inventory.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub removed_stack: bool,
    /// Modules that are forgotten whole, with whatever users added to them.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub forgotten_modules: BTreeSet<Address>,
    /// It was read from a lock of version 1.
    #[serde(skip)]
    pub is_of_version_1: bool,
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
    /// By the needed stack's name.
    #[serde(skip)]
    pub needs: BTreeMap<String, NeededState>,
    /// By `STACK:OUTPUT`.
    #[serde(skip)]
    pub reads: BTreeMap<String, Read>,
    /// By the output's name.
    #[serde(skip)]
    pub offers: BTreeMap<String, Offer>,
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
    #[serde(default, skip_serializing_if = "Not::not")]
    pub retired: bool,
}

impl StackRecord {
    /// The resource at an address that the record is known to have.
    pub fn at(&self, address: &Address) -> Located<'_> {
        self.find(address).expect("the record has this address")
    }

    pub fn find(&self, address: &Address) -> Option<Located<'_>> {
        self.resources.get_key_value(address).map(Located::from)
    }

    /// The address of each place's module.
    pub fn modules(&self) -> BTreeSet<Address> {
        let places = self.places.values();
        places.map(|it| Address::of_module(&it.module)).collect()
    }

    /// The values from other stacks that it has not let go of.
    pub fn live_reads(&self) -> impl Iterator<Item = &Read> {
        self.reads.values().filter(|read| !read.let_go)
    }

    /// Whether it reads from another stack, or another from it.
    pub fn is_layered(&self) -> bool {
        !self.needs.is_empty() || !self.offers.is_empty()
    }

    /// Every resource that is in the code.
    pub fn live(&self) -> impl Iterator<Item = Located<'_>> {
        self.resources.iter().map(Located::from)
    }

    /// The value of the marker output, while there is history. It names the stack and that history.
    ///
    /// Users' states hold this value, so what goes into it must never change for a stored record.
    pub fn marker(&self, project: &str, stack: &str) -> Option<String> {
        let history = self.history_digest()?;
        Some(format!("{project}/{stack}:{history}"))
    }

    /// The project and the stack that a marker names.
    pub fn named_by_marker(marker: &str) -> Option<(&str, &str)> {
        let (names, _history) = marker.split_once(':').unwrap_or((marker, ""));
        names.split_once('/')
    }

    pub fn history_digest(&self) -> Option<String> {
        let mut lines: Vec<String> = Vec::new();
        let pending = self.resources.iter().filter(|(_, it)| it.has_history());
        for (address, resource) in pending.chain(&self.removed) {
            let resource = Resource {
                measures: BTreeMap::new(),
                takes_along: BTreeSet::new(),
                ..resource.clone()
            };
            lines.push(serde_json::to_string(&(address, resource)).unwrap_or_default());
        }
        for (address, provider) in &self.providers {
            if provider.retired {
                lines.push(address.to_string());
            }
        }
        for place in self.places.values() {
            lines.extend(place.formerly.iter().cloned());
        }
        lines.extend(self.forgotten_modules.iter().map(Address::to_string));
        let let_go = self.reads.values().filter(|read| read.let_go);
        lines.extend(let_go.map(Read::key));
        if self.removed_stack {
            lines.push("removed".to_owned());
        }
        (!lines.is_empty()).then(|| digest(&lines.join("\n")))
    }

    pub fn drop_history(&mut self) {
        self.removed.clear();
        self.forgotten_modules.clear();
        self.reads.retain(|_, read| !read.let_go);
        self.providers.retain(|_, provider| !provider.retired);
        for place in self.places.values_mut() {
            place.formerly.clear();
        }
        self.resources.values_mut().for_each(Resource::drop_history);
    }

    /// Whether the stack has left the inventory, and the last of its history has gone too.
    pub fn is_over(&self) -> bool {
        self.removed_stack
            && self.removed.is_empty()
            && self.providers.is_empty()
            && self.forgotten_modules.is_empty()
    }
}

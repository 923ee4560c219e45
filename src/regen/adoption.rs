//! Gives a stack's record the history of a hand-written estate, as if that had been generated.

use std::collections::HashSet;

use super::forecast::{self, Action, Change};
use super::sides::Observed;
use crate::catalog;
use crate::hcl::{self, Block};
use crate::lock::{Fate, Located, Provider, Resource, StackRecord};
use crate::names::{Address, PlaceId, ProviderAddress};

pub struct Adoption {
    pub stack: String,
    pub moves: Vec<Move>,
    pub forgotten: Vec<Forgotten>,
}

pub struct Move {
    pub from: Address,
    pub to: Address,
    /// The object's ID, if it needs the lifecycle rules of an imported one.
    pub imported: Option<String>,
    pub is_protected: bool,
}

pub struct Forgotten {
    /// Without instance keys, which `removed` does not take.
    pub address: Address,
    /// Empty for a provider that belongs to no account.
    pub place: PlaceId,
    /// `NAME[.ALIAS]`, as in the state.
    pub provider: ProviderAddress,
    pub source: String,
}

impl Adoption {
    /// The comparison will take the adopted resources for new ones, though they lack nothing.
    pub fn prepare(&self, new: &mut Observed) {
        for moved in &self.moves {
            if let Some(declared) = new.declared.resources.get_mut(&moved.to) {
                declared.unknown.clear();
            }
        }
    }

    /// `record` and `forecast` are the comparison's, which took the adopted resources for new ones.
    pub fn apply(&self, record: &mut StackRecord, forecast: &mut Vec<Change>) {
        let adopted: HashSet<&Address> = self.moves.iter().map(|moved| &moved.to).collect();
        forecast.retain(|change| !adopted.contains(&change.address));
        for moved in &self.moves {
            forecast.extend(moved.apply(&self.stack, record));
        }
        for forgotten in &self.forgotten {
            forecast.extend(forgotten.apply(&self.stack, record));
        }
        forecast::sort(forecast);
    }
}

impl Move {
    fn apply(&self, stack: &str, record: &mut StackRecord) -> Option<Change> {
        let resource = record.resources.get_mut(&self.to)?;
        if resource.imported.is_none() {
            resource.imported.clone_from(&self.imported);
        }
        resource.protected |= self.is_protected;
        if self.from == self.to {
            return None;
        }
        resource.formerly = vec![self.from.clone()];
        Some(Change::new(
            stack,
            Action::Move,
            record.at(&self.to),
            String::new(),
        ))
    }
}

impl Forgotten {
    /// The instances of one resource share an address, and only the first is forecast.
    fn apply(&self, stack: &str, record: &mut StackRecord) -> Option<Change> {
        // `terraform_data` is built in.
        if self.provider != "terraform" && !record.providers.contains_key(&self.provider) {
            let provider = self.old_provider(record);
            record.providers.insert(self.provider.clone(), provider);
        }
        let resource = Resource {
            place: self.place.clone(),
            entry: self.address.as_str().into(),
            fate: Some(Fate::Forget),
            ..Resource::default()
        };
        let located = Located::from((&self.address, &resource));
        let mut change = Change::new(stack, Action::Forget, located, String::new());
        if self.place.is_nowhere() {
            change.place = "no account".into();
        }
        let earlier = record.removed.insert(self.address.clone(), resource);
        earlier.is_none().then_some(change)
    }

    /// A move needs no provider, but forgetting needs the old one, so it is set up like today's.
    fn old_provider(&self, record: &StackRecord) -> Provider {
        let name = self.provider.provider();
        let mut providers = record.providers.iter();
        let live =
            providers.find(|(address, it)| address.provider() == name && it.place == self.place);
        let mut provider = match live {
            Some((_, live)) => live.clone(),
            None => self.bare_provider(),
        };
        let mut block =
            hcl::parse_block(&provider.code).unwrap_or_else(|| Block::new("provider", &[name]));
        match self.provider.alias() {
            Some(alias) => block.set("alias", hcl::quote(alias)),
            None => drop(block.take("alias")),
        }
        provider.code = if block.body.is_empty() {
            String::new()
        } else {
            hcl::print([&block])
        };
        provider.retired = true;
        provider
    }

    fn bare_provider(&self) -> Provider {
        let known = catalog::provider(self.provider.provider());
        Provider {
            place: self.place.clone(),
            source: self.source.clone(),
            version: known.map_or(">= 0.0.1", |known| &known.version).to_owned(),
            ..Provider::default()
        }
    }
}

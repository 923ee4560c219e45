//! Gives a stack's record the history of a hand-written estate, as if that had been generated.

use std::collections::HashSet;

use super::{Action, Change};
use crate::catalog;
use crate::hcl::{self, Block};
use crate::lock::{Fate, Provider, Resource, StackRecord};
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
    /// `record` and `forecast` are the comparison's, which took the adopted resources for new ones.
    pub fn apply(&self, record: &mut StackRecord, forecast: &mut Vec<Change>) {
        let adopted: HashSet<&Address> = self.moves.iter().map(|moved| &moved.to).collect();
        forecast.retain(|change| !adopted.contains(&change.address));
        let mut add = |action, address: &Address, resource: &Resource| {
            forecast.push(Change::new(
                &self.stack,
                action,
                address,
                resource,
                String::new(),
            ));
        };
        for Move {
            from,
            to,
            imported,
            is_protected,
        } in &self.moves
        {
            let Some(resource) = record.resources.get_mut(to) else {
                continue;
            };
            resource.imported = resource.imported.take().or(imported.clone());
            resource.protected |= is_protected;
            if from != to {
                resource.formerly = vec![from.clone()];
                add(Action::Move, to, resource);
            }
        }
        for forgotten @ Forgotten { address, place, .. } in &self.forgotten {
            let resource = Resource {
                place: place.clone(),
                entry: address.as_str().into(),
                fate: Some(Fate::Forget),
                ..Resource::default()
            };
            if record
                .removed
                .insert(address.clone(), resource.clone())
                .is_none()
            {
                let place = if place.is_empty() {
                    "no account".into()
                } else {
                    place.clone()
                };
                add(Action::Forget, address, &Resource { place, ..resource });
            }
            // `terraform_data` is built in.
            if forgotten.provider != "terraform"
                && !record.providers.contains_key(&forgotten.provider)
            {
                record
                    .providers
                    .insert(forgotten.provider.clone(), forgotten.old_provider(record));
            }
        }
        super::forecast::sort(forecast);
    }
}

impl Forgotten {
    /// A move needs no provider, but forgetting needs the old one, so it is set up like today's.
    fn old_provider(&self, record: &StackRecord) -> Provider {
        let (name, alias) = self
            .provider
            .split_once('.')
            .unwrap_or((&self.provider, ""));
        let mut live = record
            .providers
            .iter()
            .filter(|(address, _)| address.provider() == name);
        let model = live
            .find(|(_, provider)| provider.place == self.place)
            .map(|(_, provider)| provider.clone());
        let model = model.unwrap_or_else(|| Provider {
            place: self.place.clone(),
            source: self.source.clone(),
            version: catalog::provider(name)
                .map_or(">= 0.0.1", |known| &known.version)
                .to_owned(),
            ..Provider::default()
        });
        let mut block =
            hcl::parse_block(&model.code).unwrap_or_else(|| Block::new("provider", &[name]));
        match alias {
            "" => drop(block.take("alias")),
            _ => block.set("alias", hcl::quote(alias)),
        }
        let code = if block.body.is_empty() {
            String::new()
        } else {
            hcl::print([&block])
        };
        Provider {
            code,
            retired: true,
            ..model
        }
    }
}

//! What has left the inventory: forgotten, destroyed, or refused until the user says which.

use std::collections::{BTreeMap, BTreeSet};

use super::fingerprint::dependencies;
use super::{Action, Comparison, Flag};
use crate::diagnostic::{Code, error};
use crate::lock::{Fate, Resource};
use crate::names::{Address, EntryName, PlaceId};
use crate::providers;
use crate::source::Span;

const CHOICES: &[Flag] = &[Flag::Forget, Flag::Destroy, Flag::Unapplied];

/// By old address.
type Gone = BTreeMap<Address, Resource>;

/// A resource that has moved was generated before the last version too, so that may well be applied.
fn choices(resource: &Resource) -> &'static [Flag] {
    if resource.formerly.is_empty() {
        CHOICES
    } else {
        &CHOICES[..2]
    }
}

impl Comparison<'_> {
    pub(super) fn decide_removals(&mut self) {
        let followed: BTreeSet<&Address> = self.sources.values().collect();
        let gone = self
            .old
            .resources
            .iter()
            .filter(|(address, _)| !followed.contains(address));
        let gone: Gone = gone
            .map(|(address, resource)| (address.clone(), resource.clone()))
            .collect();
        self.carry_removed(&gone);
        let deleted_in_place = self.check_lost_regions();
        let said =
            |resource: &Resource| self.approval(choices(resource), &resource.place, Some(resource));
        let said: BTreeMap<&Address, Option<Flag>> = gone
            .iter()
            .map(|(address, resource)| (address, said(resource)))
            .collect();
        let relied_on = self.relied_on(&gone, |address| said[address] == Some(Flag::Forget));

        for (address, resource) in &gone {
            let entry = (resource.entry.clone(), resource.place.clone());
            let reason = if self.declared.looked_up.contains(&entry) {
                Some(
                    "it is now looked up with `existing`, so it is probably meant to stay"
                        .to_owned(),
                )
            } else if resource.protected {
                let reason = providers::rule(&address.resource_type()).protect.as_ref();
                Some(reason.map_or("it is protected".to_owned(), |reason| {
                    format!("it is protected: {reason}")
                }))
            } else {
                relied_on
                    .contains(&entry)
                    .then(|| "something that is forgotten still uses it".to_owned())
            };
            let fate = match (said[address], reason) {
                (Some(Flag::Forget), _) => Fate::Forget,
                (Some(Flag::Destroy), _) => Fate::Destroy,
                (Some(_), _) => continue,
                _ if deleted_in_place.contains(&entry) => Fate::Destroy,
                _ if !self.new.places.contains_key(&resource.place) => {
                    self.refuse_place(&resource.place, Some(resource));
                    continue;
                }
                (None, Some(reason)) => {
                    self.refuse_removal(address, resource, reason);
                    continue;
                }
                (None, None) => Fate::Lapse,
            };
            let action = if fate == Fate::Forget {
                Action::Forget
            } else {
                Action::Destroy
            };
            self.forecast(action, address, resource, String::new());
            self.new.removed.insert(
                address.clone(),
                Resource {
                    fate: Some(fate),
                    ..resource.clone()
                },
            );
        }
        self.decide_places(&gone);
    }

    /// The entries and places that are gone, and that something forgotten, now or earlier, stands on.
    fn relied_on(
        &self,
        gone: &Gone,
        is_forgotten: impl Fn(&Address) -> bool,
    ) -> BTreeSet<(EntryName, PlaceId)> {
        let earlier = self
            .new
            .removed
            .iter()
            .filter(|(_, resource)| resource.fate == Some(Fate::Forget));
        let forgotten = gone
            .iter()
            .filter(|(address, _)| is_forgotten(address))
            .chain(earlier);
        let mut next: Vec<Address> = forgotten
            .flat_map(|(address, resource)| dependencies(address, resource))
            .collect();
        let mut reached = BTreeSet::new();
        while let Some(address) = next.pop() {
            if let Some(resource) = gone
                .get(&address)
                .filter(|_| reached.insert(address.clone()))
            {
                next.extend(dependencies(&address, resource));
            }
        }
        reached
            .iter()
            .map(|address| (gone[address].entry.clone(), gone[address].place.clone()))
            .collect()
    }

    /// Earlier removals stay until they are pruned, or until the resource comes back.
    fn carry_removed(&mut self, gone: &Gone) {
        let leaving: BTreeSet<&EntryName> = gone.values().map(|resource| &resource.entry).collect();
        for (address, mut resource) in self.old.removed.clone() {
            // Until the apply, a destruction can still become forgetting, by a flag that can mean nothing else.
            if resource.fate != Some(Fate::Forget)
                && !leaving.contains(&resource.entry)
                && !self.new.resources.contains_key(&address)
                && self
                    .approvals
                    .find_by_entry(
                        &[Flag::Forget],
                        &self.subject(&resource.place, Some(&resource)),
                    )
                    .is_some()
            {
                resource.fate = Some(Fate::Forget);
                self.forecast(
                    Action::Forget,
                    &address,
                    &resource,
                    "in place of destroying it".to_owned(),
                );
            }
            if !self.new.resources.contains_key(&address) {
                self.new.removed.insert(address, resource);
            }
        }
        let live: BTreeSet<Address> = self
            .new
            .places
            .values()
            .map(|place| Address::of_module(&place.module))
            .collect();
        self.new.forgotten_modules = self
            .old
            .forgotten_modules
            .difference(&live)
            .cloned()
            .collect();
    }

    /// A place needs a decision even when it is empty, since users' own files may use its provider.
    fn decide_places(&mut self, gone: &Gone) {
        let held: BTreeSet<&str> = gone
            .values()
            .map(|resource| resource.place.as_str())
            .collect();
        let places: Vec<(PlaceId, String)> = self
            .old
            .places
            .iter()
            .filter(|(id, _)| !self.new.places.contains_key(*id))
            .map(|(id, place)| (id.clone(), place.module.clone()))
            .collect();
        for (id, name) in places {
            let (module, is_site) = (Address::of_module(&name), id.contains('/'));
            let is_all_forgotten = self
                .new
                .removed
                .iter()
                .filter(|(address, _)| address.module() == module)
                .all(|(_, resource)| resource.fate == Some(Fate::Forget));
            let is_reused = self.new.places.values().any(|place| place.module == name);
            match self.approval(CHOICES, &id, None) {
                Some(Flag::Forget)
                    if is_all_forgotten && !is_reused && (is_site || held.contains(&*id)) =>
                {
                    self.new.forgotten_modules.insert(module);
                }
                None if is_site && !held.contains(&*id) => self.refuse_place(&id, None),
                _ => {}
            }
        }
    }

    fn refuse_place(&mut self, place: &PlaceId, held: Option<&Resource>) {
        let account = place.account();
        let (what, target, span) = match self.declared.accounts.get(account) {
            _ if self.new.removed_stack => (
                format!("stack `{}` has left the inventory", self.name),
                "",
                Span::NONE,
            ),
            None => (
                format!("account `{account}` has left stack `{}`", self.name),
                account,
                self.declared.stack,
            ),
            Some((span, _)) => (
                format!("site {place} has left stack `{}`", self.name),
                place.as_str(),
                *span,
            ),
        };
        let mut problem = error(Code::RemovalUnapproved, what)
            .at(span)
            .note("nothing is destroyed or left unmanaged until you say which");
        if !target.contains('/') {
            problem = problem.help("if it was renamed, add `renamed_from` under its new key");
        }
        let affected = held
            .filter(|held| held.part.is_empty())
            .map(|held| format!("{}@{place}", held.name()));
        self.refusals.add(
            problem,
            format!("{}:{target}", self.name),
            held.map_or(CHOICES, choices),
            affected,
        );
    }

    fn refuse_removal(&mut self, address: &Address, resource: &Resource, reason: String) {
        // The widest target that names only what is gone.
        let remaining = || {
            self.new
                .resources
                .iter()
                .filter(|(_, other)| other.entry == resource.entry)
        };
        let here = || remaining().filter(|(_, other)| other.place == resource.place);
        let target = if remaining().next().is_none() {
            resource.entry.to_string()
        } else if here().next().is_none() {
            format!("{}@{}", resource.entry, resource.place)
        } else if here().all(|(_, other)| other.copy != resource.copy) && !resource.copy.is_empty()
        {
            format!("{}.{}", resource.entry, resource.copy)
        } else {
            resource.name()
        };
        let span = remaining()
            .next()
            .map_or(self.declared.stack, |(other, _)| self.hints[other].span);
        let problem = error(
            Code::RemovalUnapproved,
            format!("`{target}` has left stack `{}`", self.name),
        )
        .at(span)
        .note(reason);
        let problem = if resource.entry == &*target {
            problem.help("if it was renamed, add `renamed_from` under its new key")
        } else {
            problem
        };
        self.refusals.add(
            problem,
            format!("{}:{target}", self.name),
            choices(resource),
            Some(address.to_string()),
        );
    }

    /// A resource that spans regions is deleted in those that it loses, by what looks like an update.
    /// Returns each entry and site for which that is approved.
    fn check_lost_regions(&mut self) -> BTreeSet<(EntryName, PlaceId)> {
        let mut approved = BTreeSet::new();
        let spanning = self
            .sources
            .iter()
            .filter(|(_, source)| !self.old.resources[*source].regions.is_empty());
        for (address, source) in spanning
            .map(|(address, source)| (address.clone(), source.clone()))
            .collect::<Vec<_>>()
        {
            let (old, new) = (
                self.old.resources[&source].clone(),
                self.new.resources[&address].clone(),
            );
            for region in old
                .regions
                .iter()
                .filter(|region| !new.regions.contains(region))
            {
                let site = PlaceId::site(new.place.account(), region);
                match self.approval(CHOICES, &site, Some(&new)) {
                    Some(Flag::Unapplied) => {}
                    Some(Flag::Destroy) => {
                        approved.insert((old.entry.clone(), site.clone()));
                        self.new
                            .resources
                            .entry(address.clone())
                            .and_modify(|resource| _ = resource.leaving.insert(region.clone()));
                        self.forecast(
                            Action::Destroy,
                            &address,
                            &Resource {
                                place: site,
                                ..new.clone()
                            },
                            "deleted in this region, by an update in place".to_owned(),
                        );
                    }
                    _ => {
                        let problem = error(
                            Code::RegionDeleted,
                            format!("`{}` would be deleted in {region}", new.entry),
                        )
                        .at(self.hints[&address].span);
                        let problem = problem.note(
                            "the provider deletes the network there, and the plan shows only an update",
                        );
                        let problem = problem.help(format!(
                            "to keep it there, take the whole entry out and `--forget {}`",
                            new.entry
                        ));
                        self.refusals.add(
                            problem,
                            format!("{}:{}@{site}", self.name, new.entry),
                            &[Flag::Destroy, Flag::Unapplied],
                            None,
                        );
                    }
                }
            }
        }
        approved
    }
}

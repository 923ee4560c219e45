//! What has left the inventory: forgotten, destroyed, or refused until the user says which.

use std::collections::{BTreeMap, BTreeSet};

use super::fingerprint::dependencies;
use super::{Action, Comparison, Flag};
use crate::diagnostic::error;
use crate::lock::{self, Fate, Resource};
use crate::rules;
use crate::source::Span;

const CHOICES: &[Flag] = &[Flag::Forget, Flag::Destroy, Flag::Unapplied];

impl Comparison<'_> {
    pub(super) fn decide_removals(&mut self) {
        self.carry_removed();
        let followed: BTreeSet<&String> = self.sources.values().collect();
        let gone = self.old.resources.iter().filter(|(address, _)| !followed.contains(address));
        let gone: BTreeMap<String, Resource> =
            gone.map(|(address, resource)| (address.clone(), resource.clone())).collect();
        let deleted_in_place = self.check_lost_regions();
        let said: BTreeMap<&String, Option<Flag>> = gone
            .iter()
            .map(|(address, resource)| (address, self.approval(CHOICES, &resource.place, Some(resource))))
            .collect();
        // Nothing that is forgotten may lose what it stands on without a word.
        let earlier = self.new.removed.iter().filter(|(_, resource)| resource.fate == Some(Fate::Forget));
        let forgotten = gone.iter().filter(|(address, _)| said[address] == Some(Flag::Forget)).chain(earlier);
        let mut relied_on: BTreeSet<String> = BTreeSet::new();
        let mut next: Vec<String> =
            forgotten.flat_map(|(address, resource)| dependencies(address, resource)).collect();
        while let Some(address) = next.pop() {
            if let Some(resource) = gone.get(&address).filter(|_| relied_on.insert(address.clone())) {
                next.extend(dependencies(&address, resource));
            }
        }
        let relied_on: BTreeSet<(&str, &str)> =
            relied_on.iter().map(|address| (&*gone[address].place, &*gone[address].entry)).collect();

        for (address, resource) in &gone {
            let is_relied_on = relied_on.contains(&(&resource.place, &resource.entry));
            let fate = match said[address] {
                Some(Flag::Forget) => Fate::Forget,
                Some(Flag::Destroy) => Fate::Destroy,
                // An earlier move shows that an older version was generated, and that one may well be applied.
                Some(_) if resource.formerly.is_empty() => continue,
                _ if deleted_in_place.contains(&(resource.entry.clone(), resource.place.clone())) => {
                    Fate::Destroy
                }
                _ if resource.protected || is_relied_on || !self.new.places.contains_key(&resource.place) => {
                    self.refuse_removal(address, resource, is_relied_on);
                    continue;
                }
                _ => Fate::Lapse,
            };
            self.forecast(
                if fate == Fate::Forget { Action::Forget } else { Action::Destroy },
                address,
                resource,
                String::new(),
            );
            self.new.removed.insert(address.clone(), Resource { fate: Some(fate), ..resource.clone() });
        }
        self.decide_places(&gone);
    }

    /// Earlier removals stay until they are pruned, or until the resource comes back.
    fn carry_removed(&mut self) {
        for (address, mut resource) in self.old.removed.clone() {
            // Until the apply, a removal can still be turned into the harmless kind.
            if resource.fate != Some(Fate::Forget)
                && !self.new.resources.contains_key(&address)
                && self
                    .approvals
                    .find_by_entry(&[Flag::Forget], &self.subject(&resource.place, Some(&resource)))
                    .is_some()
            {
                resource.fate = Some(Fate::Forget);
                self.forecast(Action::Forget, &address, &resource, "in place of destroying it".to_owned());
            }
            if !self.new.resources.contains_key(&address) {
                self.new.removed.insert(address, resource);
            }
        }
        let live: BTreeSet<String> =
            self.new.places.values().map(|place| format!("module.{}", place.module)).collect();
        self.new.forgotten_modules = self.old.forgotten_modules.difference(&live).cloned().collect();
    }

    /// A place needs a decision even when it is empty, since users' own files may use its provider.
    fn decide_places(&mut self, gone: &BTreeMap<String, Resource>) {
        let held: BTreeSet<&str> = gone.values().map(|resource| resource.place.as_str()).collect();
        let places: Vec<(String, String)> = self
            .old
            .places
            .iter()
            .filter(|(id, _)| !self.new.places.contains_key(*id))
            .map(|(id, place)| (id.clone(), place.module.clone()))
            .collect();
        for (id, name) in places {
            let (module, is_site) = (format!("module.{name}"), id.contains('/'));
            let is_all_forgotten = self
                .new
                .removed
                .iter()
                .filter(|(address, _)| lock::module_of(address) == module)
                .all(|(_, resource)| resource.fate == Some(Fate::Forget));
            let is_reused = self.new.places.values().any(|place| place.module == name);
            match self.approval(CHOICES, &id, None) {
                Some(Flag::Forget) if is_all_forgotten && !is_reused && (is_site || held.contains(&*id)) => {
                    self.new.forgotten_modules.insert(module);
                }
                None if is_site && !held.contains(&*id) => self.refuse_place(&id, None),
                _ => {}
            }
        }
        if self.new.removed_stack
            && !self.old.removed_stack
            && self.old.places.is_empty()
            && self.approval(CHOICES, "", None).is_none()
        {
            self.refuse_place("", None);
        }
    }

    fn refuse_place(&mut self, place: &str, affected: Option<String>) {
        let account = lock::account_of(place);
        let (what, target, span) = match self.declared.accounts.get(account) {
            _ if self.new.removed_stack => {
                (format!("stack `{}` has left the inventory", self.name), "", Span::NONE)
            }
            None => {
                (format!("account `{account}` has left stack `{}`", self.name), account, self.declared.stack)
            }
            Some((span, _)) => (format!("site {place} has left stack `{}`", self.name), place, *span),
        };
        let mut problem = error("removal-unapproved", what)
            .at(span)
            .note("nothing is destroyed or left unmanaged until you say which");
        if !target.contains('/') {
            problem = problem.help("if it was renamed, add `renamed_from` under its new key");
        }
        self.refusals.add(problem, format!("{}:{target}", self.name), CHOICES, affected);
    }

    fn refuse_removal(&mut self, address: &str, resource: &Resource, is_relied_on: bool) {
        if !self.new.places.contains_key(&resource.place) {
            return self.refuse_place(
                &resource.place,
                Some(resource.name())
                    .filter(|_| resource.part.is_empty())
                    .map(|name| format!("{name}@{}", resource.place)),
            );
        }
        // The widest target that names only what is gone.
        let remaining = || self.new.resources.iter().filter(|(_, other)| other.entry == resource.entry);
        let here = || remaining().filter(|(_, other)| other.place == resource.place);
        let target = match () {
            () if remaining().next().is_none() => resource.entry.clone(),
            () if here().next().is_none() => format!("{}@{}", resource.entry, resource.place),
            () if here().all(|(_, other)| other.copy != resource.copy) && !resource.copy.is_empty() => {
                format!("{}.{}", resource.entry, resource.copy)
            }
            () => resource.name(),
        };
        let span = remaining().next().map_or(self.declared.stack, |(other, _)| self.hints[other].span);
        let reason = match rules::of(lock::type_of(address)).protect.as_deref() {
            _ if !resource.protected && is_relied_on => {
                "something that is being forgotten still uses it".to_owned()
            }
            Some(reason) => format!("it is protected: {reason}"),
            None => "it is protected".to_owned(),
        };
        let problem = error("removal-unapproved", format!("`{target}` has left stack `{}`", self.name))
            .at(span)
            .note(reason);
        let problem = if target == resource.entry {
            problem.help("if it was renamed, add `renamed_from` under its new key")
        } else {
            problem
        };
        self.refusals.add(problem, format!("{}:{target}", self.name), CHOICES, Some(address.to_owned()));
    }

    /// A resource that spans regions is deleted in those that it loses, by what looks like an update.
    /// Returns each entry and site for which that is approved.
    fn check_lost_regions(&mut self) -> BTreeSet<(String, String)> {
        let mut approved = BTreeSet::new();
        let spanning =
            self.sources.iter().filter(|(_, source)| !self.old.resources[*source].regions.is_empty());
        for (address, source) in
            spanning.map(|(address, source)| (address.clone(), source.clone())).collect::<Vec<_>>()
        {
            let (old, new) = (self.old.resources[&source].clone(), self.new.resources[&address].clone());
            for region in old.regions.iter().filter(|region| !new.regions.contains(region)) {
                let site = format!("{}/{region}", lock::account_of(&new.place));
                match self.approval(CHOICES, &site, Some(&new)) {
                    Some(Flag::Unapplied) => {}
                    Some(Flag::Destroy) => {
                        approved.insert((old.entry.clone(), site.clone()));
                        self.new
                            .resources
                            .entry(address.clone())
                            .and_modify(|resource| resource.shrinking = true);
                        self.forecast(
                            Action::Destroy,
                            &address,
                            &Resource { place: site, ..new.clone() },
                            "deleted in this region, by an update in place".to_owned(),
                        );
                    }
                    _ => {
                        let problem =
                            error("region-deleted", format!("`{}` would be deleted in {region}", new.entry))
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

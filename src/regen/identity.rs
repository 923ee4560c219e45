//! Where a stack's state is and where its providers point. Changing either strands what exists.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::{Comparison, Flag};
use crate::diagnostic::{error, shell_word};
use crate::hcl;
use crate::lock::{self, Provider};
use crate::model::state_location;
use crate::rules;
use crate::source::Span;

const MOVED: &[Flag] = &[Flag::Migrated, Flag::Unapplied];

impl Comparison<'_> {
    /// Gives the old record's places the names that renamed accounts have now.
    pub(super) fn follow_accounts(&mut self) {
        let mut accounts: Vec<(&String, &(Span, Option<String>))> = self.declared.accounts.iter().collect();
        accounts.sort();
        for (account, (span, said)) in accounts {
            let is_gone = |key: &str| self.old.places.contains_key(key) && !self.new.places.contains_key(key);
            let undone = || {
                self.old
                    .places
                    .iter()
                    .find(|(key, place)| place.formerly.contains(account) && is_gone(key))
                    .map(|(key, _)| key)
            };
            let former = said.as_ref().filter(|key| is_gone(key)).or_else(undone);
            let is_known = self.old.places.contains_key(account);
            let is_still_declared = said
                .as_ref()
                .is_some_and(|key| self.old.places.contains_key(key) && self.new.places.contains_key(key));
            let is_taken = former.is_some_and(|key| self.former_accounts.values().any(|taken| taken == key));
            let is_vacated = self
                .old
                .places
                .iter()
                .any(|(key, place)| place.formerly.contains(account) && Some(key) != former);
            if (is_known && former.is_some()) || is_taken || (!is_known && (is_still_declared || is_vacated))
            {
                let problem = error(
                    "address-reused",
                    format!("the key of account `{account}`, or its former key, is still in use"),
                )
                .at(*span);
                self.diagnostics
                    .push(problem.help("rename, apply and run `scaffold prune` before a key is used again"));
            } else if let Some(former) = former {
                self.former_accounts.insert(account.clone(), former.clone());
            }
        }
        for (account, former) in self.former_accounts.clone() {
            self.rename_account(&former, &account);
        }
        for (id, place) in &mut self.new.places {
            place.formerly = self.old.places.get(id).map_or(Vec::new(), |old| old.formerly.clone());
        }
    }

    fn rename_account(&mut self, former: &str, account: &str) {
        let rename = |place: &mut String| {
            if lock::account_of(place) == former {
                place.replace_range(..former.len(), account);
            }
        };
        let (from, to) = (
            format!("var.{}_", self.old.places[former].module),
            format!("var.{}_", self.new.places[account].module),
        );
        let is_applied = self.approval(&[Flag::Unapplied], account, None).is_none();
        for (mut id, mut place) in std::mem::take(&mut self.old.places) {
            if id == former {
                place.formerly.retain(|key| key != account);
                place.formerly.extend(is_applied.then(|| former.to_owned()));
            }
            rename(&mut id);
            self.old.places.insert(id, place);
        }
        self.old
            .resources
            .values_mut()
            .chain(self.old.removed.values_mut())
            .for_each(|resource| rename(&mut resource.place));
        for provider in
            self.old.providers.values_mut().filter(|provider| lock::account_of(&provider.place) == former)
        {
            rename(&mut provider.place);
            // The old aliases read the new variables, so that nobody has to export both.
            let renamed = provider.code.replace(&from, &to);
            if hcl::variables(&renamed).iter().all(|name| self.new.variables.contains_key(*name)) {
                provider.code = renamed;
            }
        }
    }

    pub(super) fn check_state_location(&mut self) {
        let location = |code: &str| match hcl::parse(code).unwrap_or_default().first() {
            Some(block) => {
                let arguments = block.arguments().chain(block.blocks().flat_map(|nested| nested.arguments()));
                state_location(block.name(), arguments.map(|(name, code)| (name, hcl::compact(code))))
            }
            None => state_location("local", std::iter::empty()),
        };
        let (was, is) = (location(&self.old.backend), location(&self.new.backend));
        let (old_folder, new_folder) = (&self.old.folder, &self.new.folder);
        if (was == is && old_folder == new_folder) || self.approval(MOVED, "", None).is_some() {
            return;
        }
        let span = if was == is { self.declared.stack } else { self.declared.backend };
        let mut problem =
            error("state-moved", format!("stack `{}` would no longer find its state", self.name)).at(span);
        if old_folder != new_folder {
            problem = problem.note(format!("its folder changes from {old_folder} to {new_folder}"));
            problem = problem.help(format!(
                "move the folder first, with its state and your own files: `mv {} {}`",
                shell_word(old_folder),
                shell_word(new_folder)
            ));
        }
        if was != is {
            problem = problem.note(format!("its backend was {was}\nand would be    {is}"));
            problem = problem.help("approve this, then run `tofu init -migrate-state` before any plan");
        }
        self.refusals.add(problem, format!("{}:", self.name), MOVED, None);
    }

    pub(super) fn check_identities(&mut self) {
        let mut before: HashMap<(&str, &str), &Provider> = HashMap::new();
        for (address, provider) in &self.old.providers {
            let known = before.entry((lock::provider_name(address), &provider.place)).or_insert(provider);
            *known = if known.retired { provider } else { known };
        }
        let mut kept_projects = Vec::new();
        for (address, provider) in &self.new.providers {
            // A retired alias whose name comes back must point where it did, whichever account has it now.
            let Some(&old) = before.get(&(lock::provider_name(address), provider.place.as_str())).or(self
                .old
                .providers
                .get(address)
                .as_ref())
            else {
                continue;
            };
            if let Some(project) =
                old.identity.get("project").filter(|_| !provider.identity.contains_key("project"))
            {
                kept_projects.push((address.clone(), project.clone()));
            }
            let Some(difference) = difference(&old.identity, &provider.identity) else { continue };
            let account = lock::account_of(&provider.place);
            if self.approval(MOVED, &provider.place, None).is_none() {
                let problem = error(
                    "account-retargeted",
                    format!("account `{account}` would point somewhere else in stack `{}`", self.name),
                );
                let problem = problem
                    .at(self.declared.accounts.get(account).map_or(Span::NONE, |(span, _)| *span))
                    .note(difference);
                let problem = problem.note("Terraform would find nothing there, create everything anew, and leave what exists unmanaged");
                let problem = problem.help("to move house, add the new project as an account of its own");
                self.refusals.add(problem, format!("{}:{account}", self.name), MOVED, None);
            }
        }
        for (address, project) in kept_projects {
            self.new
                .providers
                .entry(address)
                .and_modify(|provider| drop(provider.identity.insert("project".to_owned(), project)));
        }
    }

    /// An engine needs the provider of whatever it destroys or forgets, with that provider's variables.
    pub(super) fn keep_providers(&mut self) {
        let removed = self.new.removed.iter().map(|(address, resource)| {
            (lock::account_of(&resource.place), rules::provider_of(lock::type_of(address)))
        });
        let removed: BTreeSet<(String, String)> =
            removed.map(|(account, provider)| (account.to_owned(), provider.to_owned())).collect();
        let moved_from: BTreeSet<String> = self
            .new
            .resources
            .values()
            .chain(self.new.removed.values())
            .flat_map(|resource| &resource.formerly)
            .chain(self.new.removed.keys())
            .map(|address| lock::module_of(address).to_owned())
            .collect();
        for (address, provider) in std::mem::take(&mut self.old.providers) {
            if self.new.providers.contains_key(&address) {
                continue;
            }
            let (name, account) = (lock::provider_name(&address), lock::account_of(&provider.place));
            let is_renamed = self.new.places.get(account).is_some_and(|place| !place.formerly.is_empty())
                && self.former_accounts.contains_key(account);
            let is_gone = !account.is_empty() && !self.new.places.contains_key(&provider.place);
            let has_work = removed.iter().any(|(owner, used)| {
                (account.is_empty() || owner == account) && (used == name || used == "module")
            });
            let has_history = address
                .split_once('.')
                .is_some_and(|(_, alias)| moved_from.contains(&format!("module.{alias}")));
            let is_kept = match is_gone {
                true => {
                    provider.retired
                        || has_history
                        || (name != "openstack" && has_work)
                        || self.approval(&[Flag::Unapplied], &provider.place, None).is_none()
                }
                false => provider.retired || is_renamed || has_work,
            };
            if is_kept {
                let used = hcl::variables(&provider.code)
                    .into_iter()
                    .filter_map(|name| self.old.variables.get_key_value(name));
                for (name, code) in used {
                    self.new.variables.entry(name.clone()).or_insert_with(|| code.clone());
                }
                self.new.providers.insert(address, Provider { retired: true, ..provider });
            }
        }
    }
}

/// A project that is only newly declared, or no longer, is no difference.
fn difference(old: &BTreeMap<String, String>, new: &BTreeMap<String, String>) -> Option<String> {
    let differs = |key: &&String| {
        old.get(*key) != new.get(*key)
            && (*key != "project" || (old.contains_key(*key) && new.contains_key(*key)))
    };
    let key = old.keys().chain(new.keys()).find(differs)?;
    let [was, is] = [old, new].map(|identity| identity.get(key).map_or("not set", String::as_str));
    Some(format!("its {key} was {was}\nand would be {is}"))
}

//! Renamed accounts, and the provider aliases that outlive their account or site.

use std::collections::BTreeSet;

use super::{Comparison, Flag};
use crate::diagnostic::{Code, error};
use crate::hcl;
use crate::lock::{self, Provider};
use crate::source::Span;

impl Comparison<'_> {
    /// Gives the old record's places the names that renamed accounts have now.
    pub(super) fn follow_accounts(&mut self) {
        let mut accounts: Vec<(&String, &(Span, Option<String>))> =
            self.declared.accounts.iter().collect();
        accounts.sort();
        for (account, (span, said)) in accounts {
            let is_gone =
                |key: &str| self.old.places.contains_key(key) && !self.new.places.contains_key(key);
            let undone = || {
                self.old
                    .places
                    .iter()
                    .find(|(key, place)| place.formerly.contains(account) && is_gone(key))
                    .map(|(key, _)| key.as_str())
            };
            let former = said.as_deref().filter(|key| is_gone(key)).or_else(undone);
            let is_known = self.old.places.contains_key(account.as_str());
            let is_still_declared = said.as_deref().is_some_and(|key| {
                self.old.places.contains_key(key) && self.new.places.contains_key(key)
            });
            let is_taken =
                former.is_some_and(|key| self.former_accounts.values().any(|taken| taken == key));
            let is_vacated = self.old.places.iter().any(|(key, place)| {
                place.formerly.contains(account) && Some(key.as_str()) != former
            });
            if (is_known && former.is_some())
                || is_taken
                || (!is_known && (is_still_declared || is_vacated))
            {
                let problem = error(
                    Code::AddressReused,
                    format!("the key of account `{account}`, or its former key, is still in use"),
                )
                .at(*span);
                self.diagnostics.push(
                    problem
                        .help("rename, apply and run `scaffold prune` before a key is used again"),
                );
            } else if let Some(former) = former {
                self.former_accounts
                    .insert(account.clone(), former.to_owned());
            }
        }
        for (account, former) in self.former_accounts.clone() {
            self.rename_account(&former, &account);
        }
        for (id, place) in &mut self.new.places {
            place.formerly = self
                .old
                .places
                .get(id)
                .map_or(Vec::new(), |old| old.formerly.clone());
        }
    }

    fn rename_account(&mut self, former: &str, account: &str) {
        let rename = |place: &mut crate::names::PlaceId| {
            if place.account() == former {
                *place = place.with_account(account);
            }
        };
        let (from, to) = (
            format!("var.{}_", self.old.places[former].module),
            format!("var.{}_", self.new.places[account].module),
        );
        let is_applied = self
            .approval(&[Flag::Unapplied], &account.into(), None)
            .is_none();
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
        for provider in self
            .old
            .providers
            .values_mut()
            .filter(|provider| provider.place.account() == former)
        {
            rename(&mut provider.place);
            // The old aliases read the new variables, so that nobody has to export both.
            let renamed = provider.code.replace(&from, &to);
            if hcl::variables(&renamed)
                .iter()
                .all(|name| self.new.variables.contains_key(*name))
            {
                provider.code = renamed;
            }
        }
    }

    /// An engine needs the provider of whatever it destroys or forgets, with that provider's variables.
    pub(super) fn keep_providers(&mut self) {
        let needed_by = |(address, resource): (&crate::names::Address, &lock::Resource)| {
            (
                resource.place.account().to_owned(),
                address.provider().to_owned(),
            )
        };
        let needed: BTreeSet<(String, String)> = self.new.removed.iter().map(needed_by).collect();
        for (address, provider) in std::mem::take(&mut self.old.providers) {
            if self.new.providers.contains_key(&address) {
                continue;
            }
            let (name, account) = (address.provider(), provider.place.account());
            // A user's module may have used any provider.
            let has_work = needed.iter().any(|(owner, used)| {
                (account.is_empty() || owner == account) && (used == name || used == "module")
            });
            let has_left = !account.is_empty()
                && (!self.new.places.contains_key(&provider.place)
                    || self.former_accounts.contains_key(account));
            if provider.retired
                || has_work
                || (has_left
                    && self
                        .approval(&[Flag::Unapplied], &provider.place, None)
                        .is_none())
            {
                let used = hcl::variables(&provider.code)
                    .into_iter()
                    .filter_map(|name| self.old.variables.get_key_value(name));
                for (name, code) in used {
                    self.new
                        .variables
                        .entry(name.clone())
                        .or_insert_with(|| code.clone());
                }
                self.new.providers.insert(
                    address,
                    Provider {
                        retired: true,
                        ..provider
                    },
                );
            }
        }
    }
}

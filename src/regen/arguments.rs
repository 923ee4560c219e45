//! Follows changed arguments through references, until every resource that carries on has its effect.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::Comparison;
use super::effect::Progress;
use super::fingerprint::dependencies;
use crate::lock::{Fate, Resource};
use crate::names::Address;

impl Comparison<'_> {
    pub(super) fn compare_arguments(&mut self) {
        self.inherit();
        let moved = self.sources.iter().map(|(new, old)| (old, new)).collect();
        let mut progress = Progress {
            moved,
            effects: BTreeMap::new(),
        };
        let is_edited = |address: &Address, source: &Address| {
            let (old, new) = (&self.old.resources[source], &self.new.resources[address]);
            address != source || old.args != new.args || !old.dormant.is_empty()
        };
        let mut queue: Vec<&Address> = self
            .sources
            .iter()
            .filter(|(address, source)| is_edited(address, source))
            .map(|(address, _)| address)
            .collect();
        let is_unchanged = queue.is_empty() && self.sources.len() == self.new.resources.len();
        let users = if is_unchanged {
            HashMap::new()
        } else {
            self.users()
        };
        // Another resource may stand where one stood, so what names a new address is looked at too.
        queue.extend(
            users
                .iter()
                .filter(|(used, _)| self.sources.get(*used) != Some(used))
                .flat_map(|(_, users)| users),
        );
        while let Some(address) = queue.pop() {
            let source = &self.sources[address];
            let effect = self.effect(address, (source, &self.old.resources[source]), &progress);
            if progress.effects.get(address) != Some(&effect) {
                progress.effects.insert(address.to_owned(), effect);
                queue.extend(users.get(address).into_iter().flatten());
            }
        }
        let returning = self.returning(&mut progress);
        for (address, effect) in progress.effects {
            self.decide(&address, effect, returning.contains(&address));
        }
    }

    /// For each address, the resources that carry on and refer to it.
    fn users(&self) -> HashMap<Address, Vec<&Address>> {
        let mut users: HashMap<Address, Vec<&Address>> = HashMap::new();
        for address in self.sources.keys() {
            for used in dependencies(address, &self.new.resources[address]) {
                users.entry(used).or_default().push(address);
            }
        }
        users
    }

    /// What a record keeps from run to run.
    fn inherit(&mut self) {
        for (address, new) in &mut self.new.resources {
            let returns = || self.old.removed.get(address);
            let Some(old) = self
                .sources
                .get(address)
                .map(|source| &self.old.resources[source])
                .or_else(returns)
            else {
                continue;
            };
            if old.fate.is_some() {
                new.formerly.clone_from(&old.formerly);
            }
            if new.imported.is_none() {
                new.imported.clone_from(&old.imported);
                new.protected |= old.imported.is_some() && self.hints[address].protect.is_none();
            }
            new.replacing = old.replacing;
            new.leaving.extend(old.leaving.iter().cloned());
        }
    }

    /// A destroyed resource that comes back is created, unless the destruction was never applied.
    /// Then it is replaced wherever it differs, which was approved with the destruction.
    fn returning(&self, progress: &mut Progress) -> BTreeSet<Address> {
        let returning: Vec<(&Address, &Resource)> = self
            .old
            .removed
            .iter()
            .filter(|(address, old)| {
                self.new.resources.contains_key(*address) && old.fate != Some(Fate::Forget)
            })
            .collect();
        for _ in 0..returning.len().min(8) {
            for &(address, old) in &returning {
                let effect = self.effect(address, (address, old), progress);
                progress.effects.insert(address.clone(), effect);
            }
        }
        returning
            .into_iter()
            .map(|(address, _)| address.clone())
            .collect()
    }
}

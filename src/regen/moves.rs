//! Which old resource each new one is: the same address, a renamed entry, a first copy, or an
//! undone move. A resource never moves across sites, since the object would stay where it is.

use std::collections::{BTreeSet, HashMap};

use super::{Action, Comparison, Flag};
use crate::diagnostic::{Code, error, warning};
use crate::lock::{Fate, Resource, StackRecord};
use crate::names::Address;

/// Place, type, entry, copy and part.
type Identity<'a> = [&'a str; 5];

fn identity<'a>(address: &'a Address, resource: &'a Resource) -> Identity<'a> {
    [
        &resource.place,
        address.rsplit('.').nth(1).unwrap_or_default(),
        &resource.entry,
        &resource.copy,
        &resource.part,
    ]
}

const REUSE_HELP: &str =
    "apply what is pending and run `scaffold prune` first, or choose another key";

impl Comparison<'_> {
    pub(super) fn match_resources(&mut self) {
        let kept = self
            .new
            .resources
            .keys()
            .filter(|address| self.old.resources.contains_key(*address));
        self.sources = kept
            .map(|address| (address.clone(), address.clone()))
            .collect();
        if self.sources.len() < self.old.resources.len().max(self.new.resources.len()) {
            self.match_renamed();
            self.match_joins();
            self.check_misspelt_renames();
        }
        self.carry_history();
        self.check_vacated_addresses();
    }

    fn match_renamed(&mut self) {
        let before: HashMap<Identity, &Address> = self
            .old
            .resources
            .iter()
            .map(|(address, resource)| (identity(address, resource), address))
            .collect();
        let is_gone = |address: &Address| !self.new.resources.contains_key(address);
        let gone = self
            .old
            .resources
            .iter()
            .filter(|(address, _)| is_gone(address));
        let vacated: HashMap<&Address, (&Address, &Resource)> = gone
            .flat_map(|old| old.1.formerly.iter().map(move |former| (former, old)))
            .collect();
        let known: BTreeSet<&str> = self
            .old
            .resources
            .values()
            .map(|resource| resource.entry.as_str())
            .collect();
        let mut taken: BTreeSet<&Address> = BTreeSet::new();
        for (address, resource) in &self.new.resources {
            let hint = &self.hints[address];
            let [place, resource_type, entry, copy, part] = identity(address, resource);
            // Adding `copies` makes the resource the first copy, and taking it out does the reverse.
            let copies = [
                Some(copy),
                hint.is_first_copy
                    .then_some(if copy.is_empty() { "1" } else { "" }),
            ];
            let find = |entry: &str| {
                copies.into_iter().flatten().find_map(|copy| {
                    before
                        .get(&[place, resource_type, entry, copy, part])
                        .copied()
                })
            };
            let renamed = hint
                .renamed_from
                .as_ref()
                .and_then(|(former, span)| Some((find(former)?, *span)))
                .filter(|(source, _)| *source != address);
            let is_known = self.sources.contains_key(address);
            let conflict = match renamed {
                Some((source, span)) if is_known && is_gone(source) => {
                    let problem = error(
                        Code::AddressReused,
                        format!("`{entry}` already exists, so nothing can be renamed to it"),
                    );
                    Some(problem.at(span).help(
                        "remove the old one, apply and prune first; or drop a stale `renamed_from`",
                    ))
                }
                Some((source, span))
                    if !known.contains(entry) && (!is_gone(source) || taken.contains(source)) =>
                {
                    let message = format!(
                        "`{}` is still in use, so it cannot become `{entry}`",
                        self.old.resources[source].entry
                    );
                    Some(
                        error(Code::AddressReused, message)
                            .at(span)
                            .help(REUSE_HELP),
                    )
                }
                _ => None,
            };
            self.diagnostics.extend(conflict);
            if is_known {
                continue;
            }
            let undone = || {
                vacated
                    .get(address)
                    .filter(|(_, old)| old.place == place)
                    .map(|(source, _)| *source)
            };
            let candidates = [renamed.map(|(source, _)| source), find(entry), undone()];
            if let Some(source) = candidates
                .into_iter()
                .flatten()
                .find(|source| is_gone(source) && taken.insert(source))
            {
                self.sources.insert(address.clone(), source.clone());
            }
        }
    }

    /// A `renamed_from` may outlive its rename, so it is doubted only when something of its kind is gone.
    fn check_misspelt_renames(&mut self) {
        let entries = |record: &StackRecord| -> BTreeSet<crate::names::EntryName> {
            record
                .resources
                .values()
                .map(|resource| resource.entry.clone())
                .collect()
        };
        let (known, present) = (entries(&self.old), entries(&self.new));
        for (address, _) in self
            .new
            .resources
            .iter()
            .filter(|(_, resource)| !known.contains(&resource.entry))
        {
            let Some((former, span)) = self.hints[address]
                .renamed_from
                .as_ref()
                .filter(|(former, _)| !known.contains(former))
            else {
                continue;
            };
            let (kind, key) = former.split_once('.').unwrap_or_default();
            let gone: Vec<&str> = known
                .difference(&present)
                .filter_map(|entry| entry.strip_prefix(kind)?.strip_prefix('.'))
                .collect();
            if !gone.is_empty() {
                let problem = warning(
                    Code::UnknownReference,
                    format!("`{former}` was never generated, so nothing moves"),
                );
                self.diagnostics.push(problem.at(*span).suggest(key, gone));
            }
        }
    }

    fn carry_history(&mut self) {
        for (address, source) in self.sources.clone() {
            let old = &self.old.resources[&source];
            let mut formerly = old.formerly.clone();
            if address != source {
                let new = &self.new.resources[&address];
                let unapplied = |resource: &Resource| {
                    self.approval(&[Flag::Unapplied], &resource.place, Some(resource))
                };
                // Undoing a move drops that address from the chain, which leaves only the reverse move.
                formerly.retain(|former| *former != address);
                if unapplied(new).or_else(|| unapplied(old)).is_none() {
                    formerly.push(source.clone());
                    let (new, detail) = (
                        new.clone(),
                        if old.entry == new.entry {
                            String::new()
                        } else {
                            format!("was {}", old.entry)
                        },
                    );
                    self.forecast(Action::Move, &address, &new, detail);
                }
            }
            self.new
                .resources
                .entry(address)
                .and_modify(|resource| resource.formerly = formerly);
        }
    }

    /// Until a state has seen a move or a removal, the object may still stand at that address.
    fn check_vacated_addresses(&mut self) {
        let followed: BTreeSet<&Address> = self.sources.values().collect();
        let leaving = self
            .old
            .resources
            .iter()
            .filter(|(address, _)| !followed.contains(address));
        let chains = self
            .new
            .resources
            .iter()
            .chain(&self.old.removed)
            .chain(leaving);
        let mut vacated: HashMap<&Address, &Resource> = chains
            .flat_map(|(_, resource)| {
                resource
                    .formerly
                    .iter()
                    .map(move |former| (former, resource))
            })
            .collect();
        let moving_in = self
            .sources
            .iter()
            .filter(|(address, source)| address != source);
        vacated
            .extend(moving_in.filter_map(|(address, _)| self.old.removed.get_key_value(address)));
        let mut freed = Vec::new();
        for (address, resource) in self.new.resources.iter().filter(|_| !vacated.is_empty()) {
            let Some(other) = vacated.get(address) else {
                continue;
            };
            if self
                .approval(&[Flag::Unapplied], &resource.place, Some(resource))
                .is_some()
            {
                freed.push(address.clone());
                continue;
            }
            let how = match other.fate {
                Some(Fate::Forget) => "was forgotten",
                Some(_) => "was removed",
                None => "has moved on",
            };
            let problem = error(
                Code::AddressReused,
                format!(
                    "`{}` takes an address that the state may still hold",
                    resource.entry
                ),
            );
            let problem = problem
                .at(self.hints[address].span)
                .note(format!("`{}` had it, and {how}", other.entry))
                .help(REUSE_HELP);
            self.refusals.add(
                problem,
                format!("{}:{}", self.name, resource.entry),
                &[Flag::Unapplied],
                Some(address.to_string()),
            );
        }
        let all = self
            .new
            .resources
            .values_mut()
            .chain(self.old.removed.values_mut())
            .chain(self.old.resources.values_mut());
        all.for_each(|resource| resource.formerly.retain(|former| !freed.contains(former)));
        self.old
            .removed
            .retain(|address, _| !freed.contains(address));
    }
}

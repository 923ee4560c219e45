//! What the changed arguments of one resource do to it, by the rules of its type.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::fingerprint::{self, Dependence, dependencies, references, uses};
use super::{Comparison, Flag};
use crate::lock::{Fate, Resource};
use crate::names::Address;
use crate::providers::{self, NeverUnset, Rule, covers, is_within};

/// The changed arguments of one resource, by what they do.
#[derive(Default, PartialEq)]
pub(super) struct Effect {
    pub replaces: Vec<String>,
    pub rebuilds: Vec<String>,
    pub never_applied: Vec<String>,
    pub shrinks: Vec<String>,
    /// Paths in the rule's `never_unset`.
    pub unsets: Vec<String>,
    pub updates: Vec<String>,
    /// Ignored arguments that differ from what the object has, each with the value that it has.
    pub dormant: BTreeMap<String, String>,
    /// Those of them that were edited in this run.
    pub ignored: Vec<String>,
    /// A resource that must be replaced, and cannot be while this one uses it.
    pub holds: Option<Address>,
    /// A resource whose new name would have a later plan replace this one.
    pub loses: Option<Address>,
    /// Terraform would not replace it, but the user asked for that.
    pub is_forced: bool,
}

impl Effect {
    pub fn is_replaced(&self) -> bool {
        !self.replaces.is_empty() || self.is_forced
    }

    /// The changes that cannot be made in place, though they do not replace it.
    fn stuck(&self) -> impl Iterator<Item = &String> {
        [
            &self.rebuilds,
            &self.never_applied,
            &self.shrinks,
            &self.unsets,
        ]
        .into_iter()
        .flatten()
    }

    /// The changes that a plan shows as an update.
    pub fn in_place(&self) -> impl Iterator<Item = &String> {
        self.updates.iter().chain(self.stuck())
    }

    /// Whether all that stands in the way is a change which the cloud takes, and the provider does not send.
    pub fn can_be_done_by_hand(&self, rule: &Rule) -> bool {
        self.replaces
            .iter()
            .chain(&self.rebuilds)
            .chain(&self.shrinks)
            .count()
            == 0
            && self.holds.is_none()
            && self.loses.is_none()
            && self
                .unsets
                .iter()
                .all(|path| rule.never_unset[path].help.is_none())
    }

    fn is_planned(&self) -> bool {
        self.is_replaced() || self.in_place().next().is_some()
    }
}

/// What is known so far of the whole stack.
pub(super) struct Progress<'a> {
    /// New addresses by old ones.
    pub moved: HashMap<&'a Address, &'a Address>,
    pub effects: BTreeMap<Address, Effect>,
}

impl Comparison<'_> {
    /// `source` and `old` are the address and the record that the resource had.
    pub(super) fn effect(
        &self,
        address: &Address,
        (source, old): (&Address, &Resource),
        progress: &Progress,
    ) -> Effect {
        let (new, rule) = (
            &self.new.resources[address],
            providers::rule(&address.resource_type()),
        );
        let ignored = &self.hints[address].ignored[usize::from(new.imported.is_some())];
        let is_returning = old.fate.is_some();
        let is_replaced = |used: &Address| {
            progress.effects.get(used).is_some_and(Effect::is_replaced)
                || (is_returning
                    && self
                        .new
                        .resources
                        .get(used)
                        .is_some_and(|used| used.replacing))
        };
        let is_unknown = |(dependence, used): (Dependence, Address)| match dependence {
            Dependence::Attribute => is_replaced(&used),
            Dependence::ThroughLookup => {
                progress.effects.get(&used).is_some_and(Effect::is_planned)
            }
            Dependence::Argument | Dependence::Lookup => false,
        };
        let mut effect = Effect::default();
        let paths: BTreeSet<&String> = old
            .args
            .keys()
            .chain(old.dormant.keys())
            .chain(new.args.keys())
            .collect();
        for path in paths {
            let [generated, wanted] =
                [old, new].map(|resource| resource.args.get(path).map_or("", String::as_str));
            let applied = old.dormant.get(path).map_or(generated, String::as_str);
            let is_moot = wanted.is_empty() && covers(&rule.kept_when_unset, path);
            let differs = |before: &str| {
                !self.is_same((before, source), (wanted, address), progress)
                    || references(wanted, address).any(is_unknown)
            };
            if is_moot && covers(&rule.grows_only, path) {
                // So that it cannot come back lower.
                effect.dormant.insert(path.clone(), applied.to_owned());
            }
            if is_moot || !differs(applied) {
                continue;
            }
            let name = path.trim_end_matches(".#").to_owned();
            let is_stuck = |unset: &NeverUnset| !self.can_unset(unset, (applied, source), new);
            let cannot_unset =
                wanted.is_empty() && rule.never_unset.get(path).is_some_and(is_stuck);
            // What is ignored only because it is left out was not ignored when it was taken out.
            if is_ignored(path, ignored)
                && !(cannot_unset && !generated.is_empty() && rule.ignores_unset(path))
            {
                effect.dormant.insert(path.clone(), applied.to_owned());
                effect.ignored.extend(differs(generated).then_some(name));
                continue;
            }
            let counter = path
                .strip_suffix(".#")
                .and_then(|blocks| rule.counted_by.get(blocks));
            let is_recounted =
                counter.is_some_and(|counter| old.args.get(counter) != new.args.get(counter));
            if cannot_unset {
                effect.unsets.push(path.clone());
            } else if rule.replaces(path) {
                effect.replaces.push(name);
            } else if covers(&rule.rebuilds, path) {
                effect.rebuilds.push(name);
            } else if covers(&rule.never_applied, path) && !is_recounted {
                effect.never_applied.push(name);
            } else if covers(&rule.grows_only, path) && is_less(wanted, applied) {
                effect.shrinks.push(name);
            } else {
                effect.updates.push(name);
            }
        }
        if effect.replaces.is_empty() && !is_returning {
            let is_held = |used: &Address| {
                is_replaced(used)
                    && uses(
                        (address, new),
                        used,
                        &providers::rule(&used.resource_type()).held_by,
                    )
            };
            effect.holds = dependencies(address, new).find(is_held);
            effect.loses = self.renamed_under(address, ignored);
            effect.is_forced = self.is_forced(new, &effect);
        }
        effect
    }

    /// `old` is the fingerprint that is taken out, with its resource's address.
    fn can_unset(&self, unset: &NeverUnset, old: (&str, &Address), new: &Resource) -> bool {
        let is_destroyed = |(_, used): (Dependence, Address)| {
            self.new
                .removed
                .get(&used)
                .is_some_and(|used| used.fate != Some(Fate::Forget))
        };
        unset
            .unless
            .as_ref()
            .is_some_and(|other| new.args.contains_key(other))
            || (unset.unless_destroyed && references(old.0, old.1).any(is_destroyed))
    }

    /// What a resource reaches, itself or through a part of its own entry, and would lose by a change of name.
    fn renamed_under(&self, address: &Address, ignored: &[String]) -> Option<Address> {
        let resource = &self.new.resources[address];
        let is_lost = |used: &Address, path: &str| {
            let keeping = providers::rule(&used.resource_type())
                .name_kept_by
                .get(address.resource_type().as_str());
            keeping.is_some_and(|paths| covers(paths, path)) && self.is_renamed(used)
        };
        for (path, fingerprint) in resource
            .args
            .iter()
            .filter(|(path, _)| !is_ignored(path, ignored))
        {
            for (_, used) in references(fingerprint, address) {
                let part = self
                    .new
                    .resources
                    .get(&used)
                    .filter(|part| part.entry == resource.entry);
                let further = part.into_iter().flat_map(|part| dependencies(&used, part));
                if let Some(lost) = further
                    .chain([used.clone()])
                    .find(|used| is_lost(used, path))
                {
                    return Some(lost);
                }
            }
        }
        None
    }

    /// Whether the resource at a new address carries on under another name in the cloud.
    pub(super) fn is_renamed(&self, address: &Address) -> bool {
        self.sources.get(address).is_some_and(|source| {
            let (old, new) = (&self.old.resources[source], &self.new.resources[address]);
            old.args.get("name") != new.args.get("name")
        })
    }

    /// Any `--replace` that covers a change of this run; for an earlier one, only one that names the entry.
    fn is_forced(&self, resource: &Resource, effect: &Effect) -> bool {
        let subject = self.subject(&resource.place, Some(resource));
        let in_the_way = effect.stuck().chain(&effect.ignored);
        if in_the_way.count() > 0 || effect.holds.is_some() || effect.loses.is_some() {
            self.approvals
                .find(&[Flag::Unapplied, Flag::Replace], &subject)
                == Some(Flag::Replace)
        } else {
            !effect.dormant.is_empty()
                && self
                    .approvals
                    .find_by_entry(&[Flag::Replace], &subject)
                    .is_some()
        }
    }

    /// Whether two fingerprints, each with its resource's address, stand for one value.
    fn is_same(&self, old: (&str, &Address), new: (&str, &Address), progress: &Progress) -> bool {
        let deciding = |(fingerprint, owner): (&str, &Address)| -> Vec<(Dependence, Address)> {
            references(fingerprint, owner)
                .filter(|(dependence, _)| *dependence != Dependence::Argument)
                .collect()
        };
        let is_same_object = |((was, before), (is, after)): (
            &(Dependence, Address),
            &(Dependence, Address),
        )| match (was, is) {
            // An object that is forgotten and then looked up, or looked up and then imported, keeps its ID.
            (Dependence::Attribute, Dependence::Lookup) => {
                self.new
                    .removed
                    .get(before)
                    .is_some_and(|old| old.fate == Some(Fate::Forget))
                    && after.starts_with(before.resource_type().as_str())
            }
            (Dependence::Lookup, Dependence::Attribute) => {
                !self.sources.contains_key(after)
                    && self
                        .new
                        .resources
                        .get(after)
                        .is_some_and(|new| new.imported.is_some())
            }
            (Dependence::Lookup, _) | (_, Dependence::Lookup) => before == after,
            _ => progress
                .moved
                .get(before)
                .map_or(before == after, |moved| *moved == after),
        };
        let (before, after) = (deciding(old), deciding(new));
        fingerprint::value(old.0) == fingerprint::value(new.0)
            && before.len() == after.len()
            && before.iter().zip(&after).all(is_same_object)
    }
}

fn is_ignored(path: &str, ignored: &[String]) -> bool {
    ignored
        .iter()
        .any(|ignored| ignored == "all" || is_within(path, ignored))
}

/// Whether both fingerprints are numbers or versions, and the first is the lower.
fn is_less(a: &str, b: &str) -> bool {
    let [a, b] = [a, b].map(|it| fingerprint::numbers(fingerprint::value(it)));
    a.zip(b).is_some_and(|(a, b)| a < b)
}

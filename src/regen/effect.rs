//! What the changed arguments of one resource do to it, by the rules of its type.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::fingerprint::{self, Dependence, dependencies, references};
use super::{Comparison, Flag};
use crate::lock::{Fate, Resource, type_of};
use crate::rules::{self, covers, is_within};

/// The changed arguments of one resource, by what they do.
#[derive(Default, PartialEq)]
pub(super) struct Effect {
    pub replaces: Vec<String>,
    pub rebuilds: Vec<String>,
    pub never_applied: Vec<String>,
    pub shrinks: Vec<String>,
    pub updates: Vec<String>,
    /// Ignored arguments that differ from what the object has, each with the value that it has.
    pub dormant: BTreeMap<String, String>,
    /// Those of them that were edited in this run.
    pub ignored: Vec<String>,
    /// A resource that must be replaced, and cannot be while this one uses it.
    pub holds: Option<String>,
    /// Terraform would not replace it, but the user asked for that.
    pub is_forced: bool,
}

impl Effect {
    pub fn is_replaced(&self) -> bool {
        !self.replaces.is_empty() || self.is_forced
    }

    fn is_planned(&self) -> bool {
        self.is_replaced()
            || [&self.updates, &self.rebuilds, &self.never_applied, &self.shrinks]
                .iter()
                .any(|paths| !paths.is_empty())
    }
}

/// What is known so far of the whole stack.
pub(super) struct Progress<'a> {
    /// New addresses by old ones.
    pub moved: HashMap<&'a str, &'a str>,
    pub effects: BTreeMap<String, Effect>,
}

impl Comparison<'_> {
    /// `source` and `old` are the address and the record that the resource had.
    pub(super) fn effect(
        &self,
        address: &str,
        (source, old): (&str, &Resource),
        progress: &Progress,
    ) -> Effect {
        let (new, rule) = (&self.new.resources[address], rules::of(type_of(address)));
        let ignored = &self.hints[address].ignored[usize::from(new.imported.is_some())];
        let is_returning = old.fate.is_some();
        let is_replaced = |used: &str| {
            progress.effects.get(used).is_some_and(Effect::is_replaced)
                || (is_returning && self.new.resources.get(used).is_some_and(|used| used.replacing))
        };
        let is_unknown = |(dependence, used): (Dependence, String)| match dependence {
            Dependence::Attribute => is_replaced(&used),
            Dependence::ThroughLookup => progress.effects.get(&used).is_some_and(Effect::is_planned),
            Dependence::Argument | Dependence::Lookup => false,
        };
        let mut effect = Effect::default();
        let paths: BTreeSet<&String> =
            old.args.keys().chain(old.dormant.keys()).chain(new.args.keys()).collect();
        for path in paths {
            let [generated, wanted] =
                [old, new].map(|resource| resource.args.get(path).map_or("", String::as_str));
            let applied = old.dormant.get(path).map_or(generated, String::as_str);
            let is_moot = wanted.is_empty() && covers(&rule.kept_when_unset, path);
            let differs = |before: &str| {
                !self.is_same((before, source), (wanted, address), progress)
                    || references(wanted, address).any(is_unknown)
            };
            if is_moot || !differs(applied) {
                continue;
            }
            let name = path.trim_end_matches(".#").to_owned();
            if ignored.iter().any(|ignored| ignored == "all" || is_within(path, ignored)) {
                effect.dormant.insert(path.clone(), applied.to_owned());
                effect.ignored.extend(differs(generated).then_some(name));
                continue;
            }
            let counter = path.strip_suffix(".#").and_then(|blocks| rule.counted_by.get(blocks));
            let is_recounted = counter.is_some_and(|counter| old.args.get(counter) != new.args.get(counter));
            if covers(&rule.replaces, path) || (path == "region" && address.contains(".openstack_")) {
                effect.replaces.push(name);
            } else if covers(&rule.rebuilds, path) {
                effect.rebuilds.push(name);
            } else if (covers(&rule.never_applied, path) && !is_recounted)
                || (wanted.is_empty() && covers(&rule.never_unset, path))
            {
                effect.never_applied.push(name);
            } else if covers(&rule.grows_only, path) && is_less(wanted, applied) {
                effect.shrinks.push(name);
            } else {
                effect.updates.push(name);
            }
        }
        if effect.replaces.is_empty() && !is_returning {
            let is_held = |used: &String| {
                is_replaced(used)
                    && rules::of(type_of(used)).held_by.iter().any(|holder| holder == type_of(address))
            };
            effect.holds = dependencies(address, new).find(is_held);
            effect.is_forced = self.is_forced(new, &effect);
        }
        effect
    }

    /// Any `--replace` that covers a change of this run; for an earlier one, only one that names the entry.
    fn is_forced(&self, resource: &Resource, effect: &Effect) -> bool {
        let subject = self.subject(&resource.place, Some(resource));
        let stuck = [&effect.rebuilds, &effect.never_applied, &effect.shrinks, &effect.ignored];
        if effect.holds.is_some() || stuck.iter().any(|paths| !paths.is_empty()) {
            self.approvals.find(&[Flag::Unapplied, Flag::Replace], &subject) == Some(Flag::Replace)
        } else {
            !effect.dormant.is_empty() && self.approvals.find_by_entry(&[Flag::Replace], &subject).is_some()
        }
    }

    /// Whether two fingerprints, each with its resource's address, stand for one value.
    fn is_same(&self, old: (&str, &str), new: (&str, &str), progress: &Progress) -> bool {
        let deciding = |(fingerprint, owner): (&str, &str)| -> Vec<(Dependence, String)> {
            references(fingerprint, owner)
                .filter(|(dependence, _)| *dependence != Dependence::Argument)
                .collect()
        };
        let is_same_object =
            |((was, before), (is, after)): (&(Dependence, String), &(Dependence, String))| match (was, is) {
                // An object that is forgotten and then looked up, or looked up and then imported, keeps its ID.
                (Dependence::Attribute, Dependence::Lookup) => {
                    self.new.removed.get(before).is_some_and(|old| old.fate == Some(Fate::Forget))
                        && after.starts_with(type_of(before))
                }
                (Dependence::Lookup, Dependence::Attribute) => {
                    !self.sources.contains_key(after)
                        && self.new.resources.get(after).is_some_and(|new| new.imported.is_some())
                }
                (Dependence::Lookup, _) | (_, Dependence::Lookup) => before == after,
                _ => progress.moved.get(before.as_str()).map_or(before == after, |moved| moved == after),
            };
        let (before, after) = (deciding(old), deciding(new));
        fingerprint::value(old.0) == fingerprint::value(new.0)
            && before.len() == after.len()
            && before.iter().zip(&after).all(is_same_object)
    }
}

/// Whether both fingerprints are numbers or versions, and the first is the lower.
fn is_less(a: &str, b: &str) -> bool {
    let [a, b] = [a, b].map(|it| fingerprint::numbers(fingerprint::value(it)));
    a.zip(b).is_some_and(|(a, b)| a < b)
}

//! What changed arguments do to the resources that carry on, directly and through references.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::fingerprint::{self, Dependence, dependencies, references};
use super::{Action, Comparison, Flag};
use crate::diagnostic::list;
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
struct Progress<'a> {
    /// New addresses by old ones.
    moved: HashMap<&'a str, &'a str>,
    effects: BTreeMap<String, Effect>,
}

impl Comparison<'_> {
    pub(super) fn compare_arguments(&mut self) {
        self.inherit();
        let moved = self.sources.iter().map(|(new, old)| (old.as_str(), new.as_str())).collect();
        let mut progress = Progress { moved, effects: BTreeMap::new() };
        let is_edited = |address: &str, source: &str| {
            let (old, new) = (&self.old.resources[source], &self.new.resources[address]);
            address != source || old.args != new.args || !old.dormant.is_empty()
        };
        let mut queue: Vec<&str> = self
            .sources
            .iter()
            .filter(|(address, source)| is_edited(address, source))
            .map(|(address, _)| address.as_str())
            .collect();
        let mut users: HashMap<String, Vec<&str>> = HashMap::new();
        for address in
            self.sources.keys().filter(|_| !queue.is_empty() || self.sources.len() < self.new.resources.len())
        {
            dependencies(address, &self.new.resources[address])
                .for_each(|used| users.entry(used).or_default().push(address));
        }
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
        self.forecast_new();
    }

    /// What a record keeps from run to run.
    fn inherit(&mut self) {
        for (address, new) in &mut self.new.resources {
            let returns = || self.old.removed.get(address);
            let Some(old) =
                self.sources.get(address).map(|source| &self.old.resources[source]).or_else(returns)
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
            new.shrinking |= old.shrinking;
        }
    }

    /// A destroyed resource that comes back is created, unless the destruction was never applied.
    /// Then it is replaced wherever it differs, which was approved with the destruction.
    fn returning(&self, progress: &mut Progress) -> BTreeSet<String> {
        let returning: Vec<(&String, &Resource)> = self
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
        returning.into_iter().map(|(address, _)| address.clone()).collect()
    }

    fn effect(&self, address: &str, (source, old): (&str, &Resource), progress: &Progress) -> Effect {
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
        for path in old.args.keys().chain(old.dormant.keys()).chain(new.args.keys()).collect::<BTreeSet<_>>()
        {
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
            let is_smaller = || matches!([applied, wanted].map(|it| fingerprint::numbers(fingerprint::value(it))), [Some(before), Some(after)] if after < before);
            let counter = path.strip_suffix(".#").and_then(|blocks| rule.counted_by.get(blocks));
            let is_recounted = counter.is_some_and(|counter| old.args.get(counter) != new.args.get(counter));
            let kind = match () {
                () if ignored.iter().any(|ignored| ignored == "all" || is_within(path, ignored)) => {
                    effect.dormant.insert(path.clone(), applied.to_owned());
                    if !differs(generated) {
                        continue;
                    }
                    &mut effect.ignored
                }
                () if covers(&rule.replaces, path)
                    || (path == "region" && address.contains(".openstack_")) =>
                {
                    &mut effect.replaces
                }
                () if covers(&rule.rebuilds, path) => &mut effect.rebuilds,
                () if covers(&rule.never_applied, path) && !is_recounted => &mut effect.never_applied,
                () if wanted.is_empty() && covers(&rule.never_unset, path) => &mut effect.never_applied,
                () if covers(&rule.grows_only, path) && is_smaller() => &mut effect.shrinks,
                () => &mut effect.updates,
            };
            kind.push(name);
        }
        if effect.replaces.is_empty() && !is_returning {
            let is_held = |used: &String| {
                is_replaced(used)
                    && rules::of(type_of(used)).held_by.iter().any(|holder| holder == type_of(address))
            };
            effect.holds = dependencies(address, new).find(is_held);
            let needs_it = effect.holds.is_some()
                || [&effect.rebuilds, &effect.never_applied, &effect.shrinks, &effect.ignored]
                    .iter()
                    .any(|paths| !paths.is_empty());
            let subject = self.subject(&new.place, Some(new));
            effect.is_forced = match needs_it {
                true => {
                    self.approvals.find(&[Flag::Unapplied, Flag::Replace], &subject) == Some(Flag::Replace)
                }
                false => {
                    !effect.dormant.is_empty()
                        && self.approvals.find_by_entry(&[Flag::Replace], &subject).is_some()
                }
            };
        }
        effect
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

    pub(super) fn forecast_update(&mut self, address: &str, resource: &Resource, effect: &Effect) {
        let rule = rules::find(type_of(address));
        let changed =
            [&effect.updates, &effect.rebuilds, &effect.never_applied, &effect.shrinks].into_iter().flatten();
        let changed: BTreeSet<&str> = changed.map(|path| path.split('.').next().unwrap_or(path)).collect();
        if !changed.is_empty() {
            let cautions = changed.iter().filter_map(|name| rule?.cautions.get(*name)).map(String::as_str);
            let unknown =
                rule.is_none().then_some("there are no rules for this type, so the plan may replace it");
            let detail = cautions
                .chain(unknown)
                .fold(list(&changed), |detail, caution| format!("{detail}; {caution}"));
            self.forecast(Action::Update, address, resource, detail);
        }
        if !effect.ignored.is_empty() {
            let detail = format!(
                "{}: Terraform will do nothing; to do it on purpose: `scaffold generate --replace {}:{}`",
                list(&effect.ignored),
                self.name,
                resource.entry
            );
            self.forecast(Action::Ignored, address, resource, detail);
        }
    }
}

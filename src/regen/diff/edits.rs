//! Works out the effect of one resource's changed arguments, by the rules of its type.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use smol_str::SmolStr;

use super::effect::Effect;
use super::removals::Removals;
use super::resource_edit::ResourceEdit;
use crate::diagnostic::Flag;
use crate::lock::{Dependence, Fingerprint, Located, Resource};
use crate::names::Address;
use crate::providers::{self, Replaces, covers};
use crate::regen::matching::Matching;

pub(super) struct EditReader<'a> {
    matching: &'a Matching<'a>,
    removed: &'a BTreeMap<Address, Resource>,
    /// New addresses by old ones.
    pub destinations: HashMap<&'a Address, &'a Address>,
    /// By old address, the old resource that takes each along.
    pub takers: BTreeMap<&'a Address, Located<'a>>,
    /// What is known so far of the whole stack, by new address.
    pub effects: BTreeMap<Address, Effect>,
}

impl<'a> EditReader<'a> {
    pub fn new(matching: &'a Matching, removals: &'a Removals) -> Self {
        let mut takers = BTreeMap::new();
        for old in matching.old.live() {
            takers.extend(old.resource.takes_along.iter().map(|taken| (taken, old)));
        }
        Self {
            matching,
            takers,
            removed: &removals.removed,
            destinations: matching.destinations(),
            effects: BTreeMap::new(),
        }
    }

    pub fn effect(&self, old: Located, new: Located) -> Effect {
        let declared = self.matching.declared_at(new.address);
        let edit = ResourceEdit {
            old,
            new,
            rule: new.rule(),
            ignored: match new.imported {
                Some(_) => &declared.ignored_if_imported,
                None => &declared.ignored,
            },
        };
        let mut effect = Effect::default();
        let stated = old.args.keys().chain(new.args.keys()).map(SmolStr::as_str);
        let paths = stated.chain(old.dormant.keys().map(String::as_str));
        for path in paths.collect::<BTreeSet<_>>() {
            self.add_argument(edit, path, &mut effect);
        }
        if effect.replaces.is_empty() && !edit.is_returning() {
            let mut held = declared.holds.iter().cloned();
            effect.holds = new
                .dependencies()
                .find(|used| self.holds(edit, used))
                .or_else(|| held.find(|held| self.is_replaced(edit, held)));
            effect.goes_with = self.going_taker(old.address).map(|taker| taker.name());
            effect.stale = self.left_behind(edit, &effect);
            effect.loses = self.renamed_under(edit);
            effect.is_forced = self.is_forced(new, &effect);
        }
        effect
    }

    /// Files one argument under what its change does, if it has changed.
    fn add_argument(&self, edit: ResourceEdit, path: &str, effect: &mut Effect) {
        let ResourceEdit { old, new, rule, .. } = edit;
        let (generated, wanted) = (old.argument(path), new.argument(path));
        // An earlier edit that was ignored has left the object with an older value.
        let applied = old.dormant.get(path).unwrap_or(generated);
        if wanted.is_unset() && covers(&rule.kept_when_unset, path) {
            if covers(&rule.grows_only, path) {
                // Remembered, so that it cannot come back lower.
                effect.dormant.insert(path.to_owned(), applied.clone());
            }
            return;
        }
        let is_restated = self.matching.old.is_of_version_1 && covers(&rule.restated, path);
        if is_restated
            || !self.differs(edit, applied, wanted)
            || edit.is_default_either_way(path, applied)
        {
            return;
        }
        let name = path.trim_end_matches(".#").to_owned();
        let is_unset = wanted.is_unset() || edit.is_unset_in_a_block(path);
        let cannot_unset = is_unset && !self.can_unset(edit, path, applied);
        // What is ignored only because it is left out was not ignored when it was taken out.
        let is_taken_out = cannot_unset && !generated.is_unset() && rule.ignores_unset(path);
        let is_kept = !cannot_unset && edit.is_kept(path);
        let replaces = providers::replaces(&new.address.resource_type(), path);
        if (edit.ignores(path) && !is_taken_out) || is_kept {
            effect.dormant.insert(path.to_owned(), applied.clone());
            if self.differs(edit, generated, wanted) {
                effect.ignored.push(name);
            }
        } else if cannot_unset {
            effect.unsets.push(path.to_owned());
        } else if replaces == Replaces::Yes || edit.is_toggled(path, applied) {
            effect.replaces.push(name);
        } else if covers(&rule.rebuilds, path) {
            effect.rebuilds.push(name);
        } else if covers(&rule.never_applied, path) && !edit.is_recounted(path) {
            effect.never_applied.push(name);
        } else if (covers(&rule.grows_only, path) && wanted.is_less_than(applied))
            || (rule.ranks.contains_key(path) && edit.measure_falls(path))
        {
            effect.shrinks.push(name);
        } else if rule.grows_by_one.iter().any(|it| it == path) && wanted.skips_a_version(applied) {
            effect.skips.push(name);
        } else if replaces != Replaces::No {
            effect.doubtful.push(name);
        } else {
            effect.updates.push(name);
        }
    }

    /// Whether a plan would see another value than the old one, or one that is not known yet.
    fn differs(&self, edit: ResourceEdit, before: &Fingerprint, after: &Fingerprint) -> bool {
        let old = deciding_dependences(before, edit.old.address);
        let new = deciding_dependences(after, edit.new.address);
        before.value() != after.value()
            || old.len() != new.len()
            || old
                .iter()
                .zip(&new)
                .any(|(old, new)| !self.is_same_object(old, new))
            || new
                .iter()
                .any(|dependence| self.is_unknown(edit, dependence))
            || self.finds_replaced(edit, after)
    }

    fn is_same_object(&self, old: &Dependence, new: &Dependence) -> bool {
        use Dependence::{Argument, Attribute, Lookup, ThroughLookup};
        match (old, new) {
            // An object that is forgotten and then looked up keeps its ID.
            (Attribute(before), Lookup { resource_type, .. }) => {
                self.removed(before).is_some_and(Resource::is_forgotten)
                    && resource_type
                        .as_str()
                        .starts_with(before.resource_type().as_str())
            }
            // So does one that is looked up and then imported.
            (Lookup { .. }, Attribute(after)) => self.matching.is_newly_imported(after),
            (Lookup { .. }, _) | (_, Lookup { .. }) => old == new,
            (
                Attribute(before) | Argument(before) | ThroughLookup(before),
                Attribute(after) | Argument(after) | ThroughLookup(after),
            ) => self.destination(before) == after || self.changes_stack(before, after),
        }
    }

    fn destination<'b>(&'b self, old: &'b Address) -> &'b Address {
        let own = self.destinations.get(old).copied();
        own.or(self.matching.below.destination(old)).unwrap_or(old)
    }

    fn removed(&self, old: &Address) -> Option<&Resource> {
        self.removed.get(old).or(self.matching.below.removed(old))
    }

    /// Whether one stack forgets an object and another imports it, as `move` has them do.
    fn changes_stack(&self, before: &Address, after: &Address) -> bool {
        let (Some(old), Some(new)) = (self.removed(before), self.matching.find(after)) else {
            return false;
        };
        old.is_forgotten()
            && self.matching.is_newly_imported(after)
            && (&old.place, old.name()) == (&new.place, new.name())
    }

    /// Whether a lookup in this value finds an object that another stack replaces.
    fn finds_replaced(&self, edit: ResourceEdit, value: &Fingerprint) -> bool {
        let owner = edit.new.address;
        let mut replaced = value
            .addresses(owner)
            .filter(|it| self.matching.below.is_replaced(it));
        replaced.any(|found| {
            value.dependences(owner).any(|dependence| match dependence {
                Dependence::Lookup { resource_type, .. } => resource_type == found.resource_type(),
                _ => false,
            })
        })
    }

    /// Whether the value will be known only after the apply.
    fn is_unknown(&self, edit: ResourceEdit, dependence: &Dependence) -> bool {
        match dependence {
            Dependence::Attribute(used) => self.is_replaced(edit, used),
            Dependence::ThroughLookup(used) => {
                self.effects.get(used).is_some_and(Effect::is_planned)
                    || self.matching.below.is_planned(used)
            }
            Dependence::Argument(_) | Dependence::Lookup { .. } => false,
        }
    }

    /// A returning resource may also have missed a replacement that was approved while it was away.
    fn is_replaced(&self, edit: ResourceEdit, used: &Address) -> bool {
        self.effects.get(used).is_some_and(Effect::is_replaced)
            || self.matching.below.is_replaced(used)
            || (edit.is_returning() && self.matching.find(used).is_some_and(|it| it.replacing))
    }

    /// No engine moves between types, so a part that takes another type is destroyed and created.
    fn is_retyped(&self, edit: ResourceEdit, used: &Address) -> bool {
        let Some(new) = self.matching.new.find(used) else {
            return false;
        };
        edit.old.dependencies().any(|address| {
            self.removed.get(&address).is_some_and(|old| {
                !old.is_forgotten()
                    && (&old.place, &old.entry, &old.part) == (&new.place, &new.entry, &new.part)
                    && address.resource_type() != used.resource_type()
            })
        })
    }

    fn holds(&self, edit: ResourceEdit, used: &Address) -> bool {
        let holders = &providers::rule(&used.resource_type()).held_by;
        edit.new.uses(used, holders)
            && (self.is_replaced(edit, used) || self.is_retyped(edit, used))
    }

    fn going_taker(&self, old: &Address) -> Option<Located<'a>> {
        let taker = *self.takers.get(old)?;
        let effect = self
            .destinations
            .get(taker.address)
            .and_then(|new| self.effects.get(*new));
        (self.is_destroyed(taker.address) || effect.is_some_and(Effect::is_replaced))
            .then_some(taker)
    }

    /// An argument that would keep the old value of another resource, with that resource.
    fn left_behind(&self, edit: ResourceEdit, effect: &Effect) -> Option<(String, Address)> {
        let mut unedited = edit
            .rule
            .tracks
            .iter()
            .filter(|(path, _)| !effect.updates.contains(path));
        unedited.find_map(|(path, tracked)| {
            let is_edited = |used: &Address| {
                // One that holds something is replaced, or the edit is refused.
                let stays = |it: &&Effect| !it.is_replaced() && it.holds.is_none();
                let effect = self.effects.get(used).filter(stays);
                effect.is_some_and(|it| covers(&it.updates, &tracked.of))
            };
            let mut used = edit
                .new
                .argument(&tracked.through)
                .addresses(edit.new.address);
            used.find(is_edited).map(|used| (path.to_owned(), used))
        })
    }

    /// `applied` is the value that is taken out.
    fn can_unset(&self, edit: ResourceEdit, path: &str, applied: &Fingerprint) -> bool {
        let Some(unset) = edit.rule.never_unset.get(path) else {
            return true;
        };
        let mut used = applied.addresses(edit.old.address);
        let is_superseded = |other: &String| edit.new.args.contains_key(other.as_str());
        unset.was.as_ref().is_some_and(|was| was != applied.value())
            || unset.unless.as_ref().is_some_and(is_superseded)
            || (unset.unless_destroyed && used.any(|used| self.is_destroyed(&used)))
    }

    fn is_destroyed(&self, address: &Address) -> bool {
        self.removed(address).is_some_and(|it| !it.is_forgotten())
    }

    /// What a resource reaches, itself or through a part of its own entry, and would lose by a change of name.
    fn renamed_under(&self, edit: ResourceEdit) -> Option<Address> {
        let new = edit.new;
        for (path, fingerprint) in new.args.iter().filter(|(path, _)| !edit.ignores(path)) {
            for used in fingerprint.addresses(new.address) {
                let own_part = self
                    .matching
                    .new
                    .find(&used)
                    .filter(|it| it.entry == new.entry);
                let mut reached = own_part
                    .into_iter()
                    .flat_map(Located::dependencies)
                    .chain([used]);
                if let Some(lost) = reached.find(|it| self.is_lost_by_name(new, path, it)) {
                    return Some(lost);
                }
            }
        }
        None
    }

    fn is_lost_by_name(&self, user: Located, path: &str, used: &Address) -> bool {
        let keepers = &providers::rule(&used.resource_type()).name_kept_by;
        let paths = keepers.get(user.address.resource_type().as_str());
        paths.is_some_and(|paths| covers(paths, path)) && self.matching.has_new_name(used)
    }

    /// Any `--replace` that covers a change of this run; for an earlier one, only one that names the entry.
    fn is_forced(&self, new: Located, effect: &Effect) -> bool {
        let approvals = &self.matching.approvals;
        if approvals.is_on_purpose(&new) {
            true
        } else if effect.obstacle(false).is_some() || !effect.ignored.is_empty() {
            approvals.for_resource(&[Flag::Unapplied, Flag::Replace], &new) == Some(Flag::Replace)
        } else {
            !effect.dormant.is_empty() && approvals.is_given_by_entry(Flag::Replace, &new)
        }
    }
}

/// Another resource's argument is part of the value itself, so whose it is does not matter.
fn deciding_dependences(fingerprint: &Fingerprint, owner: &Address) -> Vec<Dependence> {
    let all = fingerprint.dependences(owner);
    all.filter(|it| !matches!(it, Dependence::Argument(_)))
        .collect()
}

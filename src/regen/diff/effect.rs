//! What the changed arguments of one resource do to it, and what of that stands in an edit's way.

use std::collections::BTreeMap;

use crate::lock::Fingerprint;
use crate::names::Address;
use crate::providers::Rule;

/// The paths of the changed arguments, by what they do.
#[derive(Default, PartialEq)]
pub(in crate::regen) struct Effect {
    pub replaces: Vec<String>,
    pub rebuilds: Vec<String>,
    pub never_applied: Vec<String>,
    pub shrinks: Vec<String>,
    pub skips: Vec<String>,
    /// Paths in the rule's `never_unset`.
    pub unsets: Vec<String>,
    pub updates: Vec<String>,
    /// The tables do not say whether these update or replace it.
    pub doubtful: Vec<String>,
    /// Ignored arguments that differ from what the object has, each with the value that it has.
    pub dormant: BTreeMap<String, Fingerprint>,
    /// Those of them that were edited in this run.
    pub ignored: Vec<String>,
    /// A resource that must be replaced, and cannot be while this one uses it.
    pub holds: Option<Address>,
    /// The name of a resource that is destroyed or replaced, and takes this one along.
    pub goes_with: Option<String>,
    /// A resource whose new name would have a later plan replace this one.
    pub loses: Option<Address>,
    /// An argument that would go on naming what another resource had, and that resource.
    pub stale: Option<(String, Address)>,
    /// Terraform would not replace it, but the user asked for that.
    pub is_forced: bool,
}

/// Why an edit cannot pass unless the user says so.
pub(in crate::regen) enum Obstacle<'a> {
    /// It is protected, and these arguments replace it.
    Protection(&'a [String]),
    /// It keeps this resource from being replaced.
    Holds(&'a Address),
    /// The cloud deletes it along with the resource of this name.
    GoesWith(&'a str),
    /// It would no longer find this resource, which has a new name.
    Loses(&'a Address),
    /// This argument would keep a value that this resource no longer has.
    Stale(&'a str, &'a Address),
    /// These versions cannot go up by so much at once.
    Skipping(&'a [String]),
    /// These arguments wipe it in place.
    Rebuild(&'a [String]),
    /// These arguments can only grow.
    Shrinking(&'a [String]),
    /// This argument cannot be taken out.
    Unsetting(&'a str),
    /// The provider does not apply a change of these arguments.
    NeverApplied(&'a [String]),
}

impl Effect {
    pub fn is_replaced(&self) -> bool {
        !self.replaces.is_empty() || self.is_forced
    }

    /// The worst thing in the way. A replacement clears all others, since the object is made anew.
    pub fn obstacle(&self, is_protected: bool) -> Option<Obstacle<'_>> {
        if !self.replaces.is_empty() {
            is_protected.then_some(Obstacle::Protection(&self.replaces))
        } else if let Some(taker) = &self.goes_with {
            Some(Obstacle::GoesWith(taker))
        } else if let Some(held) = &self.holds {
            Some(Obstacle::Holds(held))
        } else if let Some(lost) = &self.loses {
            Some(Obstacle::Loses(lost))
        } else if !self.rebuilds.is_empty() {
            Some(Obstacle::Rebuild(&self.rebuilds))
        } else if !self.shrinks.is_empty() {
            Some(Obstacle::Shrinking(&self.shrinks))
        } else if !self.skips.is_empty() {
            Some(Obstacle::Skipping(&self.skips))
        } else if let Some((path, used)) = &self.stale {
            Some(Obstacle::Stale(path, used))
        } else if let Some(path) = self.unsets.first() {
            Some(Obstacle::Unsetting(path))
        } else if !self.never_applied.is_empty() {
            Some(Obstacle::NeverApplied(&self.never_applied))
        } else {
            None
        }
    }

    /// The changes that a plan shows, and that are not known to replace it.
    pub fn in_place(&self) -> impl Iterator<Item = &String> {
        let all = [
            &self.updates,
            &self.doubtful,
            &self.rebuilds,
            &self.never_applied,
            &self.shrinks,
            &self.skips,
            &self.unsets,
        ];
        all.into_iter().flatten()
    }

    /// Whether a plan shows any change of the resource.
    pub fn is_planned(&self) -> bool {
        self.is_replaced() || self.in_place().next().is_some()
    }

    /// Whether all that stands in the way is a change which the cloud takes, and the provider does not send.
    pub fn can_be_done_by_hand(&self, rule: &Rule) -> bool {
        let is_unsent = matches!(
            self.obstacle(true),
            Some(
                Obstacle::Unsetting(_)
                    | Obstacle::NeverApplied(_)
                    | Obstacle::Skipping(_)
                    | Obstacle::Stale(..)
                    | Obstacle::GoesWith(_)
            )
        );
        is_unsent
            && self
                .unsets
                .iter()
                .all(|path| rule.never_unset[path].help.is_none())
    }
}

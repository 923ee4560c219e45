//! What the user has said may happen in this run.

use std::cell::Cell;

use super::target::{Subject, Target};
use crate::diagnostic::{Diagnostics, error, warning};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flag {
    Forget,
    Destroy,
    Replace,
    Migrated,
    Unapplied,
}

impl Flag {
    pub const ALL: [Self; 5] = [
        Self::Forget,
        Self::Destroy,
        Self::Replace,
        Self::Migrated,
        Self::Unapplied,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Forget => "--forget",
            Self::Destroy => "--destroy",
            Self::Replace => "--replace",
            Self::Migrated => "--migrated",
            Self::Unapplied => "--unapplied",
        }
    }

    /// What giving it means, as a choice in a refusal.
    pub(super) fn effect(self) -> &'static str {
        match self {
            Self::Forget => "keep it in the cloud, and stop managing it",
            Self::Destroy => "destroy it",
            Self::Replace => "replace it",
            Self::Migrated => "confirm that you see to it by hand",
            Self::Unapplied => "confirm that the last version was never applied",
        }
    }
}

#[derive(Default)]
pub struct Approvals(Vec<Approval>);

struct Approval {
    flag: Flag,
    target: Target,
    is_used: Cell<bool>,
}

impl Approvals {
    pub fn new(given: &[(Flag, Target)]) -> Self {
        Self(
            given
                .iter()
                .map(|(flag, target)| Approval {
                    flag: *flag,
                    target: target.clone(),
                    is_used: Cell::new(false),
                })
                .collect(),
        )
    }

    /// Of equally exact targets the earlier of `flags` wins, so callers list the harmless one first.
    pub(super) fn find(&self, flags: &[Flag], subject: &Subject) -> Option<Flag> {
        self.choose(flags, subject, |_| true)
    }

    /// The same, among targets that name an entry: only those reach what an earlier run changed.
    pub(super) fn find_by_entry(&self, flags: &[Flag], subject: &Subject) -> Option<Flag> {
        self.choose(flags, subject, |target| target.entry.is_some())
    }

    fn choose(
        &self,
        flags: &[Flag],
        subject: &Subject,
        is_eligible: impl Fn(&Target) -> bool,
    ) -> Option<Flag> {
        let given = flags
            .iter()
            .rev()
            .flat_map(|&flag| self.0.iter().filter(move |approval| approval.flag == flag));
        let covering = given
            .filter(|approval| is_eligible(&approval.target) && approval.target.covers(subject));
        let chosen = covering.max_by_key(|approval| approval.target.exactness())?;
        chosen.is_used.set(true);
        Some(chosen.flag)
    }

    /// Reports flags that contradict each other, and those that met nothing.
    pub fn report(&self, diagnostics: &mut Diagnostics) {
        for Approval {
            flag,
            target,
            is_used,
        } in &self.0
        {
            if *flag == Flag::Destroy
                && self
                    .0
                    .iter()
                    .any(|other| other.flag == Flag::Forget && other.target == *target)
            {
                diagnostics.push(
                    error(
                        "unused-approval",
                        format!("`{target}` cannot be both forgotten and destroyed"),
                    )
                    .help("give one of the two"),
                );
            } else if !is_used.get() {
                let problem = warning(
                    "unused-approval",
                    format!("`{} {target}` approves nothing", flag.name()),
                );
                diagnostics.push(problem.note("an approval covers only what changes in this run"));
            }
        }
    }
}

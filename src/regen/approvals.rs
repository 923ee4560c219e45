//! What the user has said may happen in this run.

use std::cell::Cell;

use super::target::Subject;
use crate::diagnostic::Flag;
use crate::diagnostic::{Code, Diagnostics, error, warning};
use crate::names::Target;

#[derive(Default)]
pub struct Approvals(Vec<Approval>);

struct Approval {
    flag: Flag,
    target: Target,
    is_used: Cell<bool>,
}

impl Approvals {
    pub fn new(given: &[crate::diagnostic::Approval]) -> Self {
        Self(
            given
                .iter()
                .map(|crate::diagnostic::Approval { flag, target }| Approval {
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
        let covering = given.filter(|approval| {
            is_eligible(&approval.target) && subject.is_covered_by(&approval.target)
        });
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
                        Code::UnusedApproval,
                        format!("`{target}` cannot be both forgotten and destroyed"),
                    )
                    .help("give one of the two"),
                );
            } else if !is_used.get() {
                let problem = warning(
                    Code::UnusedApproval,
                    format!("`{flag} {target}` approves nothing"),
                );
                diagnostics.push(problem.note("an approval covers only what changes in this run"));
            }
        }
    }
}

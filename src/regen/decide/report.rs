//! Gathers the forecast and the refusals of one stack, so that one decision is asked for once.

use std::collections::BTreeMap;

use crate::diagnostic::{Approval, Code, Diagnostic, Flag, WayOut, list};
use crate::lock::Located;
use crate::names::Target;
use crate::regen::approvals::target_of;
use crate::regen::forecast::{self, Action, Change};

/// How many of the things that a refusal concerns are named.
const SHOWN: usize = 4;

pub(super) struct Report<'a> {
    stack: &'a str,
    changes: Vec<Change>,
    diagnostics: Vec<Diagnostic>,
    /// By code, and by the text of the target.
    refusals: BTreeMap<(Code, String), Refusal>,
}

/// An error that an approval lifts.
pub(super) struct Refusal {
    pub problem: Diagnostic,
    /// Any of these, given for the target, does.
    pub flags: &'static [Flag],
    pub target: Target,
    /// The resources that it is about.
    pub concerns: Vec<String>,
}

impl<'a> Report<'a> {
    pub fn new(stack: &'a str, diagnostics: Vec<Diagnostic>) -> Self {
        Self {
            stack,
            changes: Vec::new(),
            diagnostics,
            refusals: BTreeMap::new(),
        }
    }

    pub fn forecast(
        &mut self,
        action: Action,
        resource: Located,
        detail: impl Into<String>,
    ) -> &mut Change {
        self.changes
            .push_mut(Change::new(self.stack, action, resource, detail.into()))
    }

    pub fn has_changes(&self) -> bool {
        !self.changes.is_empty()
    }

    pub fn warn(&mut self, doubt: Diagnostic) {
        self.diagnostics.push(doubt);
    }

    /// The first problem for a target stands for all the others.
    pub fn refuse(&mut self, refusal: Refusal) {
        let key = (refusal.problem.code, refusal.target.to_string());
        let Some(first) = self.refusals.get_mut(&key) else {
            self.refusals.insert(key, refusal);
            return;
        };
        first.concerns.extend(refusal.concerns);
        // Offer only what approves all of it.
        if refusal.flags.len() < first.flags.len() {
            first.flags = refusal.flags;
        }
    }

    /// Refuses the change of one resource, to be approved by its entry.
    pub fn refuse_entry(&mut self, resource: Located, problem: Diagnostic, flags: &'static [Flag]) {
        self.refuse(Refusal {
            problem,
            flags,
            target: target_of(self.stack, &resource),
            concerns: vec![resource.address.to_string()],
        });
    }

    pub fn finish(mut self) -> (Vec<Change>, Vec<Diagnostic>) {
        forecast::sort(&mut self.changes);
        let refusals = self.refusals.into_values().map(Refusal::into_diagnostic);
        self.diagnostics.extend(refusals);
        (self.changes, self.diagnostics)
    }
}

impl Refusal {
    fn into_diagnostic(self) -> Diagnostic {
        let mut problem = self.problem;
        if !self.concerns.is_empty() {
            let mut note = format!("this concerns {}", list(self.concerns.iter().take(SHOWN)));
            if self.concerns.len() > SHOWN {
                note += &format!(" and {} more", self.concerns.len() - SHOWN);
            }
            problem = problem.note(note);
        }
        for &flag in self.flags {
            let target = self.target.clone();
            problem = problem.way_out(WayOut::Approve(Approval { flag, target }));
        }
        problem
    }
}

//! What a run hands back to its command.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::diagnostic::Diagnostic;
use crate::layers::Sequence;
use crate::names::Address;
use crate::regen::{self, Change};
use crate::source::Sources;
use crate::writes::Writes;

/// With any error, there are no writes.
#[derive(Default)]
pub struct Outcome {
    pub sources: Sources,
    pub diagnostics: Vec<Diagnostic>,
    pub forecast: Vec<Change>,
    /// In place of `forecast` when there is an error: what would happen without the guards.
    pub refused_forecast: Vec<Change>,
    pub stacks: Vec<StackOutcome>,
    pub writes: Writes,
    /// `None` unless a changed stack must wait for another.
    pub order: Option<ApplyOrder>,
    /// With `since`, what the project's own lock lacks for a state at that revision.
    pub lacking: Vec<Diagnostic>,
    /// The inventory says nothing of the guard, and its lock is new or from before there was one.
    pub is_unguarded: bool,
    /// What an edit command changed in the inventory beyond what was asked for.
    pub edits: Vec<String>,
}

/// Its JSON is part of the command line's contract.
#[derive(Serialize)]
pub struct ApplyOrder {
    /// Every stack that must be applied, the first one first.
    pub stacks: Vec<String>,
    /// By stack, what must be destroyed before any is applied.
    pub destroy_first: BTreeMap<String, BTreeSet<Address>>,
}

pub struct StackOutcome {
    pub name: String,
    pub folder: String,
    pub is_changed: bool,
    /// Whether it calls a module or needs a provider or backend that it did not before.
    pub needs_init: bool,
    pub has_history: bool,
    /// The names of its accounts.
    pub accounts: Vec<String>,
    /// The environment variables that planning it needs.
    pub environment: Vec<String>,
}

impl Outcome {
    /// The two sides of a merge may forecast the same change.
    pub(super) fn add_forecast(&mut self, mut changes: Vec<Change>, may_repeat: bool) {
        let Some(stack) = changes.first().map(|change| change.stack.clone()) else {
            return;
        };
        if may_repeat {
            let earlier: Vec<Change> = self
                .forecast
                .extract_if(.., |it| it.stack == stack)
                .collect();
            changes.extend(earlier);
            regen::sort(&mut changes);
            changes.dedup_by(|a, b| {
                (&a.place, a.action, &a.address) == (&b.place, b.action, &b.address)
            });
        }
        self.forecast.extend(changes);
    }

    /// Takes the order for the stacks that this run reaches.
    pub(super) fn follow(&mut self, sequence: Sequence) {
        let Sequence {
            order,
            destroy_first,
            readers,
        } = sequence;
        // What is destroyed first is simply created again.
        for change in &mut self.forecast {
            let first = destroy_first.get(&change.stack);
            change.needs_replace_flag &=
                !first.is_some_and(|first| first.contains(&change.address));
        }
        let reached = self
            .stacks
            .iter()
            .filter(|it| it.is_changed || readers.contains(&it.name));
        let groups = order.groups(&reached.map(|it| it.name.as_str()).collect::<Vec<_>>());
        if groups.len() > 1 {
            let stacks = groups.concat().into_iter().map(str::to_owned).collect();
            self.order = Some(ApplyOrder {
                stacks,
                destroy_first,
            });
        }
    }

    pub fn is_refused(&self) -> bool {
        self.diagnostics.iter().any(|found| found.is_error())
    }
}

//! Takes each stack from its draft, through the comparison with the lock, to its files.

use std::collections::{BTreeMap, BTreeSet};

use super::installed::installed;
use super::opening::{self, Opened, former_name};
use super::outcome::{Outcome, StackOutcome};
use super::request::Request;
use crate::diagnostic::Diagnostics;
use crate::folder::Folder;
use crate::lock::{self, StackRecord};
use crate::model::Model;
use crate::precedent::Precedents;
use crate::regen::{self, Approvals, Change, Previous, Sides};
use crate::render::{self, Draft, Renderer};
use crate::validate;
use crate::writes::{FileChange, WritesBuilder, Written};

pub(super) struct Run<'a> {
    model: &'a Model,
    request: &'a Request,
    renderer: Renderer,
    precedents: Precedents<'a>,
    approvals: Approvals,
    writes: WritesBuilder<'a>,
    /// Its lock becomes the new one, stack by stack.
    opened: Opened,
    outcome: Outcome,
    diagnostics: &'a mut Diagnostics,
    /// Kept apart, since they mean nothing if the inventory turns out to have mistakes.
    refusals: Diagnostics,
}

impl<'a> Run<'a> {
    pub fn start(
        folder: &'a dyn Folder,
        model: &'a Model,
        request: &'a Request,
        renderer: Renderer,
        diagnostics: &'a mut Diagnostics,
    ) -> Self {
        let writes = WritesBuilder::new(folder, &model.output, request.force);
        let mut refusals = Diagnostics::default();
        let opened = if request.check_only {
            Opened::default()
        } else {
            opening::open(folder, model, request, &writes, diagnostics, &mut refusals)
        };
        Self {
            model,
            request,
            renderer,
            precedents: Precedents::new(folder),
            approvals: Approvals::new(&request.approvals),
            writes,
            opened,
            outcome: Outcome::default(),
            diagnostics,
            refusals,
        }
    }

    /// One draft at a time, so that a large fleet needs little memory.
    pub fn generate(&mut self, progress: &mut dyn FnMut(usize, usize)) {
        let model = self.model;
        let mut gone: BTreeSet<String> = self.opened.lock.stacks.keys().cloned().collect();
        for (done, stack) in model.stacks.iter().enumerate() {
            progress(done, model.stacks.len());
            let draft = self.renderer.draft(stack, self.diagnostics);
            validate::check(&draft, self.diagnostics);
            // A lock is rebuilt only for code that is there already.
            if !self.opened.unrecorded.contains(&stack.folder) {
                self.precedents.settle(&draft, self.diagnostics);
            }
            let former = former_name(&self.opened.lock, model, stack);
            let former_or_own = former.as_deref().unwrap_or(&stack.key);
            gone.remove(former_or_own);
            if self.may_change([&stack.key, former_or_own], &stack.folder) {
                self.stack(&stack.key, former, Some(&draft));
            }
        }
        for name in gone {
            if self.may_change([&name, &name], &self.opened.lock.stacks[&name].folder) {
                self.stack(&name, Some(name.clone()), None);
            }
        }
    }

    /// `names` are a stack's name now, and in the lock.
    fn may_change(&self, names: [&str; 2], folder: &str) -> bool {
        let selected = &self.opened.selected;
        let is_selected =
            selected.is_empty() || selected.iter().any(|it| names.contains(&it.as_str()));
        (is_selected || self.writes.is_interrupted(folder)) && !self.diagnostics.has_errors()
    }

    /// `former` is its name in the lock. With no draft, the stack has left the inventory.
    fn stack(&mut self, name: &str, former: Option<String>, draft: Option<&Draft>) {
        let old = former.and_then(|name| self.opened.lock.stacks.remove_entry(&name));
        let old = old.map(|(name, record)| Previous { name, record });
        let written = old.as_ref().map(|old| Written::from(&old.record));
        let was_installed = old.as_ref().map(|old| installed(&old.record));

        let (mut record, mut forecast) = self.compare(name, old, draft);
        let project = &self.model.name;
        let files = if record.is_over() {
            BTreeMap::new()
        } else {
            self.renderer
                .files(project, name, draft, &record, self.diagnostics)
        };
        if self.opened.unrecorded.contains(&record.folder) {
            if !self.writes.holds_exactly(&record.folder, &files) {
                return self
                    .diagnostics
                    .push(opening::cannot_relock(&record.folder));
            }
            forecast.clear();
        }
        if !self.request.check_only {
            self.writes
                .stack(written.as_ref(), &mut record, files, &mut self.refusals);
        }

        self.outcome.forecast.extend(forecast);
        self.outcome.stacks.push(StackOutcome {
            name: name.to_owned(),
            is_changed: self.writes.changes(&record.folder),
            folder: record.folder.clone(),
            needs_init: was_installed.is_none_or(|was| !installed(&record).is_subset(&was)),
            has_history: !record.is_over() && record.history_digest().is_some(),
            environment: render::environment(draft, &record),
        });
        if !record.is_over() {
            self.opened.lock.stacks.insert(name.to_owned(), record);
        }
    }

    fn compare(
        &mut self,
        stack: &str,
        old: Option<Previous>,
        draft: Option<&Draft>,
    ) -> (StackRecord, Vec<Change>) {
        let new = draft.map(regen::observe);
        let mut decision = regen::compare(Sides { stack, old, new }, &self.approvals);
        self.refusals.extend(decision.diagnostics);
        if let Some(adoption) = &self.request.adoption
            && adoption.stack == stack
        {
            adoption.apply(&mut decision.record, &mut decision.forecast);
        }
        (decision.record, decision.forecast)
    }

    pub fn finish(mut self) -> Outcome {
        if self.diagnostics.has_errors() || self.request.check_only {
            return self.outcome;
        }
        self.approvals.report(&mut self.refusals);
        self.outcome.writes = self.writes.finish(&mut self.refusals);
        self.diagnostics.extend(self.refusals.into_sorted());
        let (before, after) = (self.opened.text, Some(self.opened.lock.to_text()));
        if before != after {
            self.outcome.writes.inputs.push(FileChange {
                path: lock::FILE.to_owned(),
                before,
                after,
            });
        }
        self.outcome
    }
}

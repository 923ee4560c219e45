//! Takes each stack from its draft, through the comparison with the lock, to its files.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::installed::installed;
use super::opening::{self, Opened};
use super::outcome::{Outcome, StackOutcome};
use super::request::Request;
use super::turns::{self, Turn};
use crate::diagnostic::Diagnostics;
use crate::folder::Folder;
use crate::layers::{self, Compared, Lookups};
use crate::lock::{self};
use crate::model::Model;
use crate::model::Stack;
use crate::precedent::Precedents;
use crate::regen::{self, Approvals, Previous, Sides};
use crate::render::Drafts;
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
    compared: Compared,
    /// The stacks whose files wait for every other stack's record.
    waiting: Vec<Decided<'a>>,
    outcome: Outcome,
    diagnostics: &'a mut Diagnostics,
    /// Kept apart, since they mean nothing if the inventory turns out to have mistakes.
    refusals: Diagnostics,
}

/// A stack whose new record is in the lock, and whose files are still to be rendered.
struct Decided<'a> {
    name: String,
    /// `None` if it has left the inventory.
    draft: Option<Rc<Draft<'a>>>,
    written: Option<Written>,
    was_installed: Option<BTreeSet<String>>,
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
            compared: Compared::default(),
            waiting: Vec::new(),
            outcome: Outcome::default(),
            diagnostics,
            refusals,
        }
    }

    /// Each stack after those that it stands on. One that stands alone is finished at once, so that
    /// a large fleet needs little memory.
    pub fn generate(&mut self, progress: &mut dyn FnMut(usize, usize)) {
        let lookups = Lookups::new(self.model);
        let (turns, order) = turns::arrange(self.model, &lookups, &self.opened.lock);
        let mut drafts = Drafts::new(self.model);
        for (done, turn) in turns.iter().enumerate() {
            progress(done, turns.len());
            let draft = turn.stack.map(|stack| self.draft(stack, &mut drafts));
            let names = [
                turn.name.as_str(),
                turn.former.as_ref().unwrap_or(&turn.name),
            ];
            let is_tied = order.has(names[0]) || order.has(names[1]);
            if self.may_change(names, &turn.folder) {
                let decided = self.compare(turn, draft, is_tied, &lookups);
                if is_tied {
                    self.waiting.push(decided);
                } else {
                    self.render(decided);
                }
            } else if is_tied && let Some(record) = self.opened.lock.stacks.get(names[1]) {
                self.compared.below.add(names, record, None);
            }
        }
        if self.diagnostics.has_errors() {
            return;
        }
        let sequence = layers::settle(
            self.model,
            &mut self.compared,
            &mut self.opened.lock,
            &self.approvals,
            &mut self.refusals,
        );
        for decided in std::mem::take(&mut self.waiting) {
            self.render(decided);
        }
        self.outcome.follow(sequence);
    }

    fn draft(&mut self, stack: &'a Stack, drafts: &mut Drafts<'a>) -> Rc<Draft<'a>> {
        let draft = drafts.of(stack, &mut self.renderer, self.diagnostics);
        validate::check(&draft, self.diagnostics);
        // A lock is rebuilt only for code that is there already.
        if !self.opened.unrecorded.contains(&stack.folder) {
            self.precedents.settle(&draft, self.diagnostics);
        }
        draft
    }

    /// `names` are a stack's name now, and in the lock.
    fn may_change(&self, names: [&str; 2], folder: &str) -> bool {
        let selected = &self.opened.selected;
        let is_selected =
            selected.is_empty() || selected.iter().any(|it| names.contains(&it.as_str()));
        (is_selected || self.writes.is_interrupted(folder)) && !self.diagnostics.has_errors()
    }

    /// Puts the stack's new record in the lock. `is_tied` says that it stands on or under another.
    fn compare(
        &mut self,
        turn: &Turn,
        draft: Option<Rc<Draft<'a>>>,
        is_tied: bool,
        lookups: &Lookups,
    ) -> Decided<'a> {
        let name = &turn.name;
        let old = turn
            .former
            .as_ref()
            .and_then(|name| self.opened.lock.stacks.remove_entry(name));
        let old = old.map(|(name, record)| Previous { name, record });
        let written = old.as_ref().map(|old| Written::from(&old.record));
        let was_installed = old.as_ref().map(|old| installed(&old.record));
        if is_tied {
            self.compared.remember(name, old.as_ref(), draft.as_deref());
        }
        let below = &self.compared.below;
        let new = draft
            .as_ref()
            .map(|draft| regen::observe(draft, &lookups.found(draft.stack, below)));
        let mut decision = regen::compare(
            Sides {
                stack: name,
                old,
                new,
                below,
            },
            &self.approvals,
        );
        self.refusals.extend(decision.diagnostics);
        if let Some(adoption) = &self.request.adoption
            && adoption.stack == *name
        {
            adoption.apply(&mut decision.record, &mut decision.forecast);
        }
        if !self.opened.unrecorded.contains(&decision.record.folder) {
            self.outcome.forecast.extend(decision.forecast);
        }
        if is_tied {
            let names = [name, turn.former.as_ref().unwrap_or(name)].map(String::as_str);
            self.compared
                .below
                .add(names, &decision.record, Some(&decision.changes));
        }
        self.compared
            .losses
            .insert(name.clone(), decision.changes.losses);
        self.opened
            .lock
            .stacks
            .insert(name.clone(), decision.record);
        Decided {
            name: name.clone(),
            draft,
            written,
            was_installed,
        }
    }

    fn render(&mut self, decided: Decided) {
        let Decided {
            name,
            draft,
            written,
            was_installed,
        } = decided;
        let Some(mut record) = self.opened.lock.stacks.remove(&name) else {
            return;
        };
        let draft = draft.as_deref();
        let files = if record.is_over() {
            BTreeMap::new()
        } else {
            self.renderer
                .files(self.model, &name, draft, &record, self.diagnostics)
        };
        if self.opened.unrecorded.contains(&record.folder)
            && !self.writes.holds_exactly(&record.folder, &files)
        {
            return self
                .diagnostics
                .push(opening::cannot_relock(&record.folder));
        }
        if !self.request.check_only {
            self.writes
                .stack(written.as_ref(), &mut record, files, &mut self.refusals);
        }
        self.outcome.stacks.push(StackOutcome {
            name: name.clone(),
            is_changed: self.writes.changes(&record.folder),
            folder: record.folder.clone(),
            needs_init: was_installed.is_none_or(|was| !installed(&record).is_subset(&was)),
            has_history: !record.is_over() && record.history_digest().is_some(),
            environment: render::environment(draft, &record),
        });
        if !record.is_over() {
            self.opened.lock.stacks.insert(name, record);
        }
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

//! Takes each stack from its draft, through the comparison with the lock, to its files.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use super::ahead::{self, Drafted};
use super::baselines::Baseline;
use super::installed::installed;
use super::opening::{self, Opened};
use super::outcome::{Outcome, StackOutcome};
use super::relay;
use super::request::Request;
use super::turns::{self, Turn};
use crate::diagnostic::Diagnostics;
use crate::folder::Folder;
use crate::layers::{self, Compared, Lookups};
use crate::lock::{self, Lock, StackRecord};
use crate::model::Model;
use crate::precedent::Precedents;
use crate::regen::{self, Approvals, Observed, Previous, Sides};
use crate::render::{self, Draft, Drafts, Renderer};
use crate::validate;
use crate::writes::{FileChange, WritesBuilder, Written};

/// Hears how many stacks are done, of how many.
pub type Progress<'a> = dyn FnMut(usize, usize) + Send + 'a;

pub(super) struct Run<'a> {
    model: &'a Model,
    request: &'a Request,
    renderer: &'a Renderer,
    precedents: Precedents<'a>,
    approvals: &'a Approvals,
    writes: WritesBuilder<'a>,
    /// Its lock becomes the new one, stack by stack.
    opened: Opened,
    /// What each stack had on disk, until its files are rendered.
    on_disk: HashMap<String, Option<OnDisk>>,
    /// In place of the lock, in this pass.
    baseline: Option<Baseline>,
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
    draft: Option<Arc<Draft<'a>>>,
}

struct OnDisk {
    written: Written,
    installed: BTreeSet<String>,
}

impl<'a> Run<'a> {
    pub fn start(
        folder: &'a dyn Folder,
        model: &'a Model,
        request: &'a Request,
        approvals: &'a Approvals,
        renderer: &'a Renderer,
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
            approvals,
            writes,
            opened,
            on_disk: HashMap::new(),
            baseline: None,
            compared: Compared::default(),
            waiting: Vec::new(),
            outcome: Outcome::default(),
            diagnostics,
            refusals,
        }
    }

    /// One pass for each baseline. The lock that one pass leaves is the branch of the next.
    pub fn generate(&mut self, progress: &mut Progress) {
        loop {
            self.baseline =
                (!self.opened.baselines.is_empty()).then(|| self.opened.baselines.remove(0));
            self.compared = Compared::default();
            self.pass(progress);
            if self.is_last_pass() || self.refusals.has_errors() {
                return;
            }
        }
    }

    fn is_last_pass(&self) -> bool {
        self.opened.baselines.is_empty()
    }

    /// Each stack after those that it stands on. One that stands alone is finished at once, so that
    /// a large fleet needs little memory.
    fn pass(&mut self, progress: &mut Progress) {
        let lookups = Lookups::new(self.model);
        let (turns, order) = turns::arrange(
            self.model,
            &lookups,
            &self.opened.lock,
            self.baseline.as_ref().map(|it| &it.lock),
        );
        let mut drafts = Drafts::new(self.model);
        let is_tied = |turn: &Turn| turn.names().iter().any(|name| order.has(name));
        // After a mistake some checks keep quiet, which they cannot know ahead of their turn.
        let is_clean = !self.diagnostics.has_errors();
        // A mistake in one stack's files must not keep those of the next from being checked.
        let mut in_files = Diagnostics::default();
        let renderer = self.renderer;
        relay::run(
            turns.iter().enumerate(),
            ahead::threads(self.model),
            |(_, turn)| {
                let stack = turn.stack.filter(|it| !it.is_layered() && !is_tied(turn));
                stack
                    .filter(|_| is_clean)
                    .map(|it| ahead::draft(it, renderer))
            },
            |(done, turn), drafted| {
                progress(done, turns.len());
                let (draft, observed) = self.draft(turn, drafted, &mut drafts);
                if self.may_change(turn.names(), &turn.folder) {
                    let observe = |draft: &Draft| {
                        regen::observe(draft, &lookups.found(draft.stack, &self.compared.below))
                    };
                    let new = observed.or_else(|| draft.as_deref().map(observe));
                    let decided = self.compare(turn, draft, new, is_tied(turn));
                    if is_tied(turn) {
                        self.waiting.push(decided);
                    } else {
                        self.write(decided, &mut in_files);
                    }
                } else if is_tied(turn)
                    && let Some(record) = self.opened.lock.stacks.get(turn.names()[1])
                {
                    self.compared.below.add(turn.names(), record, None);
                }
            },
        );
        self.diagnostics
            .extend(std::mem::take(&mut in_files).into_sorted());
        if self.diagnostics.has_errors() {
            return;
        }
        let sequence = layers::settle(
            self.model,
            &mut self.compared,
            &mut self.opened.lock,
            self.approvals,
            &mut self.refusals,
        );
        for decided in std::mem::take(&mut self.waiting) {
            self.write(decided, &mut in_files);
        }
        self.diagnostics.extend(in_files.into_sorted());
        self.outcome.follow(sequence);
    }

    /// The stack's draft, checked, and its record if that was read off it ahead.
    fn draft(
        &mut self,
        turn: &Turn<'a>,
        drafted: Option<Drafted<'a>>,
        drafts: &mut Drafts<'a>,
    ) -> (Option<Arc<Draft<'a>>>, Option<Observed>) {
        let Some(stack) = turn.stack else {
            return (None, None);
        };
        let (draft, observed) = match drafted.filter(|_| !self.diagnostics.has_errors()) {
            Some(Drafted {
                draft,
                found,
                observed,
            }) => {
                let report = |diagnostics: &mut Diagnostics| diagnostics.extend(found);
                self.diagnostics
                    .in_stack(&stack.key, stack.span, stack.node.span, report);
                (drafts.add(draft, self.diagnostics), observed)
            }
            None => {
                let draft = drafts.of(stack, self.renderer, self.diagnostics);
                validate::check(&draft, self.diagnostics);
                (draft, None)
            }
        };
        // A lock is rebuilt only for code that is there already.
        if !self.opened.unrecorded.contains(&stack.folder) {
            self.precedents.settle(&draft, self.diagnostics);
        }
        (Some(draft), observed)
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
        draft: Option<Arc<Draft<'a>>>,
        mut new: Option<Observed>,
        is_tied: bool,
    ) -> Decided<'a> {
        let name = &turn.name;
        let adoption = self
            .request
            .adoption
            .as_ref()
            .filter(|it| it.stack == *name);
        if let Some(new) = &mut new {
            new.record.guard = self.model.guard == Some(true);
            if let Some(adoption) = adoption {
                adoption.prepare(new);
            }
        }
        let (old, branch) = self.earlier(turn, new.as_ref());
        if is_tied {
            self.compared.remember(name, old.as_ref(), draft.as_deref());
        }
        let former = old.as_ref().map_or(name, |old| &old.name).clone();
        let sides = Sides {
            stack: name,
            old,
            new,
            branch: branch.as_ref(),
            below: &self.compared.below,
        };
        let mut decision = regen::compare(sides, self.approvals);
        if let Some(branch) = &branch
            && self.request.since.is_some()
        {
            self.outcome
                .lacking
                .extend(regen::lacking(name, branch, &decision));
        }
        self.refusals.extend(decision.diagnostics);
        if let Some(adoption) = adoption {
            adoption.apply(&mut decision.record, &mut decision.forecast);
        }
        if !self.opened.unrecorded.contains(&decision.record.folder) {
            self.outcome
                .add_forecast(decision.forecast, self.baseline.is_some());
        }
        if is_tied {
            self.compared
                .below
                .add([name, &former], &decision.record, Some(&decision.changes));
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
        }
    }

    /// Takes the stack out of the lock. Returns what to compare it with, and the branch off that.
    fn earlier(
        &mut self,
        turn: &Turn,
        new: Option<&Observed>,
    ) -> (Option<Previous>, Option<StackRecord>) {
        let own = turn.take_from(&mut self.opened.lock);
        let on_disk = own.as_ref().map(|own| OnDisk {
            written: Written::new(&own.record, self.opened.is_audited),
            installed: installed(&own.record),
        });
        self.on_disk.entry(turn.name.clone()).or_insert(on_disk);
        let Some(baseline) = &mut self.baseline else {
            return (own, None);
        };
        let mut old = turn.take_from(&mut baseline.lock);
        if baseline.is_applied {
            old = old
                .map(|old| old.into_applied(new))
                .filter(|old| !old.record.is_over());
        }
        match (old, new) {
            // Only the branch has ever had this stack, and has removed it.
            (None, None) => (own, None),
            (old, _) => (old, own.map(|own| own.record)),
        }
    }

    /// Renders a stack's files, and holds them against the disk.
    fn write(&mut self, Decided { name, draft }: Decided, diagnostics: &mut Diagnostics) {
        if !self.is_last_pass() {
            return;
        }
        let Some(mut record) = self.opened.lock.stacks.remove(&name) else {
            return;
        };
        let (on_disk, draft) = (self.on_disk.remove(&name).flatten(), draft.as_deref());
        let files = if record.is_over() {
            BTreeMap::new()
        } else {
            self.renderer
                .files(self.model, &name, draft, &record, diagnostics)
        };
        if self.opened.unrecorded.contains(&record.folder)
            && !self.writes.holds_exactly(&record.folder, &files)
        {
            return diagnostics.push(opening::cannot_relock(&record.folder));
        }
        if !self.request.check_only {
            self.writes.stack(
                on_disk.as_ref().map(|it| &it.written),
                &mut record,
                files,
                &mut self.refusals,
            );
        }
        let accounts = draft.iter().flat_map(|draft| draft.stack.accounts());
        self.outcome.stacks.push(StackOutcome {
            name: name.clone(),
            is_changed: self.writes.changes(&record.folder),
            folder: record.folder.clone(),
            needs_init: on_disk.is_none_or(|was| !installed(&record).is_subset(&was.installed)),
            has_history: !record.is_over() && record.history_digest().is_some(),
            accounts: accounts.map(|account| account.key.to_string()).collect(),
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
        if !self.is_last_pass() {
            self.diagnostics.extend(self.refusals.into_sorted());
            return self.outcome;
        }
        self.approvals.report(&mut self.refusals);
        self.outcome.writes = self.writes.finish(&mut self.refusals);
        self.diagnostics.extend(self.refusals.into_sorted());
        self.opened.lock.undos.extend(self.request.undo.clone());
        self.opened.lock.drop_spent_undos();
        let (before, after) = (self.opened.text, Some(self.opened.lock.to_text()));
        self.outcome.is_unguarded = self.model.guard.is_none()
            && before
                .as_ref()
                .is_none_or(|text| text.contains("\nversion 1\n"));
        let is_same = before
            .as_ref()
            .zip(after.as_ref())
            .is_some_and(|(old, new)| Lock::is_same_but_for_writer(old, new));
        if !is_same {
            self.outcome.writes.inputs.push(FileChange {
                path: lock::FILE.to_owned(),
                before,
                after,
            });
        }
        self.outcome
    }
}

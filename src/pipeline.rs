//! From a project's files to a list of what to write. Every command that generates comes through
//! here, and nothing here touches the disk.

mod opening;

use std::collections::{BTreeMap, BTreeSet};

pub use opening::read_lock;

use crate::diagnostic::{Approval, Diagnostic, Diagnostics};
use crate::folder::Folder;
use crate::lock::{self, Lock, StackRecord};
use crate::model::{self, Model, Stack};
use crate::precedent::Precedents;
use crate::regen::{self, Adoption, Approvals, Change, Previous};
use crate::render::{self, Draft, Renderer};
use crate::source::Sources;
use crate::state::State;
use crate::writes::{FileChange, Writes, WritesBuilder, Written};
use crate::{inventory, kinds};

#[derive(Default)]
pub struct Request {
    pub approvals: Vec<Approval>,
    /// Overwrite generated files that were edited.
    pub force: bool,
    /// Write a lock for generated code that has none, if that code is what the inventory gives.
    pub relock: bool,
    /// Change only these stacks. All are still checked.
    pub stacks: Vec<String>,
    /// Drop the history that this state shows applied, and change only that stack.
    pub prune: Option<State>,
    /// The addresses that a stack's new resources have in a hand-written estate.
    pub adoption: Option<Adoption>,
    /// Check the inventory alone, and compare nothing with the lock or the output.
    pub check_only: bool,
}

/// With any error, there are no writes.
#[derive(Default)]
pub struct Outcome {
    pub sources: Sources,
    pub diagnostics: Vec<Diagnostic>,
    pub forecast: Vec<Change>,
    pub stacks: Vec<StackOutcome>,
    pub writes: Writes,
    /// What an edit command changed in the inventory beyond what was asked for.
    pub edits: Vec<String>,
}

pub struct StackOutcome {
    pub name: String,
    pub folder: String,
    pub is_changed: bool,
    /// Whether it calls a module or needs a provider or backend that it did not before.
    pub needs_init: bool,
    pub has_history: bool,
    /// The environment variables that planning it needs.
    pub environment: Vec<String>,
}

impl Outcome {
    pub fn is_refused(&self) -> bool {
        self.diagnostics.iter().any(|found| found.is_error())
    }
}

/// The inventory, resolved and checked as far as its mistakes allow.
pub fn load(
    folder: &dyn Folder,
    sources: &mut Sources,
    diagnostics: &mut Diagnostics,
) -> Option<Model> {
    let inventory = inventory::load(folder, sources, diagnostics)?;
    let mut model = model::resolve(&inventory, folder, sources, diagnostics);
    kinds::prepare(&mut model, diagnostics);
    Some(model)
}

/// `progress` hears how many stacks are done, of how many.
pub fn run(
    folder: &dyn Folder,
    request: &Request,
    progress: &mut dyn FnMut(usize, usize),
) -> Outcome {
    let (mut outcome, mut diagnostics) = (Outcome::default(), Diagnostics::default());
    let model = load(folder, &mut outcome.sources, &mut diagnostics);
    if let Some((model, renderer)) = model
        .as_ref()
        .and_then(|model| Some((model, Renderer::new(folder, &mut diagnostics)?)))
    {
        let mut run = Run {
            model,
            request,
            renderer,
            approvals: Approvals::new(&request.approvals),
            writes: WritesBuilder::new(folder, request.force),
            lock: Lock::default(),
            precedents: Precedents::new(folder),
            unrecorded: Vec::new(),
            selected: request.stacks.clone(),
            outcome: &mut outcome,
            diagnostics: &mut diagnostics,
            refusals: Diagnostics::default(),
        };
        let lock_text = if request.check_only {
            None
        } else {
            run.open_lock(folder)
        };
        run.stacks(progress);
        run.finish(lock_text);
    }
    if diagnostics.has_errors() {
        outcome = Outcome {
            sources: outcome.sources,
            ..Outcome::default()
        };
    }
    outcome.diagnostics = diagnostics.into_sorted();
    outcome
}

struct Run<'a> {
    model: &'a Model,
    request: &'a Request,
    renderer: Renderer,
    approvals: Approvals,
    writes: WritesBuilder<'a>,
    lock: Lock,
    precedents: Precedents<'a>,
    /// Roots with generated code that the lock does not know.
    unrecorded: Vec<String>,
    /// Empty for all stacks.
    selected: Vec<String>,
    outcome: &'a mut Outcome,
    diagnostics: &'a mut Diagnostics,
    /// Kept apart, since they mean nothing if the inventory turns out to have mistakes.
    refusals: Diagnostics,
}

impl Run<'_> {
    /// The name under which the lock knows a stack.
    fn former_name(&self, stack: &Stack) -> Option<String> {
        let is_free = |name: &&str| self.model.stacks.iter().all(|other| &*other.key != *name);
        let names = [
            Some(&*stack.key),
            stack.node.text_of("renamed_from").filter(is_free),
        ];
        names
            .into_iter()
            .flatten()
            .find(|name| self.lock.stacks.contains_key(*name))
            .map(str::to_owned)
    }

    fn is_selected(&self, name: &str, folder: &str) -> bool {
        self.selected.is_empty()
            || self.selected.iter().any(|selected| selected == name)
            || self.writes.is_interrupted(folder)
    }

    fn stacks(&mut self, progress: &mut dyn FnMut(usize, usize)) {
        let model = self.model;
        let mut gone: BTreeSet<String> = self.lock.stacks.keys().cloned().collect();
        for (done, stack) in model.stacks.iter().enumerate() {
            progress(done, model.stacks.len());
            let draft = self.renderer.draft(stack, self.diagnostics);
            // A lock is rebuilt only for code that is there already.
            if !self.unrecorded.contains(&stack.folder) {
                self.precedents.settle(&draft, self.diagnostics);
            }
            let former = self.former_name(stack);
            gone.remove(former.as_deref().unwrap_or_default());
            let is_selected = self.is_selected(&stack.key, &stack.folder)
                || former
                    .as_ref()
                    .is_some_and(|name| self.selected.contains(name));
            if is_selected && !self.diagnostics.has_errors() {
                self.stack(&stack.key, former, Some(&draft));
            }
        }
        for name in gone {
            if self.is_selected(&name, &self.lock.stacks[&name].folder)
                && !self.diagnostics.has_errors()
            {
                self.stack(&name, Some(name.clone()), None);
            }
        }
    }

    fn stack(&mut self, name: &str, former: Option<String>, draft: Option<&Draft>) {
        let previous = former.and_then(|name| {
            Some(Previous {
                record: self.lock.stacks.remove(&name)?,
                name,
            })
        });
        let written = previous
            .as_ref()
            .map(|previous| Written::from(&previous.record));
        let installed = previous
            .as_ref()
            .map(|previous| installed(&previous.record));
        let (mut record, mut forecast) = regen::compare(
            name,
            previous,
            draft.map(regen::observe),
            &self.approvals,
            &mut self.refusals,
        );
        if let Some(adoption) = self
            .request
            .adoption
            .as_ref()
            .filter(|adoption| adoption.stack == name)
        {
            adoption.apply(&mut record, &mut forecast);
        }
        // A removed stack goes with the last of its history.
        let is_over = record.removed_stack
            && record.removed.is_empty()
            && record.providers.is_empty()
            && record.forgotten_modules.is_empty();
        let files = if is_over {
            BTreeMap::new()
        } else {
            self.renderer
                .files(&self.model.name, name, draft, &record, self.diagnostics)
        };
        if self.unrecorded.contains(&record.folder) {
            forecast.clear();
            if !self.can_relock(&record.folder, &files) {
                return;
            }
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
            needs_init: installed
                .is_none_or(|installed| !self::installed(&record).is_subset(&installed)),
            has_history: !is_over && record.marker(&self.model.name, name).is_some(),
            environment: render::environment(draft, &record),
        });
        if !is_over {
            self.lock.stacks.insert(name.to_owned(), record);
        }
    }

    fn finish(mut self, before: Option<String>) {
        if self.diagnostics.has_errors() || self.request.check_only {
            return;
        }
        self.approvals.report(&mut self.refusals);
        let mut writes = self.writes.finish(&mut self.refusals);
        self.diagnostics.extend(self.refusals.into_sorted());
        let after = Some(self.lock.to_text());
        if before != after {
            writes.inputs.push(FileChange {
                path: lock::FILE.to_owned(),
                before,
                after,
            });
        }
        self.outcome.writes = writes;
    }
}

/// What `init` sets up.
fn installed(record: &StackRecord) -> BTreeSet<String> {
    let modules = record
        .files
        .keys()
        .filter(|name| name.ends_with("/versions.tf"))
        .cloned();
    let calls = record
        .resources
        .iter()
        .filter(|(address, _)| address.resource_type() == "module");
    let calls = calls.map(|(address, call)| {
        format!(
            "{address} {:?}",
            ["source", "version"].map(|name| call.args.get(name))
        )
    });
    let providers = record
        .providers
        .values()
        .map(|provider| format!("{} {}", provider.source, provider.version));
    modules
        .chain(calls)
        .chain(providers)
        .chain([record.folder.clone(), record.backend.clone()])
        .collect()
}

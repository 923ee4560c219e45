//! Changes to an inventory, such as adding a region. They only produce text, which the caller
//! sends through the same checks as a change made by hand.

mod addresses;
mod changes;
mod growth;
mod import;
mod names;
mod placing;
mod region;
mod rename;
mod written;

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value as Json, json};

use crate::diagnostic::{Diagnostic, Diagnostics, list};
use crate::folder::{Folder, Overlay};
use crate::inventory::{self, Inventory};
use crate::kinds;
use crate::model::{self, Model};
use crate::pipeline::Outcome;
use crate::source::Sources;
use crate::yaml::edit::{Action, Edit};
use crate::yaml::write;
use changes::Changes;

pub type Refusable<T = ()> = Result<T, Box<Diagnostic>>;

/// An inventory under edit. A refusal's spans are in `now.sources`.
pub struct Draft<'a> {
    folder: &'a dyn Folder,
    /// The new text of each file that changed.
    pub files: BTreeMap<String, String>,
    /// What was changed beyond what was asked for.
    notes: Vec<String>,
    pub now: Reading,
}

/// The inventory may have mistakes, since an edit can be their cure.
pub struct Reading {
    pub sources: Sources,
    pub inventory: Inventory,
    pub model: Model,
    errors: Vec<Diagnostic>,
}

impl Reading {
    /// Fails when the files are not YAML.
    pub fn of(folder: &dyn Folder) -> Result<Self, (Sources, Vec<Diagnostic>)> {
        let (mut sources, mut diagnostics) = (Sources::default(), Diagnostics::default());
        let Some(inventory) = inventory::load(folder, &mut sources, &mut diagnostics) else {
            return Err((sources, diagnostics.into_sorted()));
        };
        let mut model = model::resolve(&inventory, folder, &sources, &mut diagnostics);
        kinds::prepare(&mut model, &mut diagnostics);
        let mut errors = diagnostics.into_sorted();
        errors.retain(|found| found.is_error());
        Ok(Self {
            sources,
            inventory,
            model,
            errors,
        })
    }
}

impl<'a> Draft<'a> {
    pub fn new(folder: &'a dyn Folder, now: Reading) -> Self {
        Self {
            folder,
            files: BTreeMap::new(),
            notes: Vec::new(),
            now,
        }
    }

    /// The account goes into the file that holds the last one.
    pub fn add_account(&mut self, key: &str, account: Json) -> Refusable {
        let last = self
            .now
            .inventory
            .accounts
            .last()
            .map_or(self.now.inventory.root.span, |pair| pair.span);
        let mut changes = Changes::default();
        changes.push(
            last.file,
            Edit::new(&["accounts", key], Action::Set(account)),
        );
        self.add_places(changes)
    }

    /// The outcome of generating from the edited text, with what only the edit knows.
    pub fn explain(self, mut outcome: Outcome) -> Outcome {
        let is_mistake = |found: &&mut Diagnostic| found.is_error() && found.ways_out.is_empty();
        for problem in outcome.diagnostics.iter_mut().filter(is_mistake) {
            if outcome
                .sources
                .get(problem.span().file)
                .is_some_and(|file| self.files.contains_key(&file.path))
            {
                problem
                    .notes
                    .push("the lines are shown as the edit would leave them".to_owned());
            }
        }
        Outcome {
            edits: self.notes,
            ..outcome
        }
    }

    /// The inventory's own mistakes come too, since they can hide what was asked for.
    pub fn refuse(self, refusals: Vec<Diagnostic>) -> Outcome {
        let earlier = self
            .now
            .errors
            .into_iter()
            .filter(|_| self.files.is_empty());
        Outcome {
            diagnostics: earlier.chain(refusals).collect(),
            sources: self.now.sources,
            ..Outcome::default()
        }
    }

    fn apply(&mut self, changes: Changes) -> Refusable {
        if changes.is_empty() {
            Ok(())
        } else {
            self.replace(changes).map(drop)
        }
    }

    /// Returns the inventory as it was before.
    fn replace(&mut self, changes: Changes) -> Refusable<Reading> {
        self.files.extend(changes.into_texts(&self.now)?);
        let edited = Reading::of(&Overlay {
            files: &self.files,
            under: Some(self.folder),
        });
        let edited = edited.map_err(|(sources, mut problems)| {
            self.now.sources = sources;
            problems.swap_remove(0)
        })?;
        Ok(std::mem::replace(&mut self.now, edited))
    }

    fn note(&mut self, entries: Vec<String>, what_happens: &str) {
        if !entries.is_empty() {
            self.notes.push(format!(
                "{what_happens}: {}.",
                list(BTreeSet::from_iter(entries))
            ));
        }
    }
}

/// What is wrong with an account by itself.
pub fn check_account(key: &str, account: Json) -> Vec<Diagnostic> {
    let inventory = json!({"version": 1, "name": "alone", "accounts": {key: account}});
    let files = BTreeMap::from([(inventory::FILE.to_owned(), write::document(&inventory))]);
    Reading::of(&Overlay {
        files: &files,
        under: None,
    })
    .map_or_else(|(_, problems)| problems, |reading| reading.errors)
}

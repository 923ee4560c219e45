//! An inventory under edit: its changed files, in memory, and what they now mean.

use std::collections::{BTreeMap, BTreeSet};

use super::changes::Changes;
use super::reading::{Reading, Refusable};
use crate::diagnostic::{Approval, Diagnostic, list};
use crate::folder::{Folder, Overlay};
use crate::lock::Undo;
use crate::names::PlaceId;
use crate::pipeline::Outcome;

/// A refusal's spans are in `now.sources`.
pub struct Editor<'a> {
    pub(super) folder: &'a dyn Folder,
    /// The new text of each file that changed.
    pub files: BTreeMap<String, String>,
    /// What was changed beyond what was asked for.
    notes: Vec<String>,
    /// What the edit itself allows, beside the flags that were given.
    pub approvals: Vec<Approval>,
    /// For the lock to keep, if a site is removed.
    pub undo: Option<(PlaceId, Undo)>,
    /// A flag of this command that may mend a mistake which the edit brings.
    advice: Option<String>,
    pub now: Reading,
}

impl<'a> Editor<'a> {
    pub fn new(folder: &'a dyn Folder, now: Reading) -> Self {
        Self {
            folder,
            files: BTreeMap::new(),
            notes: Vec::new(),
            approvals: Vec::new(),
            undo: None,
            advice: None,
            now,
        }
    }

    /// The outcome of generating from the edited text, with what only the edit knows.
    pub fn explain(self, mut outcome: Outcome) -> Outcome {
        for found in &mut outcome.diagnostics {
            let is_mistake = found.is_error() && found.ways_out.is_empty();
            let file = outcome.sources.get(found.span().file);
            if is_mistake && file.is_some_and(|file| self.files.contains_key(&file.path)) {
                found
                    .notes
                    .push("the lines are shown as the edit would leave them".to_owned());
                found.help.extend(self.advice.clone());
            }
        }
        Outcome {
            edits: self.notes,
            ..outcome
        }
    }

    /// Before the first change, the inventory's own mistakes are reported too, since they can hide
    /// what was asked for.
    pub fn refuse(self, refusals: Vec<Diagnostic>) -> Outcome {
        let mut diagnostics = if self.files.is_empty() {
            self.now.errors
        } else {
            Vec::new()
        };
        diagnostics.extend(refusals);
        Outcome {
            diagnostics,
            sources: self.now.sources,
            ..Outcome::default()
        }
    }

    /// Undoes every change.
    pub fn start_over(&mut self) -> Refusable {
        *self = self.afresh()?;
        Ok(())
    }

    /// Another editor, of the files as they are on disk.
    pub(super) fn afresh(&self) -> Refusable<Self> {
        match Reading::of(self.folder) {
            Ok(reading) => Ok(Self::new(self.folder, reading)),
            Err(mut unreadable) => Err(unreadable.diagnostics.swap_remove(0).into()),
        }
    }

    pub(super) fn advise(&mut self, help: impl Into<String>) {
        self.advice = Some(help.into());
    }

    pub(super) fn apply(&mut self, changes: Changes) -> Refusable {
        if !changes.is_empty() {
            self.apply_and_look_back(changes)?;
        }
        Ok(())
    }

    /// Returns the inventory as it was before.
    pub(super) fn apply_and_look_back(&mut self, changes: Changes) -> Refusable<Reading> {
        self.rewrite(changes.into_texts(&self.now)?)
    }

    /// The same with whole texts, by their paths.
    pub(super) fn rewrite(&mut self, texts: BTreeMap<String, String>) -> Refusable<Reading> {
        self.files.extend(texts);
        match Reading::of(&Overlay {
            files: &self.files,
            under: Some(self.folder),
        }) {
            Ok(edited) => Ok(std::mem::replace(&mut self.now, edited)),
            Err(mut unreadable) => {
                self.now.sources = unreadable.sources;
                Err(unreadable.diagnostics.swap_remove(0).into())
            }
        }
    }

    pub(super) fn note(&mut self, sentence: impl Into<String>) {
        self.notes.push(sentence.into());
    }

    /// Notes what happens to some things, if there are any.
    pub(super) fn note_of<T: AsRef<str> + Ord>(&mut self, what_happens: &str, things: Vec<T>) {
        if !things.is_empty() {
            self.note(format!(
                "{what_happens}: {}.",
                list(BTreeSet::from_iter(things))
            ));
        }
    }
}

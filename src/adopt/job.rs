//! Adopts one state into one stack, trying again until every row can be written.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::choices::Choices;
use super::links::{self, KnownIds, Lookup};
use super::pairing::{FailedRows, Pairing, Patch};
use super::untold::{self, Note};
use super::user_data::UserDataFile;
use super::{blame, fold, history, imports, keys, leftovers, places, recipe, reconcile, selection};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, error};
use crate::estate::{Estate, Row, merge, object};
use crate::folder::{Folder, Overlay};
use crate::model::Stack;
use crate::regen::Adoption;
use crate::render::{Draft, Drafts, Renderer};
use crate::select;
use crate::source::{Source, Sources};
use crate::state::State;
use crate::yaml::edit;
use crate::{kinds, pipeline};

pub struct Adopted {
    /// The text of the file that holds the stack, by its path.
    pub edited: BTreeMap<String, String>,
    pub adoption: Adoption,
    pub resources: usize,
    pub entries: usize,
    pub untold: Vec<Note>,
}

pub(super) struct Job<'a> {
    pub folder: &'a dyn Folder,
    pub sources: &'a Sources,
    pub stack: &'a Stack,
    pub choices: &'a Choices,
}

/// Why an attempt gave no adoption.
enum Setback {
    /// The next attempt writes these in another way, or leaves them out.
    Rows(FailedRows),
    /// The next attempt has these too.
    Lookups(Vec<Lookup>),
    Fatal(Box<Diagnostic>),
}

impl Job<'_> {
    /// `None` when an error was reported.
    pub fn run(
        &self,
        state: &State,
        diagnostics: &mut Diagnostics,
    ) -> Result<Option<Adopted>, Box<Diagnostic>> {
        let (folder, stack, choices) = (self.folder, self.stack, self.choices);
        let (lock, _) = pipeline::read_lock(folder)?;
        let mut objects = object::read(state, stack);
        selection::narrow(&mut objects, folder, stack, &lock, choices, diagnostics);
        places::assign(&mut objects, stack, &choices.places, diagnostics);
        if diagnostics.has_errors() {
            return Ok(None);
        }
        let files = choices
            .user_data
            .iter()
            .map(|it| UserDataFile::read(it, folder));
        let files: Vec<UserDataFile> = files.collect::<Result<_, _>>()?;
        let (mut failures, mut lookups) = (HashMap::new(), Vec::<Lookup>::new());
        loop {
            let mut estate = kinds::recognise(stack, &objects, &failures);
            for Lookup {
                kind,
                place,
                name,
                id,
            } in &lookups
            {
                if let Some(row) = estate.lookup(kind, *place, name) {
                    estate.rows[row].found_id.clone_from(id);
                }
            }
            let rows = match self.attempt(&mut estate, &files, &lookups) {
                Ok(adopted) => {
                    return Ok(Some(self.finish(&estate, adopted, &files, diagnostics)));
                }
                Err(Setback::Fatal(problem)) => return Err(problem),
                Err(Setback::Lookups(more)) => {
                    lookups.extend(more);
                    continue;
                }
                Err(Setback::Rows(rows)) => rows,
            };
            let failed = rows.iter().filter_map(|&row| estate.rows[row].failure());
            let failed: Vec<_> = failed.collect();
            // Only lookups have failed, and they have no other way to be written.
            if failed.is_empty() {
                return Err(self.broken_lookups().into());
            }
            failures.extend(failed);
        }
    }

    /// Renders the rows as they were recognised, adds what differs from the state, and renders again.
    fn attempt(
        &self,
        estate: &mut Estate,
        files: &[UserDataFile],
        lookups: &[Lookup],
    ) -> Result<Adopted, Setback> {
        let rows = &mut estate.rows[..];
        keys::assign(rows, self.stack);
        for file in files {
            file.give(rows, &self.source().path);
        }
        let edited = self.write(rows)?;
        let (patches, ids) = self.with_draft(&edited, |draft| self.differences(draft, rows))?;
        for (row, patch) in patches {
            merge(&mut rows[row].fields, patch);
        }
        ids.link(rows, self.stack);
        let mut missing = links::missing_lookups(rows, estate.objects, self.stack);
        let tried: HashSet<&String> = lookups.iter().map(|old| &old.id).collect();
        missing.retain(|new| !tried.contains(&new.id));
        if !missing.is_empty() {
            return Err(Setback::Lookups(missing));
        }
        recipe::generalise(rows);
        let edited = self.write(rows)?;
        self.with_draft(&edited, |draft| self.settled(draft, rows, &edited))
    }

    fn differences(
        &self,
        draft: &Draft,
        rows: &[Row],
    ) -> Result<(Vec<Patch>, KnownIds), FailedRows> {
        let pairing = Pairing::new(draft, rows)?;
        let mut patches = reconcile::patches(&pairing);
        if self.choices.import {
            patches.extend(imports::patches(&pairing)?);
        }
        Ok((patches, KnownIds::new(&pairing)))
    }

    /// The adoption, if no resource differs from its object any more.
    fn settled(
        &self,
        draft: &Draft,
        rows: &[Row],
        edited: &BTreeMap<String, String>,
    ) -> Result<Adopted, FailedRows> {
        let pairing = Pairing::new(draft, rows)?;
        let mut failed = blame::invalid_rows(&pairing);
        failed.extend(reconcile::patches(&pairing).into_iter().map(|(row, _)| row));
        if !failed.is_empty() {
            return Err(failed);
        }
        let moves = if self.choices.import {
            Vec::new()
        } else {
            history::moves(&pairing)
        };
        Ok(Adopted {
            edited: edited.clone(),
            adoption: Adoption {
                stack: self.stack.key.to_string(),
                moves,
                forgotten: Vec::new(),
            },
            resources: pairing.pairs.len(),
            entries: fold::entries(rows, self.stack).len(),
            untold: untold::notes(&pairing),
        })
    }

    fn finish(
        &self,
        estate: &Estate,
        mut adopted: Adopted,
        files: &[UserDataFile],
        diagnostics: &mut Diagnostics,
    ) -> Adopted {
        leftovers::report(estate, self.choices, diagnostics);
        for file in files {
            file.report(&estate.rows, diagnostics);
        }
        if !self.choices.import {
            adopted.adoption.forgotten = history::forgotten(estate);
            history::check_addresses(&adopted.adoption, diagnostics);
        }
        adopted
    }

    fn source(&self) -> &Source {
        let source = self.sources.get(self.stack.span.file);
        source.expect("a stack comes from a file")
    }

    /// The text of the stack's file with the rows in it, by its path.
    fn write(&self, rows: &[Row]) -> Result<BTreeMap<String, String>, Setback> {
        let (file, source) = (self.stack.span.file, self.source());
        let edits = fold::edits(rows, self.stack);
        let text = edit::apply(&source.text, file, &edits).map_err(Setback::Fatal)?;
        Ok(BTreeMap::from([(source.path.clone(), text)]))
    }

    /// Looks at what the stack renders to with the edited text.
    fn with_draft<T>(
        &self,
        edited: &BTreeMap<String, String>,
        look: impl FnOnce(&Draft) -> Result<T, FailedRows>,
    ) -> Result<T, Setback> {
        let folder = Overlay {
            files: edited,
            under: Some(self.folder),
        };
        // Mistakes show as broken items here, and are reported when the result is generated.
        let mut found = Diagnostics::default();
        let model = pipeline::load(&folder, &mut Sources::default(), &mut found);
        let stack = model
            .as_ref()
            .and_then(|model| Some((model, select::stack(model, &self.stack.key).ok()?)));
        match stack.zip(Renderer::new(&folder, &mut found)) {
            Some(((model, stack), renderer)) => {
                look(&Drafts::new(model).of(stack, &renderer, &mut found)).map_err(Setback::Rows)
            }
            None => Err(Setback::Fatal(cannot_render(found).into())),
        }
    }

    fn broken_lookups(&self) -> Diagnostic {
        let message = "the stack's `defaults` or templates break every lookup";
        error(Code::AdoptFailed, message)
            .at(self.stack.span)
            .help("adopt into a stack without them")
    }
}

fn cannot_render(found: Diagnostics) -> Diagnostic {
    let first = found.into_sorted().into_iter().find(Diagnostic::is_error);
    let cause = first.map(|first| first.message).unwrap_or_default();
    let message = format!("the entries cannot be rendered: {cause}");
    error(Code::AdoptFailed, message)
}

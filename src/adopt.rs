//! Turns the state of a hand-written estate into entries, and into the history that makes them
//! the same objects.
//!
//! ```text
//! state -> objects -> (recognise) -> rows -> (keys, fold) -> inventory text -> draft -> (reconcile)
//! ```
//!
//! A kind's recogniser says only what the kind has fields for. The draft that those entries render
//! to is then held against the state, and every other difference becomes a raw argument. What a
//! kind still cannot say is tried again as a `resources` entry, and failing that, left to the user.

mod families;
mod fold;
mod history;
mod imports;
mod keys;
mod leftovers;
mod links;
mod pairing;
mod placement;
mod places;
mod reading;
mod reconcile;
mod selection;

use std::collections::{BTreeMap, HashMap};

use crate::diagnostic::{Code, Diagnostic, Diagnostics, WayOut, error, list};
use crate::estate::{Estate, Row, object};
use crate::folder::{Folder, Overlay};
use crate::kinds;
use crate::model::{Model, Stack};
use crate::pipeline;
use crate::regen::Adoption;
use crate::render::{Draft, Renderer};
use crate::source::Sources;
use crate::state::State;
use crate::yaml::edit;
use pairing::Pairing;
pub use places::Assignment;

#[derive(Default)]
pub struct Choices {
    pub stack: Option<String>,
    /// Write `import` IDs for a fresh state, in place of moves within this one.
    pub import: bool,
    /// Addresses to adopt, with what is under them. Empty for all.
    pub only: Vec<String>,
    pub places: Vec<Assignment>,
    /// Stop managing what cannot be adopted.
    pub forget_rest: bool,
}

pub struct Adopted {
    /// The text of the file that holds the stack, by its path.
    pub edited: BTreeMap<String, String>,
    pub adoption: Adoption,
    pub resources: usize,
    pub entries: usize,
}

/// `None` when an error was reported.
pub fn adopt(
    folder: &dyn Folder,
    state: &State,
    choices: &Choices,
    sources: &mut Sources,
    diagnostics: &mut Diagnostics,
) -> Option<Adopted> {
    let mut before = Diagnostics::default();
    let model = pipeline::load(folder, sources, &mut before).filter(|_| !before.has_errors());
    diagnostics.extend(
        before
            .into_sorted()
            .into_iter()
            .filter(Diagnostic::is_error),
    );
    let model = model?;
    let job = || {
        Ok(Job {
            folder,
            sources,
            choices,
            stack: chosen_stack(&model, choices)?,
        })
    };
    let adopted = job().and_then(|job| job.run(state, diagnostics));
    adopted
        .map_err(|problem| diagnostics.push(*problem))
        .ok()
        .flatten()
        .filter(|_| !diagnostics.has_errors())
}

type Fallible<T> = Result<T, Box<Diagnostic>>;

fn chosen_stack<'a>(model: &'a Model, choices: &Choices) -> Fallible<&'a Stack> {
    let keys = || model.stacks.iter().map(|stack| &*stack.key);
    match (&choices.stack, &model.stacks[..]) {
        (None, [only]) => Ok(only),
        (None, _) => {
            let problem = error(Code::AdoptAmbiguous, "one stack must take this state");
            let problem = problem.note(format!("the inventory has {}", list(keys())));
            let choose = |problem: Diagnostic, key: &str| {
                problem.way_out(WayOut::AdoptInto {
                    stack: key.to_owned(),
                })
            };
            Err(keys().fold(problem, choose).into())
        }
        (Some(name), stacks) => stacks
            .iter()
            .find(|stack| *stack.key == *name)
            .ok_or_else(|| {
                error(
                    Code::UnknownReference,
                    format!("there is no stack `{name}`"),
                )
                .suggest(name, keys())
                .into()
            }),
    }
}

struct Job<'a> {
    folder: &'a dyn Folder,
    sources: &'a Sources,
    stack: &'a Stack,
    choices: &'a Choices,
}

impl Job<'_> {
    fn run(&self, state: &State, diagnostics: &mut Diagnostics) -> Fallible<Option<Adopted>> {
        let (lock, _) = pipeline::read_lock(self.folder)?;
        let mut objects = object::read(state, self.stack);
        selection::narrow(
            &mut objects,
            self.folder,
            self.stack,
            &lock,
            self.choices,
            diagnostics,
        );
        places::assign(&mut objects, self.stack, &self.choices.places, diagnostics);
        let mut failures = HashMap::new();
        while !diagnostics.has_errors() {
            let mut estate = kinds::recognise(self.stack, &objects, &failures);
            let failed = match self.attempt(&mut estate)? {
                Ok(adopted) => return Ok(Some(self.finish(&estate, adopted, diagnostics))),
                Err(failed) => failed,
            };
            let failed: Vec<_> = failed
                .into_iter()
                .filter_map(|row| estate.rows[row].failure())
                .collect();
            if failed.is_empty() {
                let problem = error(
                    Code::AdoptFailed,
                    "the stack's `defaults` or templates break every lookup",
                );
                return Err(problem
                    .at(self.stack.span)
                    .help("adopt into a stack without them")
                    .into());
            }
            failures.extend(failed);
        }
        Ok(None)
    }

    /// The adoption, or the rows that cannot be written as they were recognised.
    fn attempt(&self, estate: &mut Estate) -> Fallible<Result<Adopted, Vec<usize>>> {
        let rows = &mut estate.rows;
        keys::assign(rows, self.stack);
        let first = self.with_draft(rows, |draft, _| {
            let pairing = Pairing::new(draft, rows)?;
            let mut patches = reconcile::patches(&pairing);
            if self.choices.import {
                patches.extend(imports::patches(&pairing)?);
            }
            Ok((patches, links::Targets::new(&pairing)))
        })?;
        let (patches, targets) = match first {
            Ok(found) => found,
            Err(failed) => return Ok(Err(failed)),
        };
        patches
            .into_iter()
            .for_each(|(row, patch)| fold::merge(&mut rows[row].fields, patch));
        targets.link(rows, self.stack);
        self.with_draft(rows, |draft, edited| {
            let pairing = Pairing::new(draft, rows)?;
            let unsettled: Vec<usize> = reconcile::patches(&pairing)
                .into_iter()
                .map(|(row, _)| row)
                .collect();
            let adopted = Adopted {
                edited: edited.clone(),
                adoption: history::moves(&pairing, self.choices.import),
                resources: pairing.pairs.len(),
                entries: fold::entries(rows, self.stack).len(),
            };
            if unsettled.is_empty() {
                Ok(adopted)
            } else {
                Err(unsettled)
            }
        })
    }

    fn finish(
        &self,
        estate: &Estate,
        mut adopted: Adopted,
        diagnostics: &mut Diagnostics,
    ) -> Adopted {
        leftovers::report(estate, self.choices, diagnostics);
        if !diagnostics.has_errors() {
            reconcile::report_ignored(&estate.rows, diagnostics);
        }
        if !self.choices.import {
            history::forget(estate, &mut adopted.adoption);
            history::check_addresses(&adopted.adoption, diagnostics);
        }
        adopted
    }

    /// Writes the rows into the inventory's text, and looks at what the stack then renders to.
    fn with_draft<T>(
        &self,
        rows: &[Row],
        look: impl FnOnce(&Draft, &BTreeMap<String, String>) -> T,
    ) -> Fallible<T> {
        let file = self.stack.span.file;
        let source = self.sources.get(file).expect("a stack comes from a file");
        let text = edit::apply(&source.text, file, &fold::edits(rows, self.stack))?;
        let edited = BTreeMap::from([(source.path.clone(), text)]);
        let folder = Overlay {
            files: &edited,
            under: Some(self.folder),
        };
        // Mistakes show as broken items here, and are reported when the result is generated.
        let (mut sources, mut found) = (Sources::default(), Diagnostics::default());
        let model = pipeline::load(&folder, &mut sources, &mut found);
        let stack = model
            .iter()
            .flat_map(|model| &model.stacks)
            .find(|stack| stack.key == self.stack.key);
        let Some((stack, mut renderer)) = stack.zip(Renderer::new(&folder, &mut found)) else {
            let cause = found
                .into_sorted()
                .into_iter()
                .find(|found| found.is_error());
            let cause = cause.map(|cause| cause.message).unwrap_or_default();
            return Err(error(
                Code::AdoptFailed,
                format!("the entries cannot be rendered: {cause}"),
            )
            .into());
        };
        Ok(look(&renderer.draft(stack, &mut found), &edited))
    }
}

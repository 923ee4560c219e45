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
//!
//! An empty plan is not enough: the entries must build the same again. `recipe` says once what copies
//! have in common, and `untold` lists what no state tells.

mod blame;
mod choices;
mod families;
mod fold;
mod history;
mod imports;
mod job;
mod keys;
mod leftovers;
mod links;
mod naming;
mod own_files;
mod pairing;
mod placement;
mod places;
mod recipe;
mod reconcile;
mod selection;
mod untold;
mod user_data;

use crate::diagnostic::{Code, Diagnostic, Diagnostics, WayOut, error, list};
use crate::folder::Folder;
use crate::model::{Model, Stack};
use crate::pipeline;
use crate::source::Sources;
use crate::state::State;
pub use choices::{Choices, ProviderPlace, UserData};
pub use job::Adopted;
use job::Job;
pub use untold::Note;

/// `None` when an error was reported.
pub fn adopt(
    folder: &dyn Folder,
    state: &State,
    choices: &Choices,
    sources: &mut Sources,
    diagnostics: &mut Diagnostics,
) -> Option<Adopted> {
    // The inventory's warnings come when the result is generated.
    let mut found = Diagnostics::default();
    let model = pipeline::load(folder, sources, &mut found);
    if found.has_errors() {
        diagnostics.extend(found.into_sorted().into_iter().filter(Diagnostic::is_error));
        return None;
    }
    let model = model?;
    let outcome = chosen_stack(&model, choices).and_then(|stack| {
        let job = Job {
            folder,
            sources,
            stack,
            choices,
        };
        job.run(state, diagnostics)
    });
    match outcome {
        Ok(adopted) => adopted.filter(|_| !diagnostics.has_errors()),
        Err(problem) => {
            diagnostics.push(*problem);
            None
        }
    }
}

fn chosen_stack<'a>(model: &'a Model, choices: &Choices) -> Result<&'a Stack, Box<Diagnostic>> {
    let keys: Vec<&str> = model.stacks.iter().map(|stack| &*stack.key).collect();
    let Some(name) = &choices.stack else {
        return match &model.stacks[..] {
            [only] => Ok(only),
            _ => Err(which_stack(&keys).into()),
        };
    };
    match model.stacks.iter().find(|stack| *stack.key == *name) {
        Some(stack) => Ok(stack),
        None => {
            let message = format!("there is no stack `{name}`");
            Err(error(Code::UnknownReference, message)
                .suggest(name, keys)
                .into())
        }
    }
}

fn which_stack(keys: &[&str]) -> Diagnostic {
    let mut problem = error(Code::AdoptAmbiguous, "one stack must take this state")
        .note(format!("the inventory has {}", list(keys)));
    for &key in keys {
        problem = problem.way_out(WayOut::AdoptInto {
            stack: key.to_owned(),
        });
    }
    problem
}

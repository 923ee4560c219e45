//! From a project's files to a list of what to write. Every command that generates comes through
//! here, and nothing here touches the disk.

mod ahead;
mod baselines;
mod installed;
mod opening;
mod outcome;
mod relay;
mod request;
mod stacks;
mod turns;

pub use opening::read_lock;
pub use outcome::{Outcome, StackOutcome};
pub use request::Request;
pub use turns::{Turn, all as stacks};

use crate::diagnostic::Diagnostics;
use crate::folder::Folder;
use crate::model::{self, Model};
use crate::regen::Approvals;
use crate::render::Renderer;
use crate::source::Sources;
use crate::{inventory, kinds};
use stacks::{Progress, Run};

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

pub fn run(folder: &dyn Folder, request: &Request, progress: &mut Progress) -> Outcome {
    let mut approvals = Approvals::new(&request.approvals);
    let outcome = attempt(folder, request, &approvals, progress);
    if outcome.is_refused() || !approvals.take_unused_on_purpose() {
        return outcome;
    }
    attempt(folder, request, &approvals, progress)
}

fn attempt(
    folder: &dyn Folder,
    request: &Request,
    approvals: &Approvals,
    progress: &mut Progress,
) -> Outcome {
    let (mut sources, mut diagnostics) = (Sources::default(), Diagnostics::default());
    let mut outcome = Outcome::default();
    if let Some(model) = load(folder, &mut sources, &mut diagnostics)
        && let Some(renderer) = Renderer::new(folder, &mut diagnostics)
    {
        let mut run = Run::start(
            folder,
            &model,
            request,
            approvals,
            &renderer,
            &mut diagnostics,
        );
        run.generate(progress);
        outcome = run.finish();
    }
    if diagnostics.has_errors() {
        // `diff` shows what would happen even where that is refused.
        let Outcome {
            forecast, lacking, ..
        } = outcome;
        outcome = Outcome {
            refused_forecast: forecast,
            lacking,
            ..Outcome::default()
        };
    }
    Outcome {
        sources,
        diagnostics: diagnostics.into_sorted(),
        ..outcome
    }
}

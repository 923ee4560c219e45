//! What the commands that edit the inventory share: make the edit in memory, then generate.

use std::io;

use super::generating::regenerate;
use super::invocation::{Invocation, Status};
use super::options::Options;
use super::outcome;
use super::output;
use crate::edit::{Draft, Reading};
use crate::pipeline::Outcome;
use crate::wizard::Stop;

pub fn run(
    invocation: &Invocation,
    options: &Options,
    edit: impl FnOnce(&mut Draft) -> Result<(), Stop>,
) -> io::Result<Status> {
    let workspace = invocation.workspace()?;
    let mut draft = match Reading::of(&workspace) {
        Ok(reading) => Draft::new(&workspace, reading),
        Err((sources, diagnostics)) => {
            return outcome::report(
                invocation,
                &Outcome {
                    sources,
                    diagnostics,
                    ..Outcome::default()
                },
                options,
            );
        }
    };
    let outcome = match edit(&mut draft) {
        Ok(()) => {
            let outcome = regenerate(
                invocation,
                &workspace,
                &draft.files,
                options,
                options.request(),
            )?;
            draft.explain(outcome)
        }
        Err(Stop::Refused(refusals)) => draft.refuse(refusals),
        Err(stop) => return output::stopped(invocation, stop),
    };
    outcome::report(invocation, &outcome, options)
}

//! What the commands that edit the inventory share: make the edit in memory, then generate.

use std::io;

use super::generating::regenerate;
use super::invocation::{Invocation, Status};
use super::options::Options;
use super::outcome;
use super::output;
use crate::edit::{Editor, Reading, Unreadable};
use crate::pipeline::Outcome;
use crate::wizard::Stop;

pub fn run(
    invocation: &Invocation,
    options: &Options,
    edit: impl FnOnce(&mut Editor) -> Result<(), Stop>,
) -> io::Result<Status> {
    let workspace = invocation.workspace()?;
    let mut editor = match Reading::of(&workspace) {
        Ok(reading) => Editor::new(&workspace, reading),
        Err(Unreadable {
            sources,
            diagnostics,
        }) => {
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
    let outcome = match edit(&mut editor) {
        Ok(()) => {
            let mut request = options.request();
            request.approvals.append(&mut editor.approvals);
            request.undo = editor.undo.take();
            let outcome = regenerate(invocation, &workspace, &editor.files, options, request)?;
            editor.explain(outcome)
        }
        Err(Stop::Refused(refusals)) => editor.refuse(refusals),
        Err(stop) => return output::stopped(invocation, stop),
    };
    outcome::report(invocation, &outcome, options)
}

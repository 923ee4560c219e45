//! `scaffold check`.

use std::io;

use serde_json::json;

use super::output::{self, counted};
use super::progress::Progress;
use super::{Invocation, Status};
use crate::pipeline::{self, Request};

pub fn run(invocation: &Invocation) -> io::Result<Status> {
    let request = Request {
        check_only: true,
        ..Request::default()
    };
    let mut progress = Progress::start();
    let outcome = pipeline::run(&invocation.workspace()?, &request, &mut |done, all| {
        progress.show("Checking stack", done, all)
    });
    progress.wipe();
    let (stacks, resources) = (
        counted(outcome.stacks.len(), "stack"),
        counted(outcome.forecast.len(), "resource"),
    );
    let text = if outcome.is_refused() {
        String::new()
    } else {
        format!("The inventory is valid: {stacks}, {resources}.\n")
    };
    output::report(
        invocation,
        &outcome.diagnostics,
        &outcome.sources,
        &text,
        || json!({}),
    )
}

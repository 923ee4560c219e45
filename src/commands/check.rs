//! `scaffold check`.

use std::io;

use serde_json::json;

use super::invocation::{Invocation, Status};
use super::output::{self, counted};
use super::terminal::Progress;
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
    let mut text = String::new();
    if !outcome.is_refused() {
        let stacks = counted(outcome.stacks.len(), "stack");
        // With no lock to compare against, the forecast creates every resource.
        let resources = counted(outcome.forecast.len(), "resource");
        text = format!("The inventory is valid: {stacks}, {resources}.\n");
    }
    output::report(
        invocation,
        &outcome.diagnostics,
        &outcome.sources,
        &text,
        || json!({}),
    )
}

//! Asks on a terminal for the approvals that the flags left out.

use std::io;

use super::engine;
use super::invocation::Invocation;
use super::output;
use crate::diagnostic::{Diagnostic, WayOut, human};
use crate::pipeline::{Outcome, Request};
use crate::source::Sources;

/// Adds the user's answers to the request. False if there is nothing to ask, or the user stops.
pub fn approve(
    invocation: &Invocation,
    outcome: &Outcome,
    request: &mut Request,
) -> io::Result<bool> {
    let errors: Vec<&Diagnostic> = outcome
        .diagnostics
        .iter()
        .filter(|found| found.is_error())
        .collect();
    // While one error has no way out, no answer could let the run through.
    if errors.is_empty() || errors.iter().any(|found| found.ways_out.is_empty()) {
        return Ok(false);
    }
    for refusal in errors {
        match choose(invocation, refusal, &outcome.sources)? {
            Some(WayOut::Approve(approval)) => request.approvals.push(approval.clone()),
            Some(WayOut::OverwriteEdit) => request.force = true,
            Some(WayOut::RebuildLock) => request.relock = true,
            Some(_) | None => return Ok(false),
        }
    }
    Ok(true)
}

/// Shows a refusal, and returns the way out that the user picks.
pub fn choose<'a>(
    invocation: &Invocation,
    refusal: &'a Diagnostic,
    sources: &Sources,
) -> io::Result<Option<&'a WayOut>> {
    output::err(&human::render(
        &[engine::retold(refusal, invocation.engine())],
        sources,
    ))?;
    let mut menu = String::from("  0  stop, and write nothing\n");
    for (number, way) in (1..).zip(&refusal.ways_out) {
        menu += &format!(
            "  {number}  {} ({})\n",
            way.meaning(refusal.code),
            way.arguments().join(" ")
        );
    }
    output::err(&menu)?;
    match ask_number(refusal.ways_out.len())? {
        0 => Ok(None),
        number => Ok(refusal.ways_out.get(number - 1)),
    }
}

/// It is typed, not picked with arrows: a stray key must not destroy anything.
fn ask_number(highest: usize) -> io::Result<usize> {
    dialoguer::Input::new()
        .with_prompt("Your choice")
        .default(0)
        .validate_with(|number: &usize| {
            if *number > highest {
                return Err("choose one of the numbers above");
            }
            Ok(())
        })
        .interact_text()
        .map_err(io::Error::from)
}

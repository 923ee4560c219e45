//! Asks on a terminal for the approvals that the flags left out.

use std::io::{self, IsTerminal};

use super::output;
use crate::diagnostic::{Diagnostic, human};
use crate::pipeline::{Outcome, Request};
use crate::regen::Flag;
use crate::source::Sources;

pub fn has_terminal() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

/// Adds the user's answers to the request. False if there is nothing to ask, or the user stops.
pub fn approve(outcome: &Outcome, request: &mut Request) -> io::Result<bool> {
    let errors: Vec<&Diagnostic> = outcome
        .diagnostics
        .iter()
        .filter(|found| found.is_error())
        .collect();
    if errors.is_empty() || errors.iter().any(|found| found.approvals.is_empty()) {
        return Ok(false);
    }
    for refusal in errors {
        match choose(refusal, &outcome.sources)? {
            Some([name, target]) => {
                let flag = Flag::ALL.into_iter().find(|flag| flag.name() == name);
                request.approvals.extend(flag.zip(target.parse().ok()));
            }
            Some([name]) if name == "--force" => request.force = true,
            Some(_) => request.relock = true,
            None => return Ok(false),
        }
    }
    Ok(true)
}

/// Shows a refusal, and returns the flags of the way out that the user picks.
pub fn choose<'a>(refusal: &'a Diagnostic, sources: &Sources) -> io::Result<Option<&'a [String]>> {
    output::err(&human::render(std::slice::from_ref(refusal), sources))?;
    let mut menu = String::from("  0  stop, and write nothing\n");
    for (number, way) in (1..).zip(&refusal.approvals) {
        menu += &format!("  {number}  {} ({})\n", way.effect, way.flags.join(" "));
    }
    output::err(&menu)?;
    // Typed, not picked with arrows: a stray key must not destroy anything.
    let is_offered = |number: &usize| {
        if *number <= refusal.approvals.len() {
            Ok(())
        } else {
            Err("choose one of the numbers above")
        }
    };
    let number: usize = dialoguer::Input::new()
        .with_prompt("Your choice")
        .default(0)
        .validate_with(is_offered)
        .interact_text()
        .map_err(io::Error::from)?;
    Ok(number
        .checked_sub(1)
        .map(|index| &refusal.approvals[index].flags[..]))
}

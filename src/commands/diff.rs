//! `scaffold diff`.

use std::io;

use serde_json::json;

use super::invocation::{Format, Invocation, Status};
use super::{markdown, output, revisions};
use crate::diagnostic::{Code, Diagnostic, Severity, shell_word, warning};
use crate::lock::Lock;
use crate::pipeline::{self, Request};
use crate::regen::{self, Change};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  scaffold diff origin/main\n  scaffold diff origin/main --format markdown"
)]
pub struct Args {
    /// The git revision that is taken as applied
    #[arg(value_name = "REV")]
    revision: String,
}

pub fn run(invocation: &Invocation, args: Args) -> io::Result<Status> {
    let workspace = invocation.workspace()?;
    let since = match revisions::lock_at(&workspace, &args.revision)? {
        Ok(since) => since,
        Err(problem) => return output::refusal(invocation, *problem, json!({"forecast": []})),
    };
    let own = pipeline::read_lock(&workspace).unwrap_or_default().0;
    let unguarded = lost_guard(&since, &own);
    // Files that were edited by hand are for `generate --check` to find.
    let request = Request {
        since: Some(since),
        force: true,
        ..Request::default()
    };
    let outcome = pipeline::run(&workspace, &request, &mut |_, _| {});
    let mut forecast = [outcome.forecast, outcome.refused_forecast].concat();
    harm_first(&mut forecast);
    let way_on = ["generate", "--since", &args.revision].map(str::to_owned);
    let mut findings: Vec<Diagnostic> = outcome
        .diagnostics
        .into_iter()
        .map(only_losses_fail)
        .collect();
    let advice = format!(
        "to write it: scaffold generate --since {}",
        shell_word(&args.revision)
    );
    findings.extend(outcome.lacking.into_iter().map(|found| found.help(&advice)));
    findings.extend(unguarded);
    let findings = output::spelled_out(invocation, &findings, &way_on);
    match invocation.format {
        Format::Json => output::json(&findings, &outcome.sources, json!({"forecast": forecast}))?,
        Format::Markdown => output::out(&markdown::forecast(&args.revision, &forecast, &findings))?,
        Format::Human if forecast.is_empty() => output::human(
            &findings,
            &outcome.sources,
            &format!("No resource changes since {}.\n", args.revision),
        )?,
        Format::Human => output::human(&findings, &outcome.sources, &regen::summary(&forecast))?,
    }
    Ok(output::status_of(&findings))
}

/// The stacks, and within each the sites, that have the worst change come first.
fn harm_first(forecast: &mut Vec<Change>) {
    let worst = |changes: &&[Change]| changes.iter().map(|change| change.action).min();
    let mut stacks: Vec<&[Change]> = forecast.chunk_by(|a, b| a.stack == b.stack).collect();
    stacks.sort_by_key(worst);
    let mut sorted = Vec::new();
    for stack in stacks {
        let mut sites: Vec<&[Change]> = stack.chunk_by(|a, b| a.place == b.place).collect();
        sites.sort_by_key(worst);
        sorted.extend(sites.concat());
    }
    *forecast = sorted;
}

/// An edit that the provider ignores loses nothing, and its approval leaves no trace in the lock.
fn only_losses_fail(mut found: Diagnostic) -> Diagnostic {
    if found.code == Code::NeverApplied {
        found.severity = Severity::Warning;
    }
    found
}

fn lost_guard(since: &Lock, own: &Lock) -> Option<Diagnostic> {
    let mut stacks = own.stacks.iter().filter(|(_, record)| !record.guard);
    stacks.find(|(name, _)| since.stacks.get(*name).is_some_and(|old| old.guard))?;
    Some(
        warning(Code::HistoryMissing, "the guard is turned off")
            .note("no plan will stop when something protected leaves the code"),
    )
}

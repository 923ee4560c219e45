//! Prints what generating did, for people or for programs.

use std::collections::HashMap;
use std::io;

use serde_json::{Value, json};

use super::invocation::{Format, Invocation, Status};
use super::options::Options;
use super::output::{self, counted};
use crate::diagnostic::shell_word;
use crate::names::Engine;
use crate::pipeline::{Outcome, StackOutcome};
use crate::writes::{FileChange, Writes};
use crate::{lock, regen};

/// The command is the same for each stack, so a few show the way.
const PRUNE_COMMANDS_SHOWN: usize = 3;

pub fn report(invocation: &Invocation, outcome: &Outcome, options: &Options) -> io::Result<Status> {
    let text = match invocation.format {
        Format::Human | Format::Markdown => text(invocation, outcome, options),
        Format::Json => String::new(),
    };
    output::report(
        invocation,
        &outcome.diagnostics,
        &outcome.sources,
        &text,
        || fields(outcome, options),
    )
}

fn text(invocation: &Invocation, outcome: &Outcome, options: &Options) -> String {
    if outcome.writes.is_empty() && outcome.is_refused() {
        return "Nothing was written.\n".to_owned();
    }
    if outcome.writes.is_empty() {
        return "Everything is up to date.\n".to_owned();
    }
    let mut text = String::new();
    if options.diff {
        // The forecast says what changes in the lock, and says it better.
        let shown = outcome
            .writes
            .all()
            .filter(|change| change.path != lock::FILE);
        text.extend(shown.map(FileChange::diff));
    }
    for edit in &outcome.edits {
        text += &format!("{edit}\n");
    }
    text += &regen::summary(&outcome.forecast);
    if let Some(order) = &outcome.order {
        text += &format!("Apply in this order: {}.\n", order.stacks.join(", "));
    }
    text += &file_counts(&outcome.writes, options.dry_run);
    if !options.dry_run {
        text += &next_steps(outcome, invocation.engine());
    }
    text
}

fn file_counts(writes: &Writes, is_dry_run: bool) -> String {
    let deleted = writes.all().filter(|change| change.after.is_none()).count();
    let written = counted(writes.all().count() - deleted, "file");
    match (is_dry_run, deleted) {
        (true, 0) => format!("Would write {written}.\n"),
        (true, _) => format!("Would write {written} and delete {deleted}.\n"),
        (false, 0) => format!("Wrote {written}.\n"),
        (false, _) => format!("Wrote {written} and deleted {deleted}.\n"),
    }
}

/// Only what a plain `plan` and `apply` would miss.
fn next_steps(outcome: &Outcome, engine: Engine) -> String {
    let mut text = init_step(outcome, engine);
    if outcome.is_unguarded {
        text += "Add `guard: true` to the inventory, and a plan stops if git takes something protected away.\n";
    }
    for stack in &outcome.stacks {
        text += &destroy_step(outcome, stack, engine);
    }
    text += &replace_steps(outcome, engine);
    let with_history = changed_stacks(outcome).filter(|stack| stack.has_history);
    for stack in with_history.take(PRUNE_COMMANDS_SHOWN) {
        text += &format!(
            "Once applied, drop the history:\n  {engine} -chdir={} state pull | scaffold prune --state -\n",
            shell_word(&stack.folder)
        );
    }
    text
}

fn init_step(outcome: &Outcome, engine: Engine) -> String {
    let stacks: Vec<_> = changed_stacks(outcome)
        .filter(|stack| stack.needs_init)
        .collect();
    match stacks[..] {
        [] => String::new(),
        [only] => format!(
            "Run `{engine} init` in {} before the next plan.\n",
            only.folder
        ),
        _ => format!(
            "Run `{engine} init` in {} before their next plans.\n",
            counted(stacks.len(), "stack")
        ),
    }
}

fn destroy_step(outcome: &Outcome, stack: &StackOutcome, engine: Engine) -> String {
    let Some(addresses) = outcome
        .order
        .as_ref()
        .and_then(|it| it.destroy_first.get(&stack.name))
    else {
        return String::new();
    };
    let flags: String = addresses
        .iter()
        .map(|address| format!(" \\\n    -target={address}"))
        .collect();
    format!(
        "These use what another stack replaces. Destroy them before any stack is applied:\n  {engine} -chdir={} destroy{flags}\n",
        shell_word(&stack.folder)
    )
}

fn replace_steps(outcome: &Outcome, engine: Engine) -> String {
    let mut flags: HashMap<&str, String> = HashMap::new();
    for change in outcome.forecast.iter().filter(|it| it.needs_replace_flag) {
        *flags.entry(&change.stack).or_default() +=
            &format!(" \\\n    -replace={}", change.address);
    }
    let step = |stack: &StackOutcome| {
        Some(format!(
            "Terraform replaces on purpose only when told to. Apply once with:\n  {engine} -chdir={} apply{}\n",
            shell_word(&stack.folder),
            flags.get(stack.name.as_str())?
        ))
    };
    changed_stacks(outcome).filter_map(step).collect()
}

fn changed_stacks(outcome: &Outcome) -> impl Iterator<Item = &StackOutcome> {
    outcome.stacks.iter().filter(|stack| stack.is_changed)
}

fn fields(outcome: &Outcome, options: &Options) -> Value {
    let changed: Vec<&String> = changed_stacks(outcome).map(|stack| &stack.name).collect();
    let stacks: Vec<Value> = outcome.stacks.iter().map(stack_fields).collect();
    let files = outcome
        .writes
        .all()
        .map(|change| file_fields(change, options));
    let mut fields = json!({ "edits": outcome.edits,
        "forecast": outcome.forecast,
        "changed_stacks": changed,
        "stacks": stacks,
        "files": files.collect::<Value>(),
    });
    if let Some(order) = &outcome.order {
        fields["order"] = json!(order);
    }
    fields
}

fn stack_fields(stack: &StackOutcome) -> Value {
    json!({"name": stack.name, "folder": stack.folder, "has_history": stack.has_history})
}

fn file_fields(change: &FileChange, options: &Options) -> Value {
    let action = match (&change.before, &change.after) {
        (None, _) => "create",
        (_, None) => "delete",
        _ => "update",
    };
    let diff = options.diff.then(|| change.diff());
    json!({"path": change.path, "action": action, "diff": diff})
}

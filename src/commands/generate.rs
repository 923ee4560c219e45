//! `scaffold generate`, and the path that every command which generates shares with it.

use std::collections::BTreeMap;
use std::io;

use serde_json::{Value, json};

use super::output::{self, counted};
use super::progress::Progress;
use super::{Format, Invocation, Status, engine, prompt};
use crate::diagnostic::{Approval, Code, Flag, error, list, shell_word};
use crate::folder::{Folder, Overlay};
use crate::limits;
use crate::names::Target;
use crate::pipeline::{self, Outcome, Request};
use crate::plan::FileChange;
use crate::regen;
use crate::select::parse_target;
use crate::workspace::Workspace;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  scaffold generate --diff\n  scaffold generate --forget eu/SBG5"
)]
pub struct Args {
    /// Write nothing, and fail if the output is stale
    #[arg(long)]
    check: bool,

    /// Change only this stack
    #[arg(long, value_name = "NAME")]
    stack: Vec<String>,

    #[command(flatten)]
    options: Options,
}

/// The flags of every command that generates.
#[derive(clap::Args, Default)]
pub struct Options {
    /// Show what would happen, and write nothing
    #[arg(long)]
    pub dry_run: bool,

    /// Show each file's changes
    #[arg(long)]
    pub diff: bool,

    /// Stop managing what has left the inventory, and keep it in the cloud
    #[arg(long, value_name = "TARGET", value_parser = parse_target, help_heading = "Approvals")]
    forget: Vec<Target>,

    /// Destroy what has left the inventory
    #[arg(long, value_name = "TARGET", value_parser = parse_target, help_heading = "Approvals")]
    destroy: Vec<Target>,

    /// Replace what an edit cannot change in place
    #[arg(long, value_name = "TARGET", value_parser = parse_target, help_heading = "Approvals")]
    replace: Vec<Target>,

    /// Accept a new project, auth URL, backend or folder, or an edit that you have made by hand
    #[arg(long, value_name = "TARGET", value_parser = parse_target, help_heading = "Approvals")]
    migrated: Vec<Target>,

    /// Take the edit as it is: the last version never reached the cloud
    #[arg(long, value_name = "TARGET", value_parser = parse_target, help_heading = "Approvals")]
    unapplied: Vec<Target>,

    /// Overwrite generated files that were edited by hand
    #[arg(long, help_heading = "Approvals")]
    force: bool,

    /// Rebuild a lost lock, if the inventory still gives exactly the code that stands
    #[arg(long, help_heading = "Approvals")]
    relock: bool,
}

impl Options {
    pub fn request(&self) -> Request {
        let given = [
            (Flag::Forget, &self.forget),
            (Flag::Destroy, &self.destroy),
            (Flag::Replace, &self.replace),
            (Flag::Migrated, &self.migrated),
            (Flag::Unapplied, &self.unapplied),
        ]
        .into_iter();
        let approvals = given
            .flat_map(|(flag, targets)| {
                targets.iter().map(move |target| Approval {
                    flag,
                    target: target.clone(),
                })
            })
            .collect();
        Request {
            approvals,
            force: self.force,
            relock: self.relock,
            ..Request::default()
        }
    }
}

pub fn run(invocation: &Invocation, mut args: Args) -> io::Result<Status> {
    let workspace = invocation.workspace()?;
    let request = Request {
        stacks: args.stack,
        ..args.options.request()
    };
    args.options.dry_run |= args.check;
    let mut outcome = regenerate(
        invocation,
        &workspace,
        &BTreeMap::new(),
        &args.options,
        request,
    )?;
    if args.check && !outcome.plan.is_empty() {
        let paths = outcome
            .plan
            .records
            .iter()
            .chain(&outcome.plan.files)
            .map(|change| &change.path);
        let problem = error(
            Code::OutputStale,
            "the generated code is not what the inventory gives",
        )
        .note(list(paths));
        outcome
            .diagnostics
            .push(problem.help("run `scaffold generate`, and commit the result"));
    }
    report(invocation, &outcome, &args.options)
}

/// Generates with the `edited` files in place of those on disk, and writes both, or neither.
pub fn regenerate(
    invocation: &Invocation,
    workspace: &Workspace,
    edited: &BTreeMap<String, String>,
    options: &Options,
    mut request: Request,
) -> io::Result<Outcome> {
    let folder = Overlay {
        files: edited,
        under: Some(workspace),
    };
    let may_ask = !options.dry_run && invocation.may_ask();
    let mut progress = Progress::start();
    let mut outcome = loop {
        let outcome = pipeline::run(&folder, &request, &mut |done, all| {
            progress.show("Rendering stack", done, all)
        });
        progress.wipe();
        if !(may_ask && prompt::approve(&outcome, &mut request)?) {
            break outcome;
        }
    };
    if outcome.is_refused() {
        return Ok(outcome);
    }
    let change = |(path, text): (&String, &String)| FileChange {
        path: path.clone(),
        before: workspace.text(path, limits::FILE_BYTES).ok(),
        after: Some(text.clone()),
    };
    outcome.plan.records.splice(
        ..0,
        edited
            .iter()
            .map(change)
            .filter(|change| change.before != change.after),
    );
    if !options.dry_run {
        workspace.write(&outcome.plan, &mut |done, all| {
            progress.show("Writing file", done, all)
        })?;
    }
    Ok(outcome)
}

pub fn report(invocation: &Invocation, outcome: &Outcome, options: &Options) -> io::Result<Status> {
    let text = if invocation.format == Format::Human {
        text(outcome, options)
    } else {
        String::new()
    };
    output::report(
        invocation,
        &outcome.diagnostics,
        &outcome.sources,
        &text,
        || fields(outcome, options),
    )
}

fn text(outcome: &Outcome, options: &Options) -> String {
    let plan = &outcome.plan;
    if plan.is_empty() {
        return if outcome.is_refused() {
            "Nothing was written.\n"
        } else {
            "Everything is up to date.\n"
        }
        .to_owned();
    }
    let changes = || plan.records.iter().chain(&plan.files);
    let shown = changes().filter(|change| options.diff && change.path != crate::lock::FILE);
    let mut text: String = shown.map(FileChange::diff).collect();
    text.extend(outcome.edits.iter().map(|edit| format!("{edit}\n")));
    text += &regen::summary(&outcome.forecast);
    let deleted = changes().filter(|change| change.after.is_none()).count();
    let (write, delete) = if options.dry_run {
        ("Would write", "delete")
    } else {
        ("Wrote", "deleted")
    };
    text += &format!("{write} {}", counted(changes().count() - deleted, "file"));
    text += &if deleted > 0 {
        format!(" and {delete} {deleted}.\n")
    } else {
        ".\n".to_owned()
    };
    if !options.dry_run {
        text += &next_steps(outcome);
    }
    text
}

/// Only what a plain `plan` and `apply` would miss.
fn next_steps(outcome: &Outcome) -> String {
    let (mut text, engine) = (String::new(), engine());
    let changed = || outcome.stacks.iter().filter(|stack| stack.is_changed);
    match changed()
        .filter(|stack| stack.needs_init)
        .collect::<Vec<_>>()[..]
    {
        [] => {}
        [only] => {
            text += &format!(
                "Run `{engine} init` in {} before the next plan.\n",
                only.folder
            )
        }
        ref several => {
            text += &format!(
                "Run `{engine} init` in {} before their next plans.\n",
                counted(several.len(), "stack")
            )
        }
    }
    for stack in changed() {
        let forced = outcome
            .forecast
            .iter()
            .filter(|change| change.needs_replace_flag && change.stack == stack.name);
        let flags: String = forced
            .map(|change| format!(" \\\n    -replace={}", change.address))
            .collect();
        if !flags.is_empty() {
            text += &format!(
                "Terraform replaces on purpose only when told to. Apply once with:\n  {engine} -chdir={} apply{flags}\n",
                shell_word(&stack.folder)
            );
        }
    }
    for stack in changed().filter(|stack| stack.has_history).take(3) {
        text += &format!(
            "Once applied, drop the history:\n  {engine} -chdir={} state pull | scaffold prune --state -\n",
            shell_word(&stack.folder)
        );
    }
    text
}

fn fields(outcome: &Outcome, options: &Options) -> Value {
    let file = |change: &FileChange| {
        let action = match (&change.before, &change.after) {
            (None, _) => "create",
            (_, None) => "delete",
            _ => "update",
        };
        json!({"path": change.path, "action": action, "diff": options.diff.then(|| change.diff())})
    };
    let changed: Vec<&String> = outcome
        .stacks
        .iter()
        .filter(|stack| stack.is_changed)
        .map(|stack| &stack.name)
        .collect();
    let stack = |stack: &pipeline::StackOutcome| json!({"name": stack.name, "folder": stack.folder, "has_history": stack.has_history});
    json!({
        "edits": outcome.edits,
        "forecast": outcome.forecast,
        "changed_stacks": changed,
        "stacks": outcome.stacks.iter().map(stack).collect::<Vec<_>>(),
        "files": outcome.plan.records.iter().chain(&outcome.plan.files).map(file).collect::<Vec<_>>(),
    })
}

//! `scaffold review`.

use std::io;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::invocation::{Invocation, Status};
use super::output;
use crate::diagnostic::{Diagnostics, list};
use crate::lock::Lock;
use crate::source::Sources;
use crate::state::EnginePlan;
use crate::workspace::{self, Workspace};
use crate::{limits, pipeline, review};

#[derive(clap::Args)]
#[command(
    after_help = "Example, in a stack's folder:\n  tofu plan -out=tfplan && tofu show -json tfplan | scaffold review -"
)]
pub struct Args {
    /// The output of `show -json PLANFILE`; `-` is standard input
    #[arg(value_name = "PLAN.json")]
    plan: PathBuf,

    /// The plan's stack, if neither the folder nor the plan tells
    #[arg(long, value_name = "NAME")]
    stack: Option<String>,
}

pub fn run(invocation: &Invocation, args: Args) -> io::Result<Status> {
    let bytes = workspace::read_argument(&args.plan, limits::RECORD_BYTES)?;
    let plan = EnginePlan::parse(&bytes)
        .map_err(io::Error::other)
        .map_err(workspace::about(&args.plan))?;
    let workspace = invocation.workspace()?;
    let lock = match pipeline::read_lock(&workspace) {
        Ok((lock, _)) => lock,
        Err(problem) => return output::refusal(invocation, *problem, json!({"stack": null})),
    };
    let Some(name) = stack_of(invocation, &args, &workspace, &lock, &plan) else {
        return Err(which_stack(&lock));
    };
    let mut diagnostics = Diagnostics::default();
    review::review(&lock.stacks[name], &plan, &mut diagnostics);
    let mut text = String::new();
    if !diagnostics.has_errors() {
        text = format!("The plan harms nothing in stack {name} that was not approved.\n");
    }
    let findings = diagnostics.into_sorted();
    output::report(
        invocation,
        &findings,
        &Sources::default(),
        &text,
        || json!({"stack": name}),
    )
}

/// The stack that the plan is for, by the surest sign that there is.
fn stack_of<'a>(
    invocation: &Invocation,
    args: &Args,
    workspace: &Workspace,
    lock: &'a Lock,
    plan: &EnginePlan,
) -> Option<&'a String> {
    if let Some(given) = &args.stack {
        return lock.stacks.keys().find(|name| *name == given);
    }
    if lock.stacks.len() == 1 {
        return lock.stacks.keys().next();
    }
    review::marked_stack(lock, plan)
        .or_else(|| stack_holding(&args.plan, workspace, lock))
        .or_else(|| stack_holding(&invocation.directory, workspace, lock))
}

fn stack_holding<'a>(path: &Path, workspace: &Workspace, lock: &'a Lock) -> Option<&'a String> {
    let path = path.canonicalize().ok()?;
    for (name, record) in &lock.stacks {
        if path.starts_with(workspace.root.join(&record.folder)) {
            return Some(name);
        }
    }
    None
}

fn which_stack(lock: &Lock) -> io::Error {
    if lock.stacks.is_empty() {
        return io::Error::other("no stack has been generated yet");
    }
    let names = list(lock.stacks.keys());
    io::Error::other(format!("name the plan's stack with --stack: {names}"))
}

//! `scaffold review`.

use std::io;
use std::path::PathBuf;

use serde_json::json;

use super::{Invocation, Status, output};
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
    let (mut diagnostics, mut stack) = (Diagnostics::default(), None);
    match pipeline::read_lock(&workspace) {
        Ok((lock, _)) => {
            let name = stack_of(invocation, &args, &workspace, &lock, &plan)?;
            review::review(&lock.stacks[name], &plan, &mut diagnostics);
            stack = Some(name.clone());
        }
        Err(problem) => diagnostics.push(*problem),
    }
    let verdict = stack.as_ref().filter(|_| !diagnostics.has_errors());
    let text = verdict.map_or(String::new(), |name| {
        format!("The plan harms nothing in stack {name} that was not approved.\n")
    });
    output::report(
        invocation,
        &diagnostics.into_sorted(),
        &Sources::default(),
        &text,
        || json!({"stack": stack}),
    )
}

fn stack_of<'a>(
    invocation: &Invocation,
    args: &Args,
    workspace: &Workspace,
    lock: &'a Lock,
    plan: &EnginePlan,
) -> io::Result<&'a String> {
    let holding = |path: &PathBuf| {
        let path = path.canonicalize().ok()?;
        lock.stacks
            .iter()
            .find(|(_, record)| path.starts_with(workspace.root.join(&record.folder)))
            .map(|(name, _)| name)
    };
    let only = lock.stacks.keys().next().filter(|_| lock.stacks.len() == 1);
    let found = match &args.stack {
        Some(name) => lock.stacks.get_key_value(name).map(|(name, _)| name),
        None => review::marked_stack(lock, plan)
            .or_else(|| holding(&args.plan))
            .or_else(|| holding(&invocation.directory))
            .or(only),
    };
    found.ok_or_else(|| match lock.stacks.is_empty() {
        true => io::Error::other("no stack has been generated yet"),
        false => io::Error::other(format!(
            "name the plan's stack with --stack: {}",
            list(lock.stacks.keys())
        )),
    })
}

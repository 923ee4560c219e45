//! `scaffold stacks`.

use std::collections::{BTreeSet, HashMap};
use std::io;

use serde_json::{Value, json};

use super::invocation::{Invocation, Status};
use super::output;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::folder::Folder;
use crate::layers::{self, Order, Versions};
use crate::lock::{Lock, StackRecord};
use crate::model::Model;
use crate::pipeline::{self, Turn};
use crate::source::Sources;
use crate::workspace::Revision;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  scaffold stacks\n  scaffold stacks --since origin/main --format json"
)]
pub struct Args {
    /// Only the stacks that a change since this git revision reaches
    #[arg(long, value_name = "REV")]
    since: Option<String>,
    /// The order to destroy them in
    #[arg(long)]
    reverse: bool,
}

pub fn run(invocation: &Invocation, args: Args) -> io::Result<Status> {
    let workspace = invocation.workspace()?;
    let since = args
        .since
        .as_ref()
        .map(|name| Revision::find(&workspace.root, name))
        .transpose()?;
    let (mut sources, mut diagnostics) = (Sources::default(), Diagnostics::default());
    let mut listing = (String::new(), json!({}));
    if let Some(model) = pipeline::load(&workspace, &mut sources, &mut diagnostics)
        && !diagnostics.has_errors()
    {
        match list(&model, &workspace, since.as_ref(), args.reverse) {
            Ok(listed) => listing = listed,
            Err(problem) => diagnostics.push(*problem),
        }
    }
    // Scripts read this, and `check` is there for the warnings.
    let mut errors = diagnostics.into_sorted();
    errors.retain(Diagnostic::is_error);
    let (text, fields) = listing;
    output::report(invocation, &errors, &sources, &text, || fields)
}

/// The text, and the JSON.
fn list(
    model: &Model,
    folder: &dyn Folder,
    since: Option<&Revision>,
    reverse: bool,
) -> Result<(String, Value), Box<Diagnostic>> {
    let (lock, _) = pipeline::read_lock(folder)?;
    let earlier = match since {
        Some(revision) => pipeline::read_lock(revision)?.0,
        None => Lock::default(),
    };
    let versions = Versions {
        before: &earlier,
        after: &lock,
    };
    let mut stacks = pipeline::stacks(model, &lock);
    if since.is_some() {
        let readers = layers::readers_of_changed_values(versions);
        stacks.retain(|it| readers.contains(&it.name) || has_other_code(&it.name, versions));
    }
    let order = layers::order_of_change(model, versions);
    let names: Vec<&str> = stacks.iter().map(|it| it.name.as_str()).collect();
    let mut groups = order.groups(&names);
    if reverse {
        groups.reverse();
    }
    let by_name: HashMap<&str, &Turn> = names.iter().copied().zip(&stacks).collect();
    let sorted: Vec<&Turn> = groups.iter().flatten().map(|name| by_name[name]).collect();
    let text = sorted.iter().map(|it| format!("{}\n", it.folder)).collect();
    let listed: Vec<Value> = sorted
        .iter()
        .map(|it| fields(it, &order, &by_name))
        .collect();
    Ok((text, json!({"stacks": listed, "groups": groups})))
}

fn has_other_code(stack: &str, versions: Versions) -> bool {
    versions.before.stacks.get(stack).map(code) != versions.after.stacks.get(stack).map(code)
}

/// The name and the digest of each generated file that an engine reads.
fn code(record: &StackRecord) -> BTreeSet<(&String, &String)> {
    record
        .files
        .iter()
        .filter(|(name, _)| name.ends_with(".tf"))
        .collect()
}

fn fields(turn: &Turn, order: &Order, listed: &HashMap<&str, &Turn>) -> Value {
    let needs = turn.stack.iter().flat_map(|stack| &stack.needs);
    let mut after = order.all_before(&turn.name);
    after.retain(|name| listed.contains_key(name));
    json!({
        "name": turn.name,
        "folder": turn.folder,
        "needs": needs.map(|need| &*need.key).collect::<Vec<_>>(),
        "after": after,
    })
}

//! Reads the lock, and makes sure that it accounts for the code on disk before anything is compared.

use std::collections::BTreeSet;
use std::io::ErrorKind;

use super::baselines::{self, Baseline};
use super::request::Request;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, WayOut, error, list};
use crate::folder::Folder;
use crate::lock::{self, Lock};
use crate::model::{Model, Stack};
use crate::writes::WritesBuilder;
use crate::{limits, prune};

/// The lock as a run starts from it.
#[derive(Default)]
pub(super) struct Opened {
    pub lock: Lock,
    /// As it is on disk. `None` if there is no lock yet.
    pub text: Option<String>,
    /// Roots with generated code that the lock does not know.
    pub unrecorded: Vec<String>,
    /// The stacks that may change. Empty for all.
    pub selected: Vec<String>,
    /// Empty to compare with `lock` itself.
    pub baselines: Vec<Baseline>,
    /// Whether `lock` is as it was written along with the generated code.
    pub is_audited: bool,
}

/// The lock and its text, which is `None` if there is no lock yet.
pub fn read_lock(folder: &dyn Folder) -> Result<(Lock, Option<String>), Box<Diagnostic>> {
    let text = read_text(folder)?;
    let lock = text.as_deref().map(Lock::parse).transpose()?;
    Ok((lock.unwrap_or_default(), text))
}

/// The lock to start from, its text, and what to compare with in its place.
fn read_for(
    request: &Request,
    folder: &dyn Folder,
) -> Result<(Lock, Option<String>, Vec<Baseline>), Box<Diagnostic>> {
    let text = read_text(folder)?;
    let may_merge = request.prune.is_none() && request.since.is_none();
    let sides = match &text {
        Some(text) if may_merge && lock::has_conflict(text) => Some(lock::both_sides(text)?),
        _ => request.parents.clone().filter(|_| may_merge),
    };
    if let Some(sides) = sides {
        let (lock, baselines) = baselines::of_merge(sides, folder);
        return Ok((lock, text, baselines));
    }
    let lock = text.as_deref().map(Lock::parse).transpose()?;
    let since = request.since.clone().map(|lock| Baseline {
        lock,
        is_applied: true,
    });
    Ok((lock.unwrap_or_default(), text, since.into_iter().collect()))
}

fn read_text(folder: &dyn Folder) -> Result<Option<String>, Box<Diagnostic>> {
    match folder.text(lock::FILE, limits::RECORD_BYTES) {
        Ok(text) if text.contains('\r') => Ok(Some(text.replace("\r\n", "\n"))),
        Ok(text) => Ok(Some(text)),
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
        Err(cause) => {
            let message = format!("cannot read {}: {cause}", lock::FILE);
            Err(error(Code::LockUnusable, message).into())
        }
    }
}

/// What goes to `diagnostics` stops the run. `refusals` wait for the inventory's own mistakes.
pub(super) fn open(
    folder: &dyn Folder,
    model: &Model,
    request: &Request,
    writes: &WritesBuilder,
    diagnostics: &mut Diagnostics,
    refusals: &mut Diagnostics,
) -> Opened {
    let (mut lock, text, baselines) = match read_for(request, folder) {
        Ok(found) => found,
        Err(problem) => {
            diagnostics.push(*problem);
            return Opened::default();
        }
    };
    // A merge is resolved as a whole.
    let mut selected = if baselines.len() > 1 {
        Vec::new()
    } else {
        request.stacks.clone()
    };
    check_selected(&selected, model, &lock, refusals);
    let unrecorded = writes.unrecorded_roots(&model.output, &recorded_roots(&lock, model));
    if !unrecorded.is_empty() && !request.relock {
        diagnostics.push(not_recorded(&unrecorded, text.is_some()));
    } else {
        refusals.extend(unrecorded.iter().find_map(|root| orphan(root, model)));
    }
    if let Some(state) = &request.prune {
        match prune::prune(&mut lock, &model.name, state) {
            Ok(stacks) => selected = stacks,
            Err(problem) => diagnostics.push(*problem),
        }
    }
    let is_audited = request.prune.is_none() && baselines.len() < 2;
    Opened {
        lock,
        text,
        unrecorded,
        selected,
        baselines,
        is_audited,
    }
}

/// The name under which a lock knows a stack.
pub(super) fn former_name(lock: &Lock, model: &Model, stack: &Stack) -> Option<String> {
    if lock.stacks.contains_key(&*stack.key) {
        return Some(stack.key.to_string());
    }
    let former = renamed_from(model, stack)?;
    lock.stacks.contains_key(former).then(|| former.to_owned())
}

/// The name that a stack says it had, unless another has that now.
pub(super) fn renamed_from<'a>(model: &Model, stack: &'a Stack) -> Option<&'a str> {
    let former = stack.node.text_of("renamed_from")?;
    model
        .stacks
        .iter()
        .all(|other| &*other.key != former)
        .then_some(former)
}

fn check_selected(selected: &[String], model: &Model, lock: &Lock, refusals: &mut Diagnostics) {
    let mut known: BTreeSet<&str> = lock.stacks.keys().map(String::as_str).collect();
    known.extend(model.stacks.iter().map(|stack| &*stack.key));
    for name in selected
        .iter()
        .filter(|name| !known.contains(name.as_str()))
    {
        let problem = error(
            Code::UnknownReference,
            format!("there is no stack `{name}`"),
        );
        refusals.push(problem.suggest(name, known.iter().copied()));
    }
}

/// The folders that the lock's stacks had, and those that they have now.
fn recorded_roots<'a>(lock: &'a Lock, model: &'a Model) -> BTreeSet<&'a str> {
    let mut roots: BTreeSet<&str> = lock
        .stacks
        .values()
        .map(|record| record.folder.as_str())
        .collect();
    for stack in &model.stacks {
        if former_name(lock, model, stack).is_some() {
            roots.insert(&stack.folder);
        }
    }
    roots
}

fn not_recorded(roots: &[String], has_lock: bool) -> Diagnostic {
    let what = if has_lock {
        "has no record of"
    } else {
        "is missing, but there is"
    };
    let message = format!("{} {what} generated code in {}", lock::FILE, list(roots));
    error(Code::LockUnusable, message)
        .note("without it, nothing would notice what an edit destroys")
        .help(format!("restore it: `git checkout -- {}`", lock::FILE))
        .help("if that code was never applied, delete its folder")
        .way_out(WayOut::RebuildLock)
}

fn orphan(root: &str, model: &Model) -> Option<Diagnostic> {
    if model.stacks.iter().any(|stack| stack.folder == root) {
        return None;
    }
    let message = format!("the inventory has no stack for {root}");
    Some(error(Code::LockUnusable, message).help("put the stack back, or delete the folder"))
}

/// A root that the lock lacks is recorded only if it holds exactly the files that would be written.
pub(super) fn cannot_relock(root: &str) -> Diagnostic {
    let message =
        format!("the inventory does not give the code in {root}, so the lock cannot be rebuilt");
    let help = "put the inventory back as it was when that code was generated; history cannot be rebuilt, so restore the lock";
    error(Code::LockUnusable, message).help(help)
}

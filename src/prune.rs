//! Drops a stack's history, given a state that shows it applied.

use std::collections::BTreeSet;

use crate::diagnostic::{Code, Diagnostic, error, list};
use crate::lock::{GUARD, Lock, MARKER, StackRecord};
use crate::names::Address;
use crate::state::{Instance, Mode, State};

/// Returns the stack that the state belongs to, and those that kept an output for it.
pub fn prune(
    lock: &mut Lock,
    project: &str,
    state: &State,
) -> Result<Vec<String>, Box<Diagnostic>> {
    let name = marked_stack(lock, project, state)
        .map_err(|cause| unproven(&cause).help(what_to_apply(lock)))?;
    let record = lock.stacks.get_mut(&name).expect("the marker was checked");
    let undone = undone(record, state);
    if !undone.is_empty() {
        return Err(unproven("the apply did not finish")
            .note(format!("the state still holds {}", list(undone)))
            .help("apply again")
            .into());
    }
    let let_go = record.reads.values().filter(|read| read.let_go);
    let mut stacks: Vec<String> = let_go.map(|read| read.stack.clone()).collect();
    stacks.push(name);
    record.drop_history();
    Ok(stacks)
}

/// The stack whose present history the state was applied with, or why there is none.
fn marked_stack(lock: &Lock, project: &str, state: &State) -> Result<String, String> {
    let output = state.outputs.get(MARKER);
    let Some(marker) = output.and_then(|output| output["value"].as_str()) else {
        return Err(format!("this state has no `{MARKER}` output"));
    };
    let name = match StackRecord::named_by_marker(marker) {
        Some((owner, name)) if owner == project && lock.stacks.contains_key(name) => name,
        _ => return Err("this state belongs to no stack of this project".to_owned()),
    };
    match lock.stacks[name].marker(project, name) {
        Some(current) if current != marker => Err(format!(
            "this state was applied with another history of stack `{name}`"
        )),
        _ => Ok(name.to_owned()),
    }
}

fn unproven(cause: &str) -> Diagnostic {
    error(
        Code::PruneUnproven,
        format!("{cause}, so nothing is pruned"),
    )
}

fn what_to_apply(lock: &Lock) -> String {
    let waiting = lock
        .stacks
        .iter()
        .filter(|(_, record)| record.history_digest().is_some());
    let names: Vec<&String> = waiting.map(|(name, _)| name).collect();
    if names.is_empty() {
        return "no stack has history to prune".to_owned();
    }
    format!(
        "apply the stack, then give its state; there is history in {}",
        list(names)
    )
}

/// An apply that fails halfway still writes the marker, so each removal and move is looked for.
fn undone(record: &StackRecord, state: &State) -> BTreeSet<Address> {
    let vacated = vacated(record);
    let mut undone = BTreeSet::new();
    for resource in state.resources.iter().filter(|it| it.mode == Mode::Managed) {
        let keyless = resource.address().without_keys();
        for instance in &resource.instances {
            let provider = record
                .providers
                .get(&resource.configuration(instance).address);
            let is_retired = provider.is_some_and(|provider| provider.retired);
            let address = resource.address_of(instance);
            let is_vacated = [&address, &keyless].into_iter().any(|inner| {
                let mut outers = inner.with_enclosing();
                outers.any(|outer| vacated.contains(&outer) && inner.is_within(&outer))
            });
            if is_retired
                || is_vacated
                || is_stale_key(record, &keyless, instance)
                || is_half_replaced(record, &address, instance)
            {
                undone.insert(address);
            }
        }
    }
    undone
}

/// The addresses at which the history leaves nothing.
fn vacated(record: &StackRecord) -> BTreeSet<&Address> {
    let mut vacated: BTreeSet<&Address> = record.removed.keys().collect();
    vacated.extend(&record.forgotten_modules);
    for resource in record.resources.values().chain(record.removed.values()) {
        vacated.extend(&resource.formerly);
    }
    vacated
}

/// A key of the guard that was to move or to go. Without its history, it would stop every plan.
fn is_stale_key(record: &StackRecord, resource: &Address, instance: &Instance) -> bool {
    let key = instance.index_key.as_str().map(Address::from);
    let guarded = key.and_then(|key| record.find(&key));
    record.guard && *resource == GUARD && !guarded.is_some_and(|it| it.protected)
}

fn is_half_replaced(record: &StackRecord, address: &Address, instance: &Instance) -> bool {
    instance.is_doomed() && record.find(address).is_some_and(|known| known.replacing)
}

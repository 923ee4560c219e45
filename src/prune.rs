//! Drops a stack's history, given a state that shows it applied.

use std::collections::BTreeSet;

use crate::diagnostic::{Code, Diagnostic, error, list};
use crate::lock::{Lock, MARKER, StackRecord};
use crate::names::Address;
use crate::providers::is_within;
use crate::state::{Mode, State};

/// Returns the stack that the state belongs to.
pub fn prune(lock: &mut Lock, project: &str, state: &State) -> Result<String, Box<Diagnostic>> {
    let refusal = |message: &str| {
        error(
            Code::PruneUnproven,
            format!("{message}, so nothing is pruned"),
        )
    };
    let waiting: Vec<String> = lock
        .stacks
        .iter()
        .filter(|(name, record)| record.marker(project, name).is_some())
        .map(|(name, _)| name.clone())
        .collect();
    let apply_first = match waiting.is_empty() {
        true => "no stack has history to prune".to_owned(),
        false => format!(
            "apply the stack, then give its state; there is history in {}",
            list(&waiting)
        ),
    };
    let Some(marker) = state
        .outputs
        .get(MARKER)
        .and_then(|output| output["value"].as_str())
    else {
        return Err(refusal(&format!("this state has no `{MARKER}` output"))
            .help(apply_first)
            .into());
    };
    let name = marker
        .strip_prefix(&format!("{project}/"))
        .and_then(|rest| rest.split(':').next());
    let Some((name, record)) = name.and_then(|name| Some((name, lock.stacks.get_mut(name)?)))
    else {
        return Err(refusal("this state belongs to no stack of this project")
            .help(apply_first)
            .into());
    };
    if record
        .marker(project, name)
        .is_some_and(|current| current != marker)
    {
        return Err(refusal(&format!(
            "this state was applied with another history of stack `{name}`"
        ))
        .help(apply_first)
        .into());
    }
    let undone = undone(record, state);
    if !undone.is_empty() {
        return Err(refusal("the apply did not finish")
            .note(format!("the state still holds {}", list(undone)))
            .help("apply again")
            .into());
    }
    record.drop_history();
    Ok(name.to_owned())
}

/// An apply that fails halfway still writes the marker, so each removal and move is looked for.
fn undone(record: &StackRecord, state: &State) -> BTreeSet<Address> {
    let all = record.resources.values().chain(record.removed.values());
    let vacated: BTreeSet<&Address> = all
        .flat_map(|resource| &resource.formerly)
        .chain(record.removed.keys())
        .chain(&record.forgotten_modules)
        .collect();
    let mut undone = BTreeSet::new();
    for resource in state
        .resources
        .iter()
        .filter(|resource| resource.mode == Mode::Managed)
    {
        let is_retired = record
            .providers
            .get(&resource.provider_address())
            .is_some_and(|provider| provider.retired);
        let keyless = resource.address().without_keys();
        for instance in &resource.instances {
            let address = resource.address_of(instance);
            let is_vacated = vacated
                .iter()
                .any(|old| is_within(&address, old) || is_within(&keyless, old));
            let is_half_replaced = (instance.status.is_some() || instance.deposed.is_some())
                && record
                    .resources
                    .get(&address)
                    .is_some_and(|known| known.replacing);
            undone.extend((is_retired || is_vacated || is_half_replaced).then_some(address));
        }
    }
    undone
}

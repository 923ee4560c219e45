//! Keeps each output for as long as some stack's state may have come from it.

use std::collections::{BTreeMap, HashMap};

use super::compared::Compared;
use crate::diagnostic::{Code, Diagnostic, error};
use crate::lock::{Lock, NeededState, Offer, Read, StackRecord};
use crate::names::Address;
use crate::render::{code_of_read, configures};

/// Gives the old reads the names that their stacks have now.
pub(super) fn follow_renames(compared: &mut Compared) {
    for record in compared.before.stacks.values_mut() {
        let reads = std::mem::take(&mut record.reads).into_values();
        for mut read in reads {
            if let Some(name) = compared.renames.get(&read.stack) {
                read.stack.clone_from(name);
            }
            record.reads.insert(read.key(), read);
        }
    }
}

/// What a stack read before, and no longer does, stays as history while its resource does.
pub(super) fn keep_let_go(compared: &Compared, lock: &mut Lock) -> Vec<Diagnostic> {
    let moved = moved(lock);
    let renames = compared.renames.iter();
    let former_names: HashMap<_, _> = renames.map(|(former, name)| (name, former)).collect();
    let mut refusals = Vec::new();
    for (name, old) in &compared.before.stacks {
        // Another line of history may have brought some along.
        let brought = lock
            .stacks
            .get_mut(name)
            .into_iter()
            .flat_map(|it| it.reads.extract_if(.., |_, read| read.let_go));
        let brought: Vec<Read> = brought.map(|(_, read)| read).collect();
        for read in old.reads.values().chain(&brought) {
            if lock.stacks[name].reads.contains_key(&read.key()) {
                continue;
            }
            let offered = still_offered(read, compared, lock, &moved);
            let Some(record) = lock.stacks.get_mut(name) else {
                continue;
            };
            if let Some(former) = former_names.get(&read.stack) {
                rename_in_retired_providers(read, former, record);
            }
            match offered {
                Some((offer, state)) => {
                    record.needs.insert(read.stack.clone(), state);
                    let let_go = Read {
                        offer,
                        let_go: true,
                        ..read.clone()
                    };
                    record.reads.insert(read.key(), let_go);
                }
                None => refusals.extend(lost_to_provider(name, record, read)),
            }
        }
    }
    refusals
}

/// For each foreign address that a resource has moved on from, the one that it has in its stack now.
fn moved(lock: &Lock) -> HashMap<Address, Address> {
    let mut moved = HashMap::new();
    for (stack, record) in &lock.stacks {
        for (address, resource) in &record.resources {
            let formerly = resource.formerly.iter();
            moved.extend(formerly.map(|former| (former.in_stack(stack), address.clone())));
        }
    }
    moved
}

/// The offer as it must be now, with the place of its state. `None` if its resource is gone.
fn still_offered(
    read: &Read,
    compared: &Compared,
    lock: &Lock,
    moved: &HashMap<Address, Address>,
) -> Option<(Offer, NeededState)> {
    let lender = lock.stacks.get(&read.stack)?;
    let mut offer = read.offer.clone();
    match moved.get(&read.address()) {
        _ if lender.resources.contains_key(&offer.address) => {}
        Some(address) => offer.address = address.clone(),
        None if compared.data_sources.contains(&read.address()) => {}
        None if !compared.has(&read.stack) && lender.offers.contains_key(&read.output) => {}
        None => return None,
    }
    let backend = lender.backend.clone();
    Some((offer, NeededState { backend }))
}

/// A retired provider's block is kept as text, so it still has the needed stack's old name.
fn rename_in_retired_providers(read: &Read, former: &str, record: &mut StackRecord) {
    let [old, new] =
        [former, &read.stack].map(|stack| code_of_read(stack, &read.output, &read.offer));
    for provider in record.providers.values_mut().filter(|it| it.retired) {
        provider.code = provider.code.replace(&old, &new);
    }
}

fn lost_to_provider(stack: &str, record: &StackRecord, read: &Read) -> Option<Diagnostic> {
    let mut providers = record.providers.iter();
    let (provider, _) = providers.find(|(_, provider)| configures(read, provider))?;
    let message = format!(
        "stack `{stack}` still needs provider `{provider}`, and stack `{}` would lose what configures it",
        read.stack
    );
    let help = format!(
        "keep {} until stack `{stack}` is applied and pruned",
        read.offer.address
    );
    Some(error(Code::UsedByStack, message).help(help))
}

/// Gives each compared stack an output for whatever any stack reads from it.
pub(super) fn offer(compared: &Compared, lock: &mut Lock) {
    let mut reads: Vec<&Read> = lock
        .stacks
        .values()
        .flat_map(|it| it.reads.values())
        .collect();
    // Where two want one name, the value that is still read wins.
    reads.sort_by_key(|read| !read.let_go);
    let mut offers: BTreeMap<String, BTreeMap<String, Offer>> = BTreeMap::new();
    for read in reads.into_iter().filter(|read| compared.has(&read.stack)) {
        let of_stack = offers.entry(read.stack.clone()).or_default();
        of_stack.insert(read.output.clone(), read.offer.clone());
    }
    for (name, offers) in offers {
        if let Some(record) = lock.stacks.get_mut(&name) {
            record.offers = offers;
        }
    }
}

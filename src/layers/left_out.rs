//! Refuses to generate one side of a change between two stacks, as `--stack` would.

use std::collections::BTreeSet;

use super::compared::Compared;
use super::versions::ever_used;
use crate::diagnostic::{Code, Diagnostic, error, shell_word};
use crate::lock::{Lock, Read, StackRecord};
use crate::names::Address;

pub(super) fn find(compared: &Compared, lock: &Lock) -> Vec<Diagnostic> {
    // Each stack that is left out, with one that is generated and reaches it.
    let mut pairs: BTreeSet<(String, String)> = BTreeSet::new();
    for (name, record) in &lock.stacks {
        if compared.has(name) {
            let unmet = record
                .live_reads()
                .filter(|read| !is_met(name, read, compared, lock));
            pairs.extend(unmet.map(|read| (read.stack.clone(), name.clone())));
        } else {
            let lenders = disturbing(record, compared, lock).into_iter();
            pairs.extend(lenders.map(|lender| (name.clone(), lender)));
        }
    }
    pairs
        .iter()
        .map(|(left, generated)| left_out(left, generated))
        .collect()
}

/// Whether the needed stack's code, as this run leaves it, gives the value that is read.
fn is_met(reader: &str, read: &Read, compared: &Compared, lock: &Lock) -> bool {
    if compared.has(&read.stack) {
        return true;
    }
    let old_reader = compared.before.stacks.get(reader);
    let old = old_reader.and_then(|record| record.reads.get(&read.key()));
    old.is_none_or(|old| old.value == read.value)
        && lock.stacks.get(&read.stack).is_some_and(|lender| {
            lender.offers.get(&read.output) == Some(&read.offer)
                && lender.backend == lock.stacks[reader].needs[&read.stack].backend
        })
}

/// The generated stacks that change something under this one.
fn disturbing(record: &StackRecord, compared: &Compared, lock: &Lock) -> BTreeSet<String> {
    let mut lenders = BTreeSet::new();
    for read in record.reads.values() {
        let lender = lock.stacks.get(&read.stack);
        let needed = record.needs.get(&read.stack);
        let state_has_moved = lender.map(|it| &it.backend) != needed.map(|it| &it.backend);
        if state_has_moved || has_new_value(read, compared, lock) {
            let name = compared.renames.get(&read.stack).unwrap_or(&read.stack);
            lenders.insert(name.clone());
        }
    }
    for used in ever_used(record)
        .iter()
        .filter(|used| is_disturbed(used, compared))
    {
        lenders.extend(used.split_stack().map(|(stack, _)| stack.to_owned()));
    }
    lenders.retain(|lender| compared.has(lender));
    lenders
}

/// Whether the argument that is read has been edited, or the data source that is read is gone.
fn has_new_value(read: &Read, compared: &Compared, lock: &Lock) -> bool {
    let address = &read.offer.address;
    let argument = read.offer.attributes.trim_start_matches('.');
    let [old, new] = [&compared.before, lock].map(|lock| {
        let resource = lock.stacks.get(&read.stack)?.resources.get(address)?;
        Some(resource.argument(argument))
    });
    old != new || (new.is_none() && !compared.data_sources.contains(&read.address()))
}

fn is_disturbed(used: &Address, compared: &Compared) -> bool {
    let below = &compared.below;
    let Some((stack, local)) = used.split_stack() else {
        return false;
    };
    let old = compared.before.stacks.get(stack);
    old.is_some_and(|old| old.resources.contains_key(&local))
        && (below.destination(used) != Some(used)
            || below.is_replaced(used)
            || below.has_new_name(used))
}

fn left_out(left: &str, generated: &str) -> Diagnostic {
    let message =
        format!("the change of stack `{generated}` reaches stack `{left}`, which is left out");
    let help = format!(
        "generate both: `scaffold generate --stack {} --stack {}`",
        shell_word(generated),
        shell_word(left)
    );
    error(Code::StackLeftOut, message).help(help)
}

//! Joins the history of another line to a new record, since a state may have followed either.

use std::collections::{BTreeSet, HashMap};

use super::providers;
use super::report::Report;
use crate::diagnostic::{Code, Flag, error};
use crate::lock::{Fate, Located, Resource, StackRecord};
use crate::names::Address;
use crate::regen::approvals::StackApprovals;

/// The last address of each resource, in the code or removed, by those that it had before.
type Moves = HashMap<Address, Address>;

pub(super) fn keep_history(
    record: &mut StackRecord,
    branch: &StackRecord,
    approvals: &StackApprovals,
    report: &mut Report,
) {
    let mut moves = moves_of(record);
    for removed in branch.removed.iter().map(Located::from) {
        keep_removal(record, &mut moves, removed, approvals, report);
    }
    let mut taken = taken_addresses(record);
    for known in branch.live() {
        let Some(address) = holder(record, &moves, known.address) else {
            continue;
        };
        let Some(resource) = record
            .resources
            .get_mut(&address)
            .or(record.removed.get_mut(&address))
        else {
            continue;
        };
        let lineage = known.lineage().filter(|former| **former != address);
        join_moves(resource, lineage, &mut taken);
        resource.keep_pending(&known);
        resource.born = known.born;
    }
    for (id, place) in &mut record.places {
        let formerly = branch
            .places
            .get(id)
            .into_iter()
            .flat_map(|it| &it.formerly);
        let missing: Vec<String> = formerly
            .filter(|key| !place.formerly.contains(key))
            .cloned()
            .collect();
        place.formerly.extend(missing);
    }
    let modules = record.modules();
    record
        .forgotten_modules
        .extend(&branch.forgotten_modules - &modules);
    // A module is forgotten whole only if all in it is.
    for (address, _) in record.removed.iter().filter(|(_, it)| !it.is_forgotten()) {
        record.forgotten_modules.remove(&address.module());
    }
    for (address, provider) in &branch.providers {
        if provider.retired && !record.providers.contains_key(address) {
            providers::retire(address, branch, record);
        }
    }
    for (key, read) in branch.reads.iter().filter(|(_, read)| read.let_go) {
        record
            .reads
            .entry(key.clone())
            .or_insert_with(|| read.clone());
    }
    record.edition = record.edition.max(branch.edition);
    record.migrations = record.migrations.max(branch.migrations);
}

fn keep_removal(
    record: &mut StackRecord,
    moves: &mut Moves,
    removed: Located,
    approvals: &StackApprovals,
    report: &mut Report,
) {
    let mut kept = removed.resource.clone();
    let same = removed
        .lineage()
        .find_map(|address| holder(record, moves, address));
    if let Some(address) = &same {
        // Otherwise it has come back, and is in the code.
        let Some(own) = record.removed.remove(address) else {
            return;
        };
        if own.is_forgotten() != kept.is_forgotten() {
            kept.fate = settle(removed, approvals, report);
        } else if own.fate == Some(Fate::Destroy) {
            kept.fate = own.fate;
        }
        kept.protected |= own.protected;
        let lineage = own
            .formerly
            .iter()
            .chain([address])
            .filter(|former| *former != removed.address);
        join_moves(&mut kept, lineage, &mut BTreeSet::new());
    }
    for former in &kept.formerly {
        if moves
            .get(former)
            .is_none_or(|last| Some(last) == same.as_ref())
        {
            moves.insert(former.clone(), removed.address.clone());
        }
    }
    record.removed.insert(removed.address.clone(), kept);
}

/// The fate of what one line forgets and the other destroys.
fn settle(removed: Located, approvals: &StackApprovals, report: &mut Report) -> Option<Fate> {
    const CHOICES: &[Flag] = &[Flag::Forget, Flag::Destroy];
    match approvals.given_at(CHOICES, &removed, &removed.place) {
        Some(Flag::Destroy) => return Some(Fate::Destroy),
        Some(_) => {}
        None => {
            let message = format!(
                "one side of the merge forgets `{}`, and the other destroys it",
                removed.entry
            );
            report.refuse_entry(removed, error(Code::MergeDisagrees, message), CHOICES);
        }
    }
    Some(Fate::Forget)
}

fn moves_of(record: &StackRecord) -> Moves {
    let mut moves = Moves::new();
    for (last, resource) in record.resources.iter().chain(&record.removed) {
        for former in &resource.formerly {
            moves.entry(former.clone()).or_insert_with(|| last.clone());
        }
    }
    moves
}

/// The last address of the resource, in the code or removed, that is or was at this one.
fn holder(record: &StackRecord, moves: &Moves, address: &Address) -> Option<Address> {
    if record.resources.contains_key(address) || record.removed.contains_key(address) {
        return Some(address.clone());
    }
    moves.get(address).cloned()
}

fn taken_addresses(record: &StackRecord) -> BTreeSet<Address> {
    let all = record
        .live()
        .chain(record.removed.iter().map(Located::from));
    all.flat_map(Located::lineage).cloned().collect()
}

/// Puts further former addresses into a resource's chain. A state holds the object at only one of
/// them, so any order leads it to the end. That of `formerly` is kept, so that no move is rewritten.
fn join_moves<'a>(
    resource: &mut Resource,
    formerly: impl Iterator<Item = &'a Address>,
    taken: &mut BTreeSet<Address>,
) {
    let own = std::mem::take(&mut resource.formerly);
    let free = formerly.filter(|former| own.contains(former) || taken.insert((*former).clone()));
    resource.formerly = free.cloned().collect();
    for former in own {
        if !resource.formerly.contains(&former) {
            resource.formerly.push(former);
        }
    }
}

//! Refuses what a stack would do to one above it, where the comparison of that one cannot see it.

use std::collections::{BTreeMap, BTreeSet};

use super::compared::Compared;
use super::versions::{Versions, foreign};
use crate::diagnostic::{Approval, Code, Diagnostic, Flag, WayOut, error};
use crate::lock::{Fate, Located, Read, StackRecord};
use crate::names::{Address, Target};
use crate::regen::Approvals;
use crate::render::configures;

pub(super) fn check(
    versions: Versions,
    compared: &Compared,
    approvals: &Approvals,
) -> Vec<Diagnostic> {
    let mut refusals = Vec::new();
    for (name, record) in &versions.after.stacks {
        refusals.extend(lapsing_under_forgotten(name, record, versions));
    }
    for (name, old, new) in versions.pairs() {
        let is_replaced = |read: &&Read| compared.below.is_replaced(&read.address());
        for read in new.reads.values().filter(is_replaced) {
            refusals.extend(provider_replaced(name, [old, new], read, approvals));
        }
    }
    refusals
}

/// An object that stays in the cloud keeps what it stands on from going unasked, as within a stack.
fn lapsing_under_forgotten(
    stack: &str,
    record: &StackRecord,
    versions: Versions,
) -> Vec<Diagnostic> {
    let removed = record.removed.iter().map(Located::from);
    let mut to_visit = Vec::from_iter(foreign(removed.filter(|it| it.is_forgotten())));
    let mut visited: BTreeSet<Address> = BTreeSet::new();
    let mut lapsing: BTreeMap<String, Target> = BTreeMap::new();
    while let Some(address) = to_visit.pop() {
        let (Some(lost), Some((lender, local))) =
            (versions.destroyed(&address), address.split_stack())
        else {
            continue;
        };
        if !visited.insert(address.clone()) {
            continue;
        }
        to_visit.extend(lost.dependencies().map(|used| used.in_stack(lender)));
        if versions.after.stacks[lender].removed[&local].fate == Some(Fate::Lapse) {
            let target = Target::stack(lender).with_entry(&lost.entry);
            lapsing.insert(target.to_string(), target);
        }
    }
    lapsing
        .into_values()
        .map(|target| relied_on(stack, &target))
        .collect()
}

fn relied_on(stack: &str, target: &Target) -> Diagnostic {
    let mut problem = error(
        Code::RemovalUnapproved,
        format!("`{target}` has left the inventory"),
    )
    .note(format!(
        "something that stack `{stack}` forgets still uses it"
    ));
    for flag in [Flag::Forget, Flag::Destroy] {
        let target = target.clone();
        problem = problem.way_out(WayOut::Approve(Approval { flag, target }));
    }
    problem
}

/// A provider that opens a new cluster or project finds none of its objects there.
fn provider_replaced(
    stack: &str,
    [old, new]: [&StackRecord; 2],
    read: &Read,
    approvals: &Approvals,
) -> Option<Diagnostic> {
    let mut kept = new
        .providers
        .iter()
        .filter(|(address, _)| old.providers.contains_key(*address));
    let (provider, _) = kept.find(|(_, provider)| configures(read, provider))?;
    if approvals.is_given_for_stack(Flag::Replace, stack) {
        return None;
    }
    let message = format!(
        "stack `{}` would replace what configures provider `{provider}` of stack `{stack}`",
        read.stack
    );
    let approval = Approval {
        flag: Flag::Replace,
        target: Target::stack(stack),
    };
    let problem = error(Code::UsedByStack, message).note(format!(
        "all that this provider manages is lost with {}",
        read.offer.address
    ));
    Some(problem.way_out(WayOut::Approve(approval)))
}

//! The order in which the stacks must be applied for one change.
//!
//! One plan destroys a user before what it uses, and creates it after. Two plans cannot be woven
//! together like that, so the user's stack goes first, or last, or first by a `destroy -target`.

use std::collections::{BTreeMap, BTreeSet};

use super::claims::{Lookups, standing};
use super::order::Order;
use super::versions::{Replaced, Versions, ever_used, used_now};
use crate::diagnostic::{Approval, Code, Diagnostic, Diagnostics, Flag, WayOut, error};
use crate::lock::{Located, Read, StackRecord};
use crate::model::Model;
use crate::names::{Address, Target};
use crate::regen::Approvals;

#[derive(Default)]
pub struct Sequence {
    pub order: Order,
    /// By stack, what must be destroyed before any stack is applied.
    pub destroy_first: BTreeMap<String, BTreeSet<Address>>,
    /// The stacks that must be applied even if their code is the same.
    pub readers: BTreeSet<String>,
}

/// A stack that would have to be applied both before and after another.
struct Deadlock<'a> {
    user: &'a str,
    lender: String,
    /// What the user lets go of, and the lender then destroys.
    lost: Located<'a>,
}

pub(super) fn plan(
    model: &Model,
    versions: Versions,
    approvals: &Approvals,
    refusals: &mut Diagnostics,
) -> Sequence {
    let replaced = versions.replaced();
    let (order, deadlocks) = arrange(model, versions, &replaced);
    for Deadlock { user, lender, lost } in deadlocks {
        if !approvals.is_given_for_stack(Flag::Unapplied, user) {
            refusals.push(two_steps(
                user,
                &lender,
                lost,
                "also reads something new from it",
            ));
        }
    }
    let mut destroy_first = BTreeMap::new();
    for (name, old, new) in versions.pairs() {
        let first = going_first(name, [old, new], versions, &replaced, refusals);
        if !first.is_empty() {
            destroy_first.insert(name.to_owned(), first);
        }
    }
    Sequence {
        order,
        destroy_first,
        readers: readers_of_changed_values(versions),
    }
}

/// The order for going from one lock to the other.
pub fn order_of_change(model: &Model, versions: Versions) -> Order {
    arrange(model, versions, &versions.replaced()).0
}

pub fn readers_of_changed_values(versions: Versions) -> BTreeSet<String> {
    let replaced = versions.replaced();
    let mut readers = BTreeSet::new();
    for (name, _, new) in versions.pairs() {
        if new
            .live_reads()
            .any(|read| versions.has_new_value(name, read, &replaced))
        {
            readers.insert(name.to_owned());
        }
    }
    readers
}

/// What the change demands comes first, and then what is usual wherever that still fits.
fn arrange<'a>(
    model: &Model,
    versions: Versions<'a>,
    replaced: &Replaced<'a>,
) -> (Order, Vec<Deadlock<'a>>) {
    let mut order = Order::default();
    for (name, record) in &versions.after.stacks {
        for read in record
            .live_reads()
            .filter(|read| versions.has_new_value(name, read, replaced))
        {
            order.put(name, &read.stack);
        }
    }
    let mut deadlocks: Vec<Deadlock> = Vec::new();
    for (user, old, new) in versions.pairs() {
        for address in ever_used(old).difference(&used_now(new)) {
            let lost = versions
                .destroyed(address)
                .or(replaced.get(address).copied());
            if let (Some(lost), Some((lender, _))) = (lost, address.split_stack())
                && !order.put(lender, user)
                && deadlocks.last().is_none_or(|last| last.user != user)
            {
                deadlocks.push(Deadlock {
                    user,
                    lender: lender.to_owned(),
                    lost,
                });
            }
        }
    }
    standing(model, &Lookups::new(model), versions.after, &mut order);
    (order, deadlocks)
}

/// The old addresses of the resources that go anyway, and use something that another stack replaces.
fn going_first(
    stack: &str,
    [old, new]: [&StackRecord; 2],
    versions: Versions,
    replaced: &Replaced,
    refusals: &mut Diagnostics,
) -> BTreeSet<Address> {
    let still_used = used_now(new);
    let can_be_targeted = can_be_targeted(new, versions);
    let reads = old.live_reads().map(Read::address);
    let replaced_reads: Vec<Address> = reads.filter(|it| replaced.contains_key(it)).collect();
    let mut first = BTreeSet::new();
    for user in old.live() {
        let own = user.address.in_stack(stack);
        let goes = versions.destroyed(&own).is_some() || replaced.contains_key(&own);
        // What it only waits for is in no argument, so any such resource that is read counts.
        let holds = &user.rule().holds;
        let reads = replaced_reads.iter().filter(|_| !holds.is_empty());
        let held = reads.filter(|it| holds.contains_key(it.resource_type().as_str()));
        for used in user
            .dependencies()
            .chain(held.cloned())
            .filter(|used| still_used.contains(used))
        {
            let (Some(&lost), Some((lender, _))) = (replaced.get(&used), used.split_stack()) else {
                continue;
            };
            if goes && !can_be_targeted {
                let why = "cannot destroy its users first while it moves resources or waits for a new output";
                refusals.push(two_steps(stack, lender, lost, why));
                return first;
            } else if goes {
                first.insert(user.address.clone());
            } else if lost.rule().destroy_last.is_some() {
                refusals.push(held_in_place(stack, lender, lost, user));
            }
        }
    }
    first
}

/// An engine refuses `-target` while a move is pending elsewhere, and any plan that lacks an output.
fn can_be_targeted(record: &StackRecord, versions: Versions) -> bool {
    record.live().all(|resource| resource.formerly.is_empty())
        && !record
            .live_reads()
            .any(|read| versions.is_newly_offered(read))
}

fn two_steps(user: &str, lender: &str, lost: Located, why: &str) -> Diagnostic {
    let entry = &lost.entry;
    let message = format!("stacks `{user}` and `{lender}` would each have to be applied first");
    let approval = Approval {
        flag: Flag::Unapplied,
        target: Target::stack(user),
    };
    error(Code::UsedByStack, message)
        .note(format!(
            "`{user}` must let go of `{lender}:{entry}` before that goes, and {why}"
        ))
        .help(format!(
            "take two steps: keep `{entry}` as it was until the rest is applied and pruned"
        ))
        .way_out(WayOut::Approve(approval))
}

/// Within a stack the new one is made first and its users move over. Across two, the old one
/// would be deleted while it is in use.
fn held_in_place(stack: &str, lender: &str, replaced: Located, user: Located) -> Diagnostic {
    let message = format!(
        "`{lender}:{}` must be replaced, and cannot be while `{stack}:{}` uses it",
        replaced.entry, user.entry
    );
    error(Code::UsedByStack, message)
        .help("add a new one under another key, move over to it, and then remove the old one")
}

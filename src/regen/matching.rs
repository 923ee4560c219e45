//! The first step of a comparison: which old account and resource is which new one.

mod accounts;
mod handovers;
mod inherit;
mod joins;
mod matched;
mod renames;
mod vacated;

use std::collections::BTreeMap;

pub(super) use handovers::{Handover, find as handovers};
pub(super) use inherit::earlier_providers;
pub(super) use matched::{Matching, REUSE_HELP, Reuse};

use super::approvals::{Approvals, StackApprovals};
use super::granted::Granted;
use super::sides::{Observed, Previous, Sides};
use crate::lock::StackRecord;

pub(super) fn match_records<'a>(sides: Sides<'a>, approvals: &'a Approvals) -> Matching<'a> {
    let is_new_stack = sides.old.is_none();
    let (former_name, old) = match sides.old {
        Some(Previous { name, record }) => (name, record),
        None => (sides.stack.to_owned(), StackRecord::default()),
    };
    let Observed {
        record: new,
        declared,
    } = sides.new.unwrap_or_else(|| Observed::removed(&old));
    let mut matching = Matching {
        stack: sides.stack,
        is_new_stack,
        old,
        new,
        declared,
        below: sides.below,
        branch: sides.branch,
        approvals: StackApprovals {
            all: approvals,
            stack_names: [sides.stack.to_owned(), former_name],
            former_accounts: BTreeMap::new(),
            granted: Granted::default(),
        },
        sources: BTreeMap::new(),
        moved: Vec::new(),
        reuses: Vec::new(),
        mistakes: Vec::new(),
    };
    inherit::imports_of_branch(&mut matching);
    if !is_new_stack {
        accounts::follow(&mut matching);
        if let Some(branch) = sides.branch {
            matching.approvals.granted = Granted::between(&matching.old, branch);
        }
        match_resources(&mut matching);
        inherit::former_addresses(&mut matching);
        vacated::check(&mut matching);
        inherit::the_rest(&mut matching);
    }
    matching
}

fn match_resources(matching: &mut Matching) {
    let (old, new) = (&matching.old, &matching.new);
    let kept = new
        .resources
        .keys()
        .filter(|it| old.resources.contains_key(*it));
    matching.sources = kept
        .map(|address| (address.clone(), address.clone()))
        .collect();
    if matching.sources.len() == old.resources.len().max(new.resources.len()) {
        return;
    }
    let renames = renames::find(matching);
    matching.sources.extend(renames.sources);
    matching.mistakes.extend(renames.mistakes);
    let joins = joins::find(matching);
    matching.sources.extend(joins);
    let handed_over = handovers::as_moves(matching);
    matching.sources.extend(handed_over);
}

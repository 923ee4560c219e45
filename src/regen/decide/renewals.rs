//! Refuses to make an object anew where that would lose something which no plan shows.

use std::collections::HashSet;

use super::report::Report;
use crate::diagnostic::{Code, error, list};
use crate::lock::{Located, Resource};
use crate::names::Address;
use crate::regen::diff::Removals;
use crate::regen::matching::Matching;

/// `edited` has the new record of each resource that a change reaches.
pub(super) fn decide(
    matching: &Matching,
    removals: &Removals,
    edited: &[(Address, Resource)],
    report: &mut Report,
) {
    let is_replaced = |(address, record): &&(Address, Resource)| {
        record.replacements > matching.new.resources[address].replacements
    };
    let replaced: HashSet<&Address> = edited.iter().filter(is_replaced).map(|it| &it.0).collect();
    for new in matching.new.live() {
        let source = matching.sources.get(new.address);
        let is_created = source.is_none() && !matching.declared_at(new.address).has_import;
        // A branch has had this refusal already, and may have adopted what looks new here.
        if (is_created || replaced.contains(new.address)) && matching.branch.is_none() {
            check_known(matching, new, report);
        }
    }
    for address in matching.moved.iter().filter(|_| matching.branch.is_none()) {
        check_keeps_unknown(matching, matching.new.at(address), report);
    }
    let renewed: HashSet<&Address> = replaced
        .iter()
        .filter_map(|it| matching.sources.get(*it))
        .collect();
    for old in matching
        .old
        .live()
        .filter(|old| !old.takes_along.is_empty())
    {
        let is_destroyed = removals
            .removed
            .get(old.address)
            .is_some_and(|it| !it.is_forgotten());
        if is_destroyed || renewed.contains(old.address) {
            check_none_forgotten(matching, old, removals, report);
        }
    }
}

fn check_known(matching: &Matching, new: Located, report: &mut Report) {
    let declared = matching.declared_at(new.address);
    if declared.unknown.is_empty() {
        return;
    }
    let (entry, paths) = (&new.entry, list(&declared.unknown));
    let problem = error(
        Code::StillUnknown,
        format!("a new `{entry}` would be made without {paths}"),
    )
    .at(declared.span)
    .note("those that were adopted have it, and their state did not tell it")
    .help("add it to the entry, which leaves what runs as it is")
    .help("to go without it, take it out of `unknown`");
    report.refuse_entry(new, problem, &[]);
}

/// A copy that becomes an entry of its own would forget what was unknown of it.
fn check_keeps_unknown(matching: &Matching, new: Located, report: &mut Report) {
    let mut formers = matching.declared_at(new.address).renamed_from.iter();
    if let Some(former) = formers.find(|former| former.leaves_unknown) {
        let message = format!(
            "`{}` has an `unknown`, and `{}` would not",
            former.entry, new.entry
        );
        let problem = error(Code::StillUnknown, message)
            .at(former.span)
            .help("copy that list; `unknown: []` says that nothing is missing");
        report.refuse_entry(new, problem, &[]);
    }
}

/// What stays in the inventory has an obstacle of its own.
fn check_none_forgotten(
    matching: &Matching,
    taker: Located,
    removals: &Removals,
    report: &mut Report,
) {
    let is_forgotten = |taken: &&Address| {
        removals
            .removed
            .get(*taken)
            .is_some_and(Resource::is_forgotten)
    };
    for taken in taker
        .takes_along
        .iter()
        .filter(is_forgotten)
        .filter_map(|it| matching.old.find(it))
    {
        let (name, taker) = (taken.name(), taker.name());
        let message =
            format!("`{name}` would be forgotten, but the cloud deletes it along with `{taker}`");
        let problem = error(Code::RemovalUnapproved, message)
            .at(matching.declared.stack)
            .help(format!(
                "keep it in the inventory until `{taker}` is gone, and see what that run advises"
            ));
        report.refuse_entry(taken, problem, &[]);
    }
}

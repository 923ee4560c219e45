//! What arrives at a new address: moved, created or imported, or refused because something is there.

use std::collections::{BTreeSet, HashSet};

use super::report::Report;
use crate::diagnostic::{Code, Diagnostic, Flag, error};
use crate::lock::{Fate, Located, Resource};
use crate::names::{Address, PlaceId};
use crate::providers;
use crate::regen::forecast::Action;
use crate::regen::matching::{Matching, REUSE_HELP, Reuse};

pub(super) fn decide_moves(matching: &Matching, report: &mut Report) {
    for address in &matching.moved {
        let new = matching.new.at(address);
        let renamed = matching
            .source_of(address)
            .filter(|old| old.entry != new.entry);
        let detail = renamed.map(|old| {
            let is_whole = (&old.copy, &old.part) == (&new.copy, &new.part);
            format!(
                "was {}",
                if is_whole {
                    old.entry.to_string()
                } else {
                    old.name()
                }
            )
        });
        report.forecast(Action::Move, new, detail.unwrap_or_default());
    }
    for (address, source) in &matching.sources {
        let new = matching.new.at(address);
        if matching.old.resources[source].protected && !new.protected {
            report.forecast(
                Action::Unprotect,
                new,
                "from now on, it can be destroyed or replaced with no approval",
            );
        }
    }
    for reuse in &matching.reuses {
        let new = matching.new.at(&reuse.address);
        refuse(matching, new, address_reused(new, reuse), report);
    }
}

/// What is created or imported, and imports that are added to or changed on a known resource.
pub(super) fn decide_new(matching: &Matching, report: &mut Report) {
    let forgotten = matching
        .old
        .removed
        .values()
        .filter(|old| old.is_forgotten());
    let forgotten: HashSet<(&PlaceId, String)> =
        forgotten.map(|old| (&old.place, old.name())).collect();
    let modules = matching.new.modules();
    for new in matching.new.live() {
        let has_import = matching.declared_at(new.address).has_import;
        match matching.source_of(new.address) {
            Some(old) if !has_import || old.imported == new.imported => {}
            Some(old) if old.imported.is_some() && !matching.approvals.is_unapplied(&new) => {
                refuse(matching, new, already_imported(new), report);
            }
            Some(_) => {
                _ = report.forecast(Action::Import, new, "unless the state already holds it")
            }
            None if has_import => _ = report.forecast(Action::Import, new, ""),
            None if is_adopted_on_branch(matching, new, &modules) => {
                _ = report.forecast(Action::Move, new, "")
            }
            None => {
                let here = matching.old.removed.get(new.address);
                let was_forgotten = here.is_some_and(Resource::is_forgotten)
                    || (!forgotten.is_empty() && forgotten.contains(&(&new.place, new.name())));
                decide_creation(matching, new, was_forgotten, report);
            }
        }
    }
}

/// Adoption gives a new resource a former address in the hand-written code.
fn is_adopted_on_branch(matching: &Matching, new: Located, modules: &BTreeSet<Address>) -> bool {
    let known = matching
        .branch
        .and_then(|branch| branch.resources.get(new.address));
    let first = known.and_then(|known| known.formerly.first());
    first.is_some_and(|first| !modules.contains(&first.module()))
}

fn decide_creation(matching: &Matching, new: Located, was_forgotten: bool, report: &mut Report) {
    if was_forgotten && matching.approvals.is_unapplied(&new) {
        return;
    }
    let rule = providers::find(&new.address.resource_type());
    // What cannot be imported can only be made again.
    if was_forgotten && rule.is_none_or(|rule| rule.import.is_some()) {
        refuse(matching, new, forgotten_returns(new), report);
    }

    let detail = if new.rule().ordered {
        "this places an order"
    } else {
        ""
    };
    report.forecast(Action::Create, new, detail);
}

fn refuse(matching: &Matching, new: Located, problem: Diagnostic, report: &mut Report) {
    let span = matching.declared_at(new.address).span;
    report.refuse_entry(new, problem.at(span), &[Flag::Unapplied]);
}

fn address_reused(new: Located, reuse: &Reuse) -> Diagnostic {
    let how = match reuse.fate {
        Some(Fate::Forget) => "was forgotten",
        Some(Fate::Destroy | Fate::Lapse) => "was removed",
        None => "has moved on",
    };
    let message = format!(
        "`{}` takes an address that the state may still hold",
        new.entry
    );
    error(Code::AddressReused, message)
        .note(format!("`{}` had it, and {how}", reuse.former_holder))
        .help(REUSE_HELP)
}

fn already_imported(new: Located) -> Diagnostic {
    let entry = &new.entry;
    let message = format!("`{entry}` is already imported, so Terraform would ignore its new ID");
    error(Code::NeverApplied, message)
        .help("to manage another object, forget this one and import that under a new key")
}

fn forgotten_returns(new: Located) -> Diagnostic {
    let entry = &new.entry;
    let message = format!("`{entry}` was forgotten, so it still exists and would be created twice");
    error(Code::ForgottenReturns, message).help("give it its `import`, with an ID for each part")
}

//! Forecasts what is destroyed or forgotten, and asks about each removal that is still open.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use super::remaining::Remaining;
use super::report::{Refusal, Report};
use crate::diagnostic::{Code, Diagnostic, Flag, error, warning};
use crate::lock::Located;
use crate::names::{Address, PlaceId, Target};
use crate::regen::diff::{Doubt, LostRegion, Removals, choices};
use crate::regen::forecast::Action;
use crate::regen::matching::Matching;
use crate::source::Span;

const RENAME_HELP: &str = "if it was renamed, add `renamed_from` under its new key";

pub(super) fn decide(matching: &Matching, removals: &Removals, report: &mut Report) {
    for address in &removals.spared {
        let resource = Located::from((address, &removals.removed[address]));
        report.forecast(Action::Forget, resource, "in place of destroying it");
    }
    for lost in &removals.lost_regions {
        let detail = "deleted in this region, by an update in place";
        report
            .forecast(Action::Destroy, matching.new.at(&lost.address), detail)
            .place = lost.site.clone();
        if !lost.is_approved {
            report.refuse(region_deleted(matching, lost));
        }
    }
    for old in removals
        .never_created
        .iter()
        .map(|address| matching.old.at(address))
    {
        if old.born < matching.old.edition {
            report.warn(probably_exists(matching, old));
        }
    }
    for address in &removals.decided {
        let is_forgotten = removals.removed[address].is_forgotten();
        let action = if is_forgotten {
            Action::Forget
        } else {
            Action::Destroy
        };
        report.forecast(action, matching.old.at(address), "");
    }
    let remaining = LazyCell::new(|| Remaining::of(matching));
    for (address, doubt) in &removals.open {
        let old = matching.old.at(address);
        let left = |reason: &str| entry_left(matching, &remaining, old, reason);
        report.forecast(Action::Destroy, old, "");
        report.refuse(match doubt {
            Doubt::PlaceLeft => place_left(matching, &old.place, Some(old)),
            Doubt::LookedUp => {
                left("it is now looked up with `existing`, so it is probably meant to stay")
            }
            Doubt::Protected => match &old.rule().protect {
                Some(loss) => left(&format!("it is protected: {loss}")),
                None => left("it is protected"),
            },
            Doubt::ReliedOn => left("something that is forgotten still uses it"),
        });
    }
}

fn probably_exists(matching: &Matching, old: Located) -> Diagnostic {
    let message = format!(
        "`{}` is older than the last version of stack `{}`, so it may well exist",
        old.entry, matching.stack
    );
    let outcome = if matching.old.guard && old.protected {
        "if it does, the guard stops the plan"
    } else {
        "if it does, the plan destroys it"
    };
    warning(Code::RemovalUnapproved, message).note(format!(
        "`--unapplied` says that it was never created; {outcome}"
    ))
}

/// A site needs a decision even when it is empty, since users' own files may use its provider.
/// Returns the modules that are forgotten whole.
pub(super) fn decide_places(
    matching: &Matching,
    removals: &Removals,
    report: &mut Report,
) -> BTreeSet<Address> {
    let Matching { old, new, .. } = matching;
    let live = new.modules();
    let mut forgotten = &old.forgotten_modules - &live;
    let mut left = old
        .places
        .iter()
        .filter(|(id, _)| !new.places.contains_key(*id))
        .peekable();
    if left.peek().is_none() {
        return forgotten;
    }
    let occupied: BTreeSet<&PlaceId> = matching.gone().map(|it| &it.resource.place).collect();
    let destroyed = removals.removed.iter().filter(|(_, it)| !it.is_forgotten());
    let destroying: BTreeSet<Address> = destroyed.map(|(address, _)| address.module()).collect();
    for (id, place) in left {
        let module = Address::of_module(&place.module);
        let had_module = id.is_site() || occupied.contains(id);
        match matching.approvals.for_place(choices(None), id) {
            Some(Flag::Forget)
                if had_module && !live.contains(&module) && !destroying.contains(&module) =>
            {
                forgotten.insert(module);
            }
            None if id.is_site() && !occupied.contains(id) => {
                report.refuse(place_left(matching, id, None))
            }
            _ => {}
        }
    }
    forgotten
}

/// Asks about the widest thing that is gone: the stack, the account or the site. `occupant` was there.
fn place_left(matching: &Matching, place: &PlaceId, occupant: Option<Located>) -> Refusal {
    let (stack, account) = (matching.stack, place.account());
    let whole = matching.target();
    let declared = matching.declared.accounts.get(account);
    let (message, target, span) = match declared {
        _ if matching.new.removed_stack => (
            format!("stack `{stack}` has left the inventory"),
            whole,
            Span::NONE,
        ),
        None => (
            format!("account `{account}` has left stack `{stack}`"),
            whole.at(account),
            matching.declared.stack,
        ),
        Some(account) => (
            format!("site {place} has left stack `{stack}`"),
            whole.at(place),
            account.span,
        ),
    };
    let mut problem = error(Code::RemovalUnapproved, message)
        .at(span)
        .note("nothing is destroyed or left unmanaged until you say which");
    if declared.is_none() {
        problem = problem.help(RENAME_HELP);
    }
    let main = occupant.filter(|occupant| occupant.part.is_empty());
    Refusal {
        problem,
        flags: choices(occupant.map(|occupant| occupant.resource)),
        target,
        concerns: Vec::from_iter(main.map(|main| format!("{}@{place}", main.name()))),
    }
}

fn entry_left(matching: &Matching, remaining: &Remaining, old: Located, reason: &str) -> Refusal {
    let (target, other) = (remaining.widest_gone(old), remaining.first_of(&old.entry));
    let span = other.map_or(matching.declared.stack, |it| matching.declared_at(it).span);
    let message = format!("`{target}` has left stack `{}`", matching.stack);
    let mut problem = error(Code::RemovalUnapproved, message)
        .at(span)
        .note(reason);
    if other.is_none() {
        problem = problem.help(RENAME_HELP);
    } else if remaining.may_take_over(old) {
        let name = old.name();
        problem = problem.help(format!(
            "if a new entry is the same object, give that `renamed_from: {name}`"
        ));
    }
    Refusal {
        problem,
        flags: choices(Some(&old)),
        target: Target {
            stack: Some(matching.stack.to_owned()),
            ..target
        },
        concerns: vec![old.address.to_string()],
    }
}

fn region_deleted(matching: &Matching, lost: &LostRegion) -> Refusal {
    let entry = &matching.new.resources[&lost.address].entry;
    let region = lost.site.region().unwrap_or_default();
    let problem = error(
        Code::RegionDeleted,
        format!("`{entry}` would be deleted in {region}"),
    )
    .at(matching.declared_at(&lost.address).span)
    .note("the provider deletes the network there, and the plan shows only an update")
    .help(format!(
        "to keep it there, take the whole entry out and `--forget {entry}`"
    ));
    Refusal {
        problem,
        flags: &[Flag::Destroy, Flag::Unapplied],
        target: matching.target().with_entry(entry).at(&lost.site),
        concerns: Vec::new(),
    }
}

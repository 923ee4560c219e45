//! Lets each edited resource through, with its history, or refuses it.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};

use super::namesakes::Namesakes;
use super::obstacles::{self, top_level};
use super::report::Report;
use crate::diagnostic::{Flag, list};
use crate::hcl;
use crate::lock::{Fingerprint, Located, Resource};
use crate::names::{Address, EntryName};
use crate::providers::{self, Condition, Replaces};
use crate::regen::approvals::target_of;
use crate::regen::diff::Effect;
use crate::regen::forecast::Action;
use crate::regen::matching::Matching;

/// How an edit ends.
enum Verdict {
    /// The user says that the old version never reached the cloud.
    TakenAsIs,
    Replaced,
    Updated,
}

/// The new record of each resource that a change reaches.
pub(super) fn decide(
    matching: &Matching,
    effects: BTreeMap<Address, Effect>,
    report: &mut Report,
) -> Vec<(Address, Resource)> {
    let destinations = LazyCell::new(|| matching.destinations());
    let namesakes = Namesakes::new(matching);
    let mut records = Vec::new();
    for (address, effect) in effects {
        let new = matching.new.at(&address);
        let mut record = new.resource.clone();
        let Some(old) = matching.source_of(&address) else {
            if returns_replaced(matching, new, &effect, report) {
                record.replacing = true;
                record.replacements += 1;
            }
            records.push((address, record));
            continue;
        };
        match verdict(matching, &namesakes, old, new, &effect, report) {
            Verdict::TakenAsIs => {
                let detail = "taken as it is, since the last version was never applied";
                report.forecast(Action::Update, new, detail);
                record.replacing = false;
                record.on_purpose = false;
            }
            Verdict::Replaced => {
                forecast_replacement(matching, new, &effect, report);
                record.replacing = true;
                record.replacements += 1;
                record.on_purpose |= effect.replaces.is_empty();
            }
            Verdict::Updated => {
                forecast_update(matching, old, new, &effect, report);
                forecast_ignored(matching, new, &effect, report);
                if keeps_taking_along(old, &effect) {
                    let still_there = old.takes_along.iter().filter_map(|it| destinations.get(it));
                    record.takes_along = still_there.map(|&it| it.clone()).collect();
                }
                record.dormant = effect.dormant;
            }
        }
        records.push((address, record));
    }
    records
}

/// An edit that is ignored leaves the object with the flag that it has.
fn keeps_taking_along(old: Located, effect: &Effect) -> bool {
    let mut dormant = effect.dormant.keys();
    let rule = old.rule().takes_along.as_ref();
    rule.is_some_and(|rule| dormant.any(|path| providers::is_within(path, &rule.block)))
}

/// What was to be destroyed has come back, and the old object may still be there. Whoever takes a
/// destruction back wants that object, so a protected one is not replaced unasked.
fn returns_replaced(
    matching: &Matching,
    new: Located,
    effect: &Effect,
    report: &mut Report,
) -> bool {
    let old = &matching.old.removed[new.address];
    let is_doubtful = !effect.replaces.is_empty() && old.protected && !old.replacing;
    if is_doubtful && matching.approval(&[Flag::Replace], new.address).is_none() {
        let problem = obstacles::returns_changed(new, &effect.replaces);
        report.refuse_entry(
            new,
            problem.at(matching.declared_at(new.address).span),
            &[Flag::Replace],
        );
    }
    effect.is_replaced()
}

/// Refuses what stands in the way unapproved. The verdict is then what a plan would do.
fn verdict(
    matching: &Matching,
    namesakes: &Namesakes,
    old: Located,
    new: Located,
    effect: &Effect,
    report: &mut Report,
) -> Verdict {
    let span = matching.declared_at(new.address).span;
    let unaided = if effect.is_replaced() {
        Verdict::Replaced
    } else {
        Verdict::Updated
    };
    if let Some(problem) = namesakes.clash(old, new, effect)
        && matching.approval(&[Flag::Unapplied], new.address).is_none()
    {
        report.refuse_entry(new, problem.at(span), &[Flag::Unapplied]);
        return unaided;
    }
    let obstacle = effect.obstacle(old.protected || new.protected);
    if obstacle.is_none() && !effect.is_replaced() && effect.ignored.is_empty() {
        return unaided;
    }
    let can_be_done_by_hand = effect.can_be_done_by_hand(new.rule());
    // Only by its entry, since `--migrated` for a stack or an account means something else.
    let is_done_by_hand =
        can_be_done_by_hand && matching.approvals.is_given_by_entry(Flag::Migrated, &new);
    match matching.approval(&[Flag::Unapplied, Flag::Replace], new.address) {
        Some(Flag::Unapplied) => return Verdict::TakenAsIs,
        Some(_) => return Verdict::Replaced,
        None => {}
    }
    if let Some(obstacle) = obstacle
        && !effect.is_forced
        && !is_done_by_hand
    {
        let flags: &[Flag] = if can_be_done_by_hand {
            &[Flag::Migrated, Flag::Replace, Flag::Unapplied]
        } else {
            &[Flag::Replace, Flag::Unapplied]
        };
        let problem = obstacles::explain(obstacle, new, matching);
        report.refuse_entry(new, problem.at(span), flags);
    }
    unaided
}

fn forecast_replacement(matching: &Matching, new: Located, effect: &Effect, report: &mut Report) {
    if new.address.is_module_call() {
        report.forecast(
            Action::Replace,
            new,
            "whatever its plan destroys or replaces inside the module is approved",
        );
        return;
    }
    let unstated = matching
        .declared_at(new.address)
        .unstated
        .filter(|_| new.imported.is_some());
    let loss = unstated.map_or(String::new(), |loss| format!("; {loss}"));
    if effect.replaces.is_empty() {
        let change = report.forecast(Action::Replace, new, format!("on purpose{loss}"));
        change.needs_replace_flag = true;
        return;
    }
    let mut detail = format!("forced by {}", top_level(&effect.replaces));
    let through = forcing_entries(matching, new, effect);
    if !through.is_empty() {
        detail += &format!(", through {}", list(through));
    }
    report.forecast(Action::Replace, new, detail + &loss);
}

/// The other entries that the replacing arguments refer to.
fn forcing_entries<'a>(
    matching: &'a Matching,
    new: Located,
    effect: &Effect,
) -> BTreeSet<&'a EntryName> {
    let arguments = effect.replaces.iter().map(|path| new.argument(path));
    arguments
        .flat_map(|fingerprint| fingerprint.addresses(new.address))
        .filter_map(|used| matching.find(&used))
        .map(|used| &used.resource.entry)
        .filter(|entry| **entry != new.entry)
        .collect()
}

fn forecast_update(
    matching: &Matching,
    old: Located,
    new: Located,
    effect: &Effect,
    report: &mut Report,
) {
    let changed = obstacles::top_level_names(effect.in_place());
    if changed.is_empty() {
        return;
    }
    let mut clauses = vec![list(&changed)];
    let cautions = &new.rule().cautions;
    clauses.extend(
        changed
            .iter()
            .filter_map(|name| cautions.get(*name).cloned()),
    );
    for caution in &new.rule().cautions_if {
        if changed.contains(caution.edited.as_str())
            && has(old, &caution.was)
            && has(new, &caution.is)
        {
            clauses.push(caution.says.clone());
        }
    }
    if effect.doubtful.is_empty() {
        report.forecast(Action::Update, new, clauses.join("; "));
        return;
    }
    let is_module_call = new.address.is_module_call();
    clauses.push(if is_module_call {
        "scaffold cannot see inside a module, so the plan may destroy what it holds".to_owned()
    } else {
        format!(
            "scaffold does not know what an edit of {} does, so the plan may replace it",
            top_level(&effect.doubtful)
        )
    });
    if is_module_call || new.protected {
        let target = matching.target().with_entry(&new.entry);
        clauses.push(format!(
            "to approve that: `scaffold generate --replace {target}`"
        ));
    }
    report.forecast(Action::Change, new, clauses.join("; "));
}

fn has(resource: Located, condition: &Condition) -> bool {
    condition
        .iter()
        .all(|(path, code)| *resource.argument(path) == Fingerprint::of_code(&hcl::compact(code)))
}

fn forecast_ignored(matching: &Matching, new: Located, effect: &Effect, report: &mut Report) {
    if effect.ignored.is_empty() {
        return;
    }
    let advice = advice_on_ignored(matching, new, &effect.ignored);
    let detail = format!(
        "{}: Terraform will do nothing; {advice}",
        list(&effect.ignored)
    );
    report.forecast(Action::Ignored, new, detail);
}

fn advice_on_ignored(matching: &Matching, new: Located, paths: &[String]) -> String {
    let (resource_type, rule) = (new.address.resource_type(), new.rule());
    let is_kept = |path: &String| {
        new.argument(path).is_unset() && providers::kept_within(&resource_type, path).is_some()
    };
    let is_in_place = |path: &String| {
        providers::replaces(&resource_type, path) == Replaces::No
            && !providers::covers(&rule.rebuilds, path)
    };
    if paths
        .iter()
        .all(|path| rule.ignores_unset(path) || is_kept(path))
    {
        "the object keeps what the inventory does not state".to_owned()
    } else if paths.iter().all(is_in_place) {
        "the cloud can change that in place, so do it there".to_owned()
    } else {
        let target = target_of(matching.stack, &new);
        format!("to do it on purpose: `scaffold generate --replace {target}`")
    }
}

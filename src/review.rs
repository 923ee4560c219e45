//! Holds a real plan against the lock, for what only a plan can show: the effects of drift.

use std::collections::{BTreeSet, HashSet};

use serde_json::Value;

use crate::diagnostic::{Code, Diagnostic, Diagnostics, error, list, warning};
use crate::lock::{self, Fate, Lock, Resource, StackRecord};
use crate::providers;
use crate::state::{EnginePlan, Mode, ResourceChange};

/// The stack that the plan's marker names.
pub fn marked_stack<'a>(lock: &'a Lock, plan: &EnginePlan) -> Option<&'a String> {
    let marker = plan.planned_values["outputs"][lock::MARKER]["value"].as_str()?;
    let name = marker.split_once('/')?.1.split(':').next()?;
    lock.stacks.get_key_value(name).map(|(name, _)| name)
}

pub fn review(record: &StackRecord, plan: &EnginePlan, diagnostics: &mut Diagnostics) {
    if plan.errored {
        diagnostics.push(error(
            Code::PlanUnapproved,
            "the plan failed, so it does not show all that would happen",
        ));
    }
    let vanished: HashSet<&str> = plan
        .resource_drift
        .iter()
        .filter(|drift| actions(drift) == ["delete"])
        .map(|drift| drift.address.as_str())
        .collect();
    for change in plan
        .resource_changes
        .iter()
        .filter(|change| change.mode == Mode::Managed)
    {
        let has_vanished = vanished.contains(change.address.as_str())
            || change
                .previous_address
                .as_deref()
                .is_some_and(|old| vanished.contains(old));
        diagnostics.extend(finding(record, change, has_vanished));
    }
}

fn finding(
    record: &StackRecord,
    change: &ResourceChange,
    has_vanished: bool,
) -> Option<Diagnostic> {
    let (address, rule) = (
        &change.address,
        providers::rule(&change.resource_type.as_str().into()),
    );
    // What is inside a user's module is covered by the record of its call.
    let mut owners = address.with_enclosing();
    let known: Option<&Resource> = owners.find_map(|owner| {
        record
            .resources
            .get(&owner)
            .or(record.removed.get(&owner.without_keys()))
    });
    let (fate, is_replacing) = (
        known.and_then(|known| known.fate),
        known.is_some_and(|known| known.replacing),
    );
    let (before, after) = (&change.change["before"], &change.change["after"]);
    let unapproved = |what: &str| {
        error(
            Code::PlanUnapproved,
            format!("the plan {what} {address}, and nobody approved that"),
        )
    };
    match actions(change)[..] {
        ["delete"] if matches!(fate, Some(Fate::Destroy | Fate::Lapse)) => None,
        ["delete"] if change.deposed.is_some() => {
            (!is_replacing).then(|| unapproved("destroys what an earlier replacement left of"))
        }
        ["delete"] => Some(unapproved("destroys")),
        ["forget"]
            if fate != Some(Fate::Forget)
                && !record.forgotten_modules.contains(&address.module()) =>
        {
            Some(unapproved("forgets"))
        }
        [_, _] if !is_replacing => {
            let paths = change.change["replace_paths"]
                .as_array()
                .into_iter()
                .flatten();
            let forcing: BTreeSet<&str> = paths.filter_map(|path| path[0].as_str()).collect();
            let cause = if forcing.is_empty() {
                "it is tainted, or `-replace` was given".to_owned()
            } else {
                format!("it is forced by {}", list(forcing))
            };
            Some(
                unapproved("replaces").note(cause).help(
                    "if the object was changed outside Terraform, undo that, or match it in the inventory",
                ),
            )
        }
        ["update"] => {
            let differs = |name: &&String| {
                before[name] != after[name] || change.change["after_unknown"][name] == true
            };
            let rebuilding: Vec<&String> = rule.rebuilds.iter().filter(differs).collect();
            let regions = |side: &Value| -> Option<Vec<Value>> {
                side[rule.spans.as_ref()?].as_array().cloned()
            };
            let is_approved = |region: &Value| {
                known.is_some_and(|known| known.leaving.iter().any(|name| region == name))
            };
            let loses_region = regions(before)
                .zip(regions(after))
                .is_some_and(|(had, has)| {
                    had.iter()
                        .any(|region| !has.contains(region) && !is_approved(region))
                });
            if !rebuilding.is_empty() {
                let cause = format!(
                    "a change of {} wipes its disk, though the plan calls it an update",
                    list(rebuilding)
                );
                Some(unapproved("rebuilds").note(cause).help("for an approved replacement, plan with `-replace`; else look for an override of `ignore_changes`"))
            } else {
                loses_region.then(|| unapproved("deletes a region of"))
            }
        }
        ["create"]
            if !is_replacing
                && (has_vanished || known.is_some_and(|known| known.imported.is_some())) =>
        {
            let cause = "the provider no longer finds it: it was deleted outside Terraform, or the credentials open another project";
            let is_guarded = rule.ordered || known.is_some_and(|known| known.protected);
            let problem = match () {
                () if rule.ordered => unapproved("orders again"),
                () if is_guarded => unapproved("creates anew"),
                () => warning(
                    Code::PlanUnapproved,
                    format!("{address} has vanished, and is created anew"),
                ),
            };
            Some(problem.note(cause))
        }
        ["create"] if rule.ordered => Some(warning(
            Code::PlanUnapproved,
            format!("the plan places an order for {address}"),
        )),
        _ => None,
    }
}

fn actions(change: &ResourceChange) -> Vec<&str> {
    change.change["actions"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(Value::as_str)
        .collect()
}

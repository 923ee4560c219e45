//! Holds a real plan against the lock, for what only a plan can show: the effects of drift.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use crate::diagnostic::{Code, Diagnostic, Diagnostics, error, list, warning};
use crate::estate::is_blank;
use crate::lock::{self, Fate, Lock, Resource, StackRecord};
use crate::names::Address;
use crate::providers::{self, Rule};
use crate::state::{EnginePlan, Mode, ResourceChange};

/// The stack that the plan's marker names.
pub fn marked_stack<'a>(lock: &'a Lock, plan: &EnginePlan) -> Option<&'a String> {
    let marker = plan.planned_values["outputs"][lock::MARKER]["value"].as_str()?;
    let (_project, name) = StackRecord::named_by_marker(marker)?;
    lock.stacks.get_key_value(name).map(|(name, _)| name)
}

pub fn review(record: &StackRecord, plan: &EnginePlan, diagnostics: &mut Diagnostics) {
    if plan.errored {
        let message = "the plan failed, so it does not show all that would happen";
        diagnostics.push(error(Code::PlanUnapproved, message));
    }
    diagnostics.extend(plan.resource_changes.iter().filter_map(unknown_action));
    let deleted = plan
        .resource_drift
        .iter()
        .filter(|drift| drift.actions() == ["delete"]);
    let vanished: HashSet<&Address> = deleted.map(|drift| &drift.address).collect();
    let mut drifts = HashMap::new();
    for drift in &plan.resource_drift {
        drifts.entry(&drift.address).or_insert(drift);
    }
    let marker = &plan.prior_state["values"]["outputs"][lock::MARKER]["value"];
    let history = record.history_digest();
    let has_seen_history = marker
        .as_str()
        .zip(history)
        .is_some_and(|(marker, history)| marker.ends_with(&history));
    let managed = plan
        .resource_changes
        .iter()
        .filter(|it| it.mode == Mode::Managed);
    for change in managed.filter(|it| !is_guards_own(record, it)) {
        let planned = Planned {
            change,
            rule: providers::rule(&change.resource_type),
            known: record_of(record, &change.address),
            has_vanished: change.addresses().any(|address| vanished.contains(address)),
            drift: drifts.get(&change.address).copied(),
            has_seen_history,
        };
        diagnostics.extend(match change.actions()[..] {
            ["delete"] => planned.destruction(),
            ["forget"] => planned.forgetting(record),
            [_, _] => planned.replacement(),
            ["update"] => planned.update(),
            ["create"] => planned.creation(),
            _ => None,
        });
    }
}

/// The guard holds nothing. A key that goes unreleased has already failed the plan.
fn is_guards_own(record: &StackRecord, change: &ResourceChange) -> bool {
    let resource = change.address.without_keys();
    resource == lock::RELEASED
        || (resource == lock::GUARD && !(record.guard && change.actions() == ["delete"]))
}

/// What cannot be judged does not pass.
fn unknown_action(change: &ResourceChange) -> Option<Diagnostic> {
    if change.has_known_actions() {
        return None;
    }
    let (address, actions) = (&change.address, &change.change["actions"]);
    let message = format!(
        "the plan has the actions {actions} for {address}, which this scaffold does not know"
    );
    Some(error(Code::PlanUnapproved, message).help("upgrade scaffold, or read the plan yourself"))
}

/// What is inside a user's module is covered by the record of its call.
fn record_of<'a>(record: &'a StackRecord, address: &Address) -> Option<&'a Resource> {
    address.with_enclosing().find_map(|owner| {
        let live = record.resources.get(&owner);
        live.or_else(|| record.removed.get(&owner.without_keys()))
    })
}

/// One change of a plan, with what the lock and the provider's table say of it. Each method judges
/// one action.
struct Planned<'a> {
    change: &'a ResourceChange,
    rule: &'static Rule,
    known: Option<&'a Resource>,
    /// The refresh did not find it in the cloud.
    has_vanished: bool,
    /// What the refresh found changed outside Terraform.
    drift: Option<&'a ResourceChange>,
    /// The state was applied with the stack's present history, approvals included.
    has_seen_history: bool,
}

impl Planned<'_> {
    fn destruction(&self) -> Option<Diagnostic> {
        if matches!(self.fate(), Some(Fate::Destroy | Fate::Lapse)) || self.is_in_approved_module()
        {
            None
        } else if self.change.deposed.is_none() {
            Some(self.unapproved("destroys"))
        } else if self.is_replacing() {
            None
        } else {
            Some(self.unapproved("destroys what an earlier replacement left of"))
        }
    }

    fn forgetting(&self, record: &StackRecord) -> Option<Diagnostic> {
        let is_approved = self.fate() == Some(Fate::Forget)
            || record
                .forgotten_modules
                .contains(&self.change.address.module());
        (!is_approved).then(|| self.unapproved("forgets"))
    }

    fn replacement(&self) -> Option<Diagnostic> {
        let forcing = self.change.forcing_arguments();
        if self.is_replacing() {
            if !self.has_other_cause() {
                return None;
            }
            let cause = format!(
                "it is forced by {}, which is not what its replacement was approved for",
                list(forcing)
            );
            let help = "undo what was changed outside Terraform, or approve this one too with `scaffold generate --replace TARGET`";
            return Some(self.unapproved("replaces").note(cause).help(help));
        }
        let cause = if forcing.is_empty() {
            "it is tainted, or `-replace` was given".to_owned()
        } else {
            format!("it is forced by {}", list(forcing))
        };
        let help =
            "if the object was changed outside Terraform, undo that, or match it in the inventory";
        Some(self.unapproved("replaces").note(cause).help(help))
    }

    /// An approval lifts the protection until the prune, and must not cover drift meanwhile.
    fn has_other_cause(&self) -> bool {
        let forcing = self.change.forcing_arguments();
        let has_drifted = self.drift.is_some_and(|drift| {
            forcing
                .iter()
                .any(|name| !says_the_same(drift.before(name), drift.after(name)))
        });
        let is_on_purpose = self.known.is_some_and(|known| known.on_purpose);
        if self.has_seen_history {
            has_drifted
        } else {
            has_drifted && !is_on_purpose
        }
    }

    /// scaffold cannot see inside a module, so an approval on its call covers all that is in it.
    fn is_in_approved_module(&self) -> bool {
        self.is_replacing() && self.change.address.is_in_called_module()
    }

    fn update(&self) -> Option<Diagnostic> {
        if self.is_in_approved_module() {
            return None;
        }
        let rebuilds = self.rule.rebuilds.iter();
        let rebuilding: Vec<&String> = rebuilds.filter(|name| self.change.changes(name)).collect();
        if rebuilding.is_empty() {
            return self
                .loses_region()
                .then(|| self.unapproved("deletes a region of"));
        }
        let cause = format!(
            "a change of {} wipes its disk, though the plan calls it an update",
            list(rebuilding)
        );
        let help = "for an approved replacement, plan with `-replace`; else look for an override of `ignore_changes`";
        Some(self.unapproved("rebuilds").note(cause).help(help))
    }

    fn loses_region(&self) -> bool {
        let Some(argument) = &self.rule.spans else {
            return false;
        };
        let (Value::Array(had), Value::Array(has)) =
            (self.change.before(argument), self.change.after(argument))
        else {
            return false;
        };
        let lost = had.iter().filter(|region| !has.contains(region));
        lost.filter_map(Value::as_str).any(|region| {
            self.known
                .is_none_or(|known| !known.leaving.contains(region))
        })
    }

    fn creation(&self) -> Option<Diagnostic> {
        let address = &self.change.address;
        let was_there = self.has_vanished || self.known.is_some_and(|it| it.imported.is_some());
        if !was_there || self.is_replacing() {
            let message = format!("the plan places an order for {address}");
            return self
                .rule
                .ordered
                .then(|| warning(Code::PlanUnapproved, message));
        }
        let problem = if self.rule.ordered {
            self.unapproved("orders again")
        } else if self.known.is_some_and(|known| known.protected) {
            self.unapproved("creates anew")
        } else {
            let message = format!("{address} has vanished, and is created anew");
            warning(Code::PlanUnapproved, message)
        };
        let note = "the provider no longer finds it: it was deleted outside Terraform, or the credentials open another project";
        Some(problem.note(note))
    }

    fn fate(&self) -> Option<Fate> {
        self.known?.fate
    }

    fn is_replacing(&self) -> bool {
        self.known.is_some_and(|known| known.replacing)
    }

    fn unapproved(&self, what: &str) -> Diagnostic {
        let address = &self.change.address;
        let message = format!("the plan {what} {address}, and nobody approved that");
        error(Code::PlanUnapproved, message)
    }
}

/// The first refresh turns what was left out from null into `[]` or `""`, inside blocks too. The
/// engines list that as drift, though nothing happened in the cloud.
fn says_the_same(before: &Value, after: &Value) -> bool {
    match (before, after) {
        (Value::Array(old), Value::Array(new)) => {
            old.len() == new.len()
                && old
                    .iter()
                    .zip(new)
                    .all(|(old, new)| says_the_same(old, new))
        }
        (Value::Object(old), Value::Object(new)) => {
            let mut names = old.keys().chain(new.keys());
            names.all(|name| says_the_same(&before[name], &after[name]))
        }
        _ => before == after || (is_blank(before) && is_blank(after)),
    }
}

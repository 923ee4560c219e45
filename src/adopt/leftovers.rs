//! What no entry takes, and what the user can do about it.

use std::collections::{BTreeMap, BTreeSet};

use super::Choices;
use crate::diagnostic::{Code, Diagnostics, WayOut, error, list, shell_word, warning};
use crate::estate::{Estate, Object, shape};
use crate::providers;

pub(super) fn of<'a>(estate: &'a Estate) -> impl Iterator<Item = &'a Object> {
    estate
        .objects
        .iter()
        .filter(|object| estate.is_free(object))
}

pub(super) fn report(estate: &Estate, choices: &Choices, diagnostics: &mut Diagnostics) {
    let absorbed: Vec<&Object> = estate
        .rows
        .iter()
        .flat_map(|row| row.absorbed.iter().copied())
        .collect();
    if !absorbed.is_empty()
        && !choices.import
        && (choices.forget_rest || of(estate).next().is_none())
    {
        let problem = warning(
            Code::AdoptLeft,
            "associations are forgotten, and their floating IPs name the ports instead",
        );
        diagnostics.push(problem.note(list(absorbed.iter().map(|object| &object.address))));
    }
    let mut groups: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for object in of(estate) {
        groups
            .entry(reason(object))
            .or_default()
            .insert(object.address.without_keys().to_string());
    }
    let is_refused = !choices.import && !choices.forget_rest;
    let problem = match () {
        () if is_refused => error(
            Code::AdoptLeft,
            "the first plan would destroy what cannot be adopted",
        ),
        () if choices.import => warning(
            Code::AdoptLeft,
            "some resources cannot be adopted, and stay in the old state",
        ),
        () => warning(
            Code::AdoptLeft,
            "some resources cannot be adopted, and are forgotten",
        ),
    };
    let is_any = !groups.is_empty();
    let mut problem = groups
        .into_iter()
        .fold(problem, |problem, (reason, addresses)| {
            problem.note(format!(
                "{reason}:\n  {}",
                Vec::from_iter(addresses).join("\n  ")
            ))
        });
    if is_refused {
        let keep = format!(
            "to go on managing one, copy its block and its provider's into a .tf file in {}",
            estate.stack.folder
        );
        problem = problem.help(keep).way_out(WayOut::ForgetRest);
    }
    if is_any {
        diagnostics.push(problem);
    }
    // No engine reads a type that its provider lacks, or brings back a provider that a module configured.
    let is_stuck = |object: &&Object| {
        providers::successor(&object.resource_type).is_some()
            || object.configuration.starts_with("module.")
    };
    let stuck: Vec<String> = of(estate)
        .chain(absorbed)
        .filter(is_stuck)
        .map(|object| shell_word(&object.address))
        .collect();
    if !stuck.is_empty() && !choices.import {
        let problem = warning(
            Code::AdoptLeft,
            "the stack cannot be planned while its state holds these",
        );
        diagnostics.push(problem.help(format!(
            "take them out, which leaves them in the cloud:\n    tofu state rm {}",
            stuck.join(" ")
        )));
    }
}

fn reason(object: &Object) -> String {
    match providers::successor(&object.resource_type) {
        Some(successor) => {
            format!("of a type that the provider has removed, in favour of {successor}")
        }
        None if object.place.is_none() => {
            format!("of the {} provider", object.provider.provider())
        }
        None if !shape::is_known(&object.resource_type) => {
            "of types whose arguments scaffold cannot tell from a state".to_owned()
        }
        None if !object.hidden.is_empty() && !object.can_be_raw() => {
            "with a secret in an argument that they need".to_owned()
        }
        None => "that no entry can say, or that the provider cannot import".to_owned(),
    }
}

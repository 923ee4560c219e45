//! What no entry takes, and what the user can do about it.

use std::collections::{BTreeMap, BTreeSet};

use super::choices::Choices;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, WayOut, error, shell_word, warning};
use crate::estate::{Estate, Object};
use crate::providers;

/// The objects that belong to no row.
pub(super) fn left<'a>(estate: &Estate<'a>) -> Vec<&'a Object> {
    let objects = estate.objects.iter();
    objects.filter(|object| estate.is_free(object)).collect()
}

pub(super) fn report(estate: &Estate, choices: &Choices, diagnostics: &mut Diagnostics) {
    let left = left(estate);
    if !left.is_empty() {
        let problem = what_becomes_of_them(choices, &estate.stack.folder);
        diagnostics.push(with_reasons(problem, &left));
    }
    if !choices.import {
        report_unplannable(&left, diagnostics);
    }
}

fn what_becomes_of_them(choices: &Choices, folder: &str) -> Diagnostic {
    if choices.import {
        let message = "some resources cannot be adopted, and stay in the old state";
        warning(Code::AdoptLeft, message)
    } else if choices.forget_rest {
        let message = "some resources cannot be adopted, and are forgotten";
        warning(Code::AdoptLeft, message)
    } else {
        let message = "the first plan would destroy what cannot be adopted";
        let help = format!(
            "to go on managing one, copy its block and its provider's into a .tf file in {folder}"
        );
        error(Code::AdoptLeft, message)
            .help(help)
            .way_out(WayOut::ForgetRest)
    }
}

/// Adds one note for each reason, with the addresses that it holds for.
fn with_reasons(mut problem: Diagnostic, left: &[&Object]) -> Diagnostic {
    let mut groups: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for object in left {
        let address = object.address.without_keys().to_string();
        groups.entry(reason(object)).or_default().insert(address);
    }
    for (reason, addresses) in groups {
        let addresses = Vec::from_iter(addresses).join("\n  ");
        problem = problem.note(format!("{reason}:\n  {addresses}"));
    }
    problem
}

fn reason(object: &Object) -> String {
    let provider = object.provider().provider();
    if let Some(successor) = providers::successor(&object.resource_type) {
        format!("of a type that the provider has removed, in favour of {successor}")
    } else if object.arguments().is_none() {
        format!("of the {provider} provider, of types that `provider_schemas` lacks")
    } else if object.place.is_none() {
        format!(
            "of the {provider} provider, which has an alias or is not among the stack's `providers`"
        )
    } else if !object.hidden.is_empty() && !object.can_be_raw() {
        "with a secret in an argument that they need".to_owned()
    } else {
        "that no entry can say, or that the provider cannot import".to_owned()
    }
}

fn report_unplannable(forgotten: &[&Object], diagnostics: &mut Diagnostics) {
    let addresses: Vec<String> = forgotten
        .iter()
        .filter(|object| is_unplannable(object))
        .map(|object| shell_word(object.address.as_str()))
        .collect();
    if !addresses.is_empty() {
        let message = "the stack cannot be planned while its state holds these";
        diagnostics.push(warning(Code::AdoptLeft, message).help(format!(
            "take them out, which leaves them in the cloud:\n    tofu state rm {}",
            addresses.join(" ")
        )));
    }
}

/// No engine reads a type that its provider lacks, or brings back a provider that a module
/// configured, or that had `for_each`.
fn is_unplannable(object: &Object) -> bool {
    providers::successor(&object.resource_type).is_some() || !object.configuration.is_plain()
}

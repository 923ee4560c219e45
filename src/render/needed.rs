//! Checks on reading the state of a needed stack: that it can be found, and what else it shows.

use std::collections::BTreeSet;

use super::draft::{Draft, Part};
use crate::diagnostic::{Code, Diagnostics, error, list, warning};
use crate::model::Need;
use crate::names::EntryName;
use crate::providers;

pub(super) fn check(draft: &Draft, diagnostics: &mut Diagnostics) {
    for (index, need) in draft.stack.needs.iter().enumerate() {
        if draft.remotes.values().any(|remote| remote.need == index) {
            check_backend(need, &draft.needed[index], diagnostics);
            check_secrets(draft, index, diagnostics);
        }
    }
}

/// What is given to `init` in one folder is unknown in another.
fn check_backend(need: &Need, lender: &Draft, diagnostics: &mut Diagnostics) {
    let Some(backend) = &lender.stack.backend else {
        return;
    };
    let missing = backend.missing_for_readers();
    if !missing.is_empty() {
        let message = format!(
            "the state of stack `{}` cannot be read, since its backend lacks {}",
            need.key,
            list(missing)
        );
        let problem = error(Code::UnreadableState, message)
            .at(need.span)
            .label(backend.span, "its backend")
            .help("write that into the backend: `init -backend-config` reaches only its own stack");
        diagnostics.push(problem);
    }
}

/// An entry whose secret the stack reads on purpose is no surprise.
fn check_secrets(draft: &Draft, index: usize, diagnostics: &mut Diagnostics) {
    let (need, lender) = (&draft.stack.needs[index], &draft.needed[index]);
    let holders = lender
        .managed()
        .filter(|part| leaves_secret_in_state(lender, part));
    let mut exposed: BTreeSet<EntryName> =
        holders.map(|part| lender.item_of(part).entry()).collect();
    for remote in draft.remotes.values() {
        if remote.need == index && remote.offer.secret {
            exposed.remove(&lender.item_of(&lender.parts[remote.part]).entry());
        }
    }
    if exposed.is_empty() {
        return;
    }
    let message = format!(
        "whoever plans stack `{}` can read the secrets in the state of `{}`",
        draft.stack.key, need.key
    );
    let problem = warning(Code::SecretsExposed, message)
        .at(need.span)
        .note(format!(
            "the whole state is fetched, with those of {}",
            list(exposed)
        ))
        .help(
            "if other people or runners plan the two, keep these entries in a stack of their own",
        );
    diagnostics.push(problem);
}

fn leaves_secret_in_state(draft: &Draft, part: &Part) -> bool {
    part.made_secret().is_some()
        || part
            .block
            .arguments()
            .any(|(name, _)| part.is_secret(&draft.stack.shapes, name))
        || providers::conventions(part.resource_type().provider()).ids_are_secrets
}

//! What a new record takes over from the old one, because the inventory no longer says it.

use std::collections::HashMap;

use super::matched::Matching;
use crate::diagnostic::Flag;
use crate::lock::{Provider, Resource, StackRecord};
use crate::names::{PlaceId, ProviderAddress};
use crate::regen::declared::DeclaredResource;

/// Carries each chain of moves over, and lengthens it for a resource that has a new address.
pub(super) fn former_addresses(matching: &mut Matching) {
    for (address, source) in &matching.sources {
        let mut formerly = matching.old.resources[source].formerly.clone();
        if address != source {
            // Undoing a move drops that address from the chain, which leaves only the reverse move.
            formerly.retain(|former| former != address);
            if matching.approval(&[Flag::Unapplied], address).is_none() {
                formerly.push(source.clone());
                matching.moved.push(address.clone());
            }
        }
        if let Some(resource) = matching.new.resources.get_mut(address) {
            resource.formerly = formerly;
        }
    }
}

/// An import that the branch has made and taken out again still shapes the resource's lifecycle.
pub(super) fn imports_of_branch(matching: &mut Matching) {
    for known in matching.branch.iter().flat_map(|branch| branch.live()) {
        if let Some(new) = matching.new.resources.get_mut(known.address) {
            keep_import(new, &known, &matching.declared.resources[known.address]);
        }
    }
}

/// An import goes on protecting after `import` is taken out, unless `protect` says otherwise.
fn keep_import(new: &mut Resource, old: &Resource, declared: &DeclaredResource) {
    if new.imported.is_none() && old.imported.is_some() {
        new.imported.clone_from(&old.imported);
        new.protected |= declared.protect.is_none();
    }
}

pub(super) fn the_rest(matching: &mut Matching) {
    for (address, new) in &mut matching.new.resources {
        let old = match matching.sources.get(address) {
            Some(source) => &matching.old.resources[source],
            None => match matching.old.removed.get(address) {
                Some(returning) => {
                    new.formerly.clone_from(&returning.formerly);
                    returning
                }
                None => continue,
            },
        };
        keep_import(new, old, &matching.declared.resources[address]);
        new.born = old.born;
        new.released = old.protected && matching.old.guard;
        new.keep_pending(old);
    }
    matching.new.edition = matching.old.edition;
    matching.new.migrations = matching.old.migrations;
    keep_projects(&matching.old, &mut matching.new);
}

/// A project that is no longer declared is remembered, so that declaring another is noticed.
fn keep_projects(old: &StackRecord, new: &mut StackRecord) {
    for (address, earlier) in earlier_providers(old, new) {
        if let Some(project) = earlier.identity.get("project")
            && let Some(provider) = new.providers.get_mut(&address)
            && !provider.identity.contains_key("project")
        {
            provider
                .identity
                .insert("project".to_owned(), project.clone());
        }
    }
}

/// For each new provider configuration that had one before, that old one.
pub(in crate::regen) fn earlier_providers<'a>(
    old: &'a StackRecord,
    new: &StackRecord,
) -> Vec<(ProviderAddress, &'a Provider)> {
    let mut by_place: HashMap<(&str, &PlaceId), &Provider> = HashMap::new();
    for (address, provider) in &old.providers {
        let known = by_place
            .entry((address.provider(), &provider.place))
            .or_insert(provider);
        if known.retired {
            *known = provider;
        }
    }
    let mut pairs = Vec::new();
    for (address, provider) in &new.providers {
        let at_same_place = by_place
            .get(&(address.provider(), &provider.place))
            .copied();
        // A retired alias whose name comes back must point where it did, whichever account has it now.
        if let Some(earlier) = at_same_place.or(old.providers.get(address)) {
            pairs.push((address.clone(), earlier));
        }
    }
    pairs
}

//! Provider configurations that outlive their account or site. An engine needs the provider of
//! whatever it destroys or forgets, with that provider's variables.

use std::collections::BTreeSet;

use crate::diagnostic::Flag;
use crate::hcl;
use crate::lock::{Provider, StackRecord};
use crate::names::ProviderAddress;
use crate::regen::diff::Removals;
use crate::regen::matching::Matching;

/// The old configurations that the new code lacks, and that a state may still need.
pub(super) fn to_retire(matching: &Matching, removals: &Removals) -> Vec<ProviderAddress> {
    let removed = removals.removed.iter();
    let work: BTreeSet<(&str, &str)> = removed
        .map(|(address, it)| (it.place.account(), address.provider()))
        .collect();
    let mut retired = Vec::new();
    for (address, provider) in &matching.old.providers {
        if !matching.new.providers.contains_key(address)
            && (provider.retired
                || has_work(address, provider, &work)
                || has_left(matching, provider))
        {
            retired.push(address.clone());
        }
    }
    retired
}

/// `work` has the account and the provider's name of each removed resource.
fn has_work(address: &ProviderAddress, provider: &Provider, work: &BTreeSet<(&str, &str)>) -> bool {
    // A user's module may have used any provider.
    let names = [address.provider(), "module"];
    if provider.place.is_nowhere() {
        return work.iter().any(|(_, name)| names.contains(name));
    }
    let account = provider.place.account();
    names.iter().any(|name| work.contains(&(account, name)))
}

/// Whether its place is gone or renamed. Users' own files may still have resources there.
fn has_left(matching: &Matching, provider: &Provider) -> bool {
    let (place, approvals) = (&provider.place, &matching.approvals);
    let is_renamed = approvals.former_accounts.contains_key(place.account());
    !place.is_nowhere()
        && (is_renamed || !matching.new.places.contains_key(place))
        && approvals.for_place(&[Flag::Unapplied], place).is_none()
}

/// Copies a configuration from one record to another, as history.
pub(super) fn retire(address: &ProviderAddress, from: &StackRecord, to: &mut StackRecord) {
    let provider = Provider {
        retired: true,
        ..from.providers[address].clone()
    };
    for name in hcl::variables(&provider.code) {
        if let Some(code) = from.variables.get(name) {
            to.variables
                .entry(name.to_owned())
                .or_insert_with(|| code.clone());
        }
    }
    to.providers.insert(address.clone(), provider);
}

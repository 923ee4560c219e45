//! Follows renamed accounts, so that an old place and its new one have the same name.

use std::collections::{HashMap, HashSet};

use super::matched::Matching;
use crate::diagnostic::{Code, Flag, error};
use crate::hcl;
use crate::lock::StackRecord;
use crate::names::PlaceId;

pub(super) fn follow(matching: &mut Matching) {
    let renamed_away = renamed_away(&matching.old);
    let mut claimed = HashSet::new();
    for (account, declared) in &matching.declared.accounts {
        let said = declared.renamed_from.as_deref();
        let holders = renamed_away
            .get(account.as_str())
            .map_or(&[][..], Vec::as_slice);
        let former = former_key(matching, account, said, holders);
        let is_claimed = former.as_ref().is_some_and(|key| claimed.contains(key));
        if is_claimed || is_still_in_use(matching, account, said, former.as_deref(), holders) {
            let message =
                format!("the key of account `{account}`, or its former key, is still in use");
            let problem = error(Code::AddressReused, message)
                .at(declared.span)
                .help("rename, apply and run `scaffold prune` before a key is used again");
            matching.mistakes.push(problem);
        } else if let Some(former) = former {
            claimed.insert(former.clone());
            matching
                .approvals
                .former_accounts
                .insert(account.clone(), former);
        }
    }
    if !claimed.is_empty() {
        rename_places(matching);
    }
    for (id, place) in &mut matching.new.places {
        if let Some(old) = matching.old.places.get(id) {
            place.formerly.clone_from(&old.formerly);
        }
    }
}

/// For each former key, the accounts that once had it.
fn renamed_away(record: &StackRecord) -> HashMap<&str, Vec<&str>> {
    let mut holders: HashMap<&str, Vec<&str>> = HashMap::new();
    for (id, place) in &record.places {
        for key in &place.formerly {
            holders.entry(key).or_default().push(id.as_str());
        }
    }
    holders
}

/// The key that the inventory says an account had, or else that of a rename which is undone.
/// `holders` are the old accounts that once had its key.
fn former_key(
    matching: &Matching,
    account: &str,
    said: Option<&str>,
    holders: &[&str],
) -> Option<String> {
    let on_branch = matching
        .branch
        .and_then(|branch| branch.places.get(account));
    let on_branch = on_branch.into_iter().flat_map(|place| &place.formerly);
    let mut candidates = said
        .into_iter()
        .chain(holders.iter().copied())
        .chain(on_branch.map(String::as_str));
    let is_gone = |key: &&str| {
        matching.old.places.contains_key(*key) && !matching.new.places.contains_key(*key)
    };
    candidates.find(is_gone).map(str::to_owned)
}

/// Whether two accounts would claim one key, so that their modules could be mixed up.
fn is_still_in_use(
    matching: &Matching,
    account: &str,
    said: Option<&str>,
    former: Option<&str>,
    holders: &[&str],
) -> bool {
    let Matching { old, new, .. } = matching;
    if old.places.contains_key(account) {
        return former.is_some();
    }
    said.is_some_and(|key| old.places.contains_key(key) && new.places.contains_key(key))
        || holders.iter().any(|&holder| Some(holder) != former)
}

/// Gives the old record's places the keys that their accounts have now.
fn rename_places(matching: &mut Matching) {
    let Matching {
        old,
        new,
        approvals,
        ..
    } = matching;
    let renames = approvals.former_accounts.iter();
    let keys: HashMap<&str, &str> = renames.map(|(key, former)| (&**former, &**key)).collect();
    let rename = |place: &mut PlaceId| {
        if let Some(account) = keys.get(place.account()) {
            *place = place.with_account(account);
        }
    };
    for provider in old.providers.values_mut() {
        let Some((&former, &account)) = keys.get_key_value(provider.place.account()) else {
            continue;
        };
        rename(&mut provider.place);
        // The old aliases read the new variables, so that nobody has to export both.
        let [old_variables, new_variables] =
            [&old.places[former], &new.places[account]].map(|it| format!("var.{}_", it.module));
        let code = provider.code.replace(&old_variables, &new_variables);
        if hcl::variables(&code)
            .iter()
            .all(|name| new.variables.contains_key(*name))
        {
            provider.code = code;
        }
    }
    for (mut id, mut place) in std::mem::take(&mut old.places) {
        if let Some(&account) = keys.get(id.as_str()) {
            place.formerly.retain(|key| key != account);
            if approvals
                .for_place(&[Flag::Unapplied], &account.into())
                .is_none()
            {
                place.formerly.push(id.to_string());
            }
        }
        rename(&mut id);
        old.places.insert(id, place);
    }
    for resource in old.resources.values_mut().chain(old.removed.values_mut()) {
        rename(&mut resource.place);
    }
}

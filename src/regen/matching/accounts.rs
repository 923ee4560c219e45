//! Follows renamed accounts, so that an old place and its new one have the same name.

use super::matched::Matching;
use crate::diagnostic::{Code, Flag, error};
use crate::hcl;
use crate::names::PlaceId;

pub(super) fn follow(matching: &mut Matching) {
    for (account, declared) in &matching.declared.accounts {
        let said = declared.renamed_from.as_deref();
        let former = former_key(matching, account, said);
        if is_still_in_use(matching, account, said, former.as_deref()) {
            let message =
                format!("the key of account `{account}`, or its former key, is still in use");
            let problem = error(Code::AddressReused, message)
                .at(declared.span)
                .help("rename, apply and run `scaffold prune` before a key is used again");
            matching.mistakes.push(problem);
        } else if let Some(former) = former {
            matching
                .approvals
                .former_accounts
                .insert(account.clone(), former);
        }
    }
    for (account, former) in matching.approvals.former_accounts.clone() {
        rename_places(matching, &former, &account);
    }
    for (id, place) in &mut matching.new.places {
        if let Some(old) = matching.old.places.get(id) {
            place.formerly.clone_from(&old.formerly);
        }
    }
}

/// The key that the inventory says an account had, or else that of a rename which is undone.
fn former_key(matching: &Matching, account: &str, said: Option<&str>) -> Option<String> {
    let undone = renamed_away(matching, account);
    let on_branch = matching
        .branch
        .and_then(|branch| branch.places.get(account));
    let on_branch = on_branch.into_iter().flat_map(|place| &place.formerly);
    let mut candidates = said
        .into_iter()
        .chain(undone)
        .chain(on_branch.map(String::as_str));
    let is_gone = |key: &&str| {
        matching.old.places.contains_key(*key) && !matching.new.places.contains_key(*key)
    };
    candidates.find(is_gone).map(str::to_owned)
}

/// The old accounts that once had this key.
fn renamed_away<'a>(matching: &'a Matching, key: &'a str) -> impl Iterator<Item = &'a str> {
    let places = matching.old.places.iter();
    places
        .filter(move |(_, place)| place.formerly.iter().any(|former| former == key))
        .map(|(id, _)| id.as_str())
}

/// Whether two accounts would claim one key, so that their modules could be mixed up.
fn is_still_in_use(
    matching: &Matching,
    account: &str,
    said: Option<&str>,
    former: Option<&str>,
) -> bool {
    let Matching { old, new, .. } = matching;
    if old.places.contains_key(account) {
        return former.is_some();
    }
    let mut claimed = matching.approvals.former_accounts.values();
    claimed.any(|key| Some(key.as_str()) == former)
        || said.is_some_and(|key| old.places.contains_key(key) && new.places.contains_key(key))
        || renamed_away(matching, account).any(|holder| Some(holder) != former)
}

/// Gives the old record's places the key that their account has now.
fn rename_places(matching: &mut Matching, former: &str, account: &str) {
    let Matching {
        old,
        new,
        approvals,
        ..
    } = matching;
    let old_variables = format!("var.{}_", old.places[former].module);
    let new_variables = format!("var.{}_", new.places[account].module);
    let winto_applied = approvals
        .for_place(&[Flag::Unapplied], &account.into())
        .is_none();
    for (mut id, mut place) in std::mem::take(&mut old.places) {
        if id == former {
            place.formerly.retain(|key| key != account);
            place
                .formerly
                .extend(winto_applied.then(|| former.to_owned()));
        }
        rename(&mut id, former, account);
        old.places.insert(id, place);
    }
    for resource in old.resources.values_mut().chain(old.removed.values_mut()) {
        rename(&mut resource.place, former, account);
    }
    for provider in old.providers.values_mut() {
        if provider.place.account() != former {
            continue;
        }
        rename(&mut provider.place, former, account);
        // The old aliases read the new variables, so that nobody has to export both.
        let code = provider.code.replace(&old_variables, &new_variables);
        if hcl::variables(&code)
            .iter()
            .all(|name| new.variables.contains_key(*name))
        {
            provider.code = code;
        }
    }
}

fn rename(place: &mut PlaceId, former: &str, account: &str) {
    if place.account() == former {
        *place = place.with_account(account);
    }
}

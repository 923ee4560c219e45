//! What must be exported before a stack can be planned.

use std::collections::BTreeSet;

use super::draft::Draft;
use crate::backend::Settings;
use crate::catalog::{self, Auth, CLOUDS};
use crate::hcl;
use crate::lock::StackRecord;

/// An account's key, and a provider that the engine will sign in to it with.
type Session<'a> = (&'a str, &'a str);

/// The environment variables that planning the stack needs.
pub fn environment(draft: Option<&Draft>, record: &StackRecord) -> Vec<String> {
    let variables = needed_variables(draft, record).into_iter();
    let mut names: Vec<String> = variables.map(|name| format!("TF_VAR_{name}")).collect();
    for name in draft.map_or(Vec::new(), |draft| read_by_providers(draft, record)) {
        if !names.contains(name) {
            names.push(name.clone());
        }
    }
    if let Some(backend) = Settings::recorded(&record.backend).backend_type() {
        names.extend(backend.environment.iter().cloned());
    }
    names
}

/// The providers' own variables, for the accounts with `auth: env`.
fn read_by_providers(draft: &Draft, record: &StackRecord) -> Vec<&'static String> {
    let sessions = sessions(Some(draft), record);
    let mut names = Vec::new();
    for account in draft.stack.accounts() {
        for provider in &account.cloud.providers {
            if account.auth == Auth::Env
                && sessions.contains(&(&*account.key, provider.as_str()))
                && let Some(known) = catalog::provider(provider)
            {
                names.extend(&known.environment);
            }
        }
    }
    names
}

/// The credentials of providers that have work to do, and the stack's own variables with no default.
pub(super) fn needed_variables(draft: Option<&Draft>, record: &StackRecord) -> BTreeSet<String> {
    let mut unseen = sessions(draft, record);
    let for_history = sessions_for_history(record);
    let mut needed = BTreeSet::new();
    for (address, provider) in &record.providers {
        let session = (provider.place.account(), address.provider());
        let has_work = if provider.retired {
            for_history.contains(&session)
        } else {
            // The live aliases of an account all read the same variables, so one will do.
            unseen.remove(&session)
        };
        if (has_work || provider.place.is_nowhere())
            && let Some(block) = hcl::parse_block(&provider.code)
        {
            block.each_code(&mut |code| {
                needed.extend(hcl::variables(code).into_iter().map(str::to_owned))
            });
        }
    }
    for (name, block) in draft.iter().flat_map(|draft| &draft.variables) {
        let is_credential = block.get("nullable").is_some();
        match block.get("default") {
            _ if is_credential => continue,
            Some(_) => needed.remove(name),
            None => needed.insert(name.clone()),
        };
    }
    needed
}

fn sessions<'a>(draft: Option<&'a Draft>, record: &'a StackRecord) -> BTreeSet<Session<'a>> {
    let mut sessions = sessions_for_history(record);
    let Some(Draft { stack, modules, .. }) = draft else {
        return sessions;
    };
    let only_checks = stack.items.is_empty() && stack.has_preflight();
    for (place, module) in stack.places.iter().zip(modules) {
        let account = &*place.account.key;
        sessions.extend(module.providers.iter().map(|name| (account, name.as_str())));
        if only_checks {
            sessions.insert((account, place.account.cloud.site_provider()));
        }
    }
    sessions
}

/// Those that the removals need which are not pruned yet.
fn sessions_for_history(record: &StackRecord) -> BTreeSet<Session<'_>> {
    let mut sessions = BTreeSet::new();
    for (address, resource) in &record.removed {
        let account = resource.place.account();
        if address.is_module_call() {
            // A user's module may have used any of them.
            let all = CLOUDS.iter().flat_map(|cloud| &cloud.providers);
            sessions.extend(all.map(|name| (account, name.as_str())));
        } else {
            sessions.insert((account, address.provider()));
        }
    }
    sessions
}

//! What must be exported before a stack can be planned.

use std::collections::BTreeSet;

use super::Draft;
use crate::hcl;
use crate::lock::StackRecord;
use crate::model::Auth;

/// The environment variables that planning the stack needs.
pub fn environment(draft: Option<&Draft>, record: &StackRecord) -> Vec<String> {
    let mut names: Vec<String> = needed_variables(draft, record)
        .iter()
        .map(|name| format!("TF_VAR_{name}"))
        .collect();
    let working = working_providers(draft, record);
    for account in draft
        .iter()
        .flat_map(|draft| draft.stack.accounts())
        .filter(|account| account.auth == Auth::Env)
    {
        for provider in account
            .cloud
            .providers()
            .iter()
            .filter(|&&provider| working.contains(&(&*account.key, provider)))
        {
            let read: &[&str] = match *provider {
                "openstack" => &["OS_USERNAME", "OS_PASSWORD", "OS_USER_DOMAIN_NAME"],
                "ovh" => &[
                    "OVH_APPLICATION_KEY",
                    "OVH_APPLICATION_SECRET",
                    "OVH_CONSUMER_KEY",
                ],
                _ => &["IC_API_KEY"],
            };
            let new: Vec<String> = read
                .iter()
                .map(|&name| name.to_owned())
                .filter(|name| !names.contains(name))
                .collect();
            names.extend(new);
        }
    }
    if record.backend.starts_with("backend \"s3\"") {
        names.extend(["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"].map(str::to_owned));
    }
    names
}

/// The credentials of providers that have work to do, and the stack's own variables with no default.
pub(super) fn needed_variables(draft: Option<&Draft>, record: &StackRecord) -> BTreeSet<String> {
    let mut working = working_providers(draft, record);
    let mut needed = BTreeSet::new();
    for (address, provider) in &record.providers {
        // The live aliases of an account all read the same variables.
        let key = (provider.place.account(), address.provider());
        let is_working = if provider.retired {
            working_history(record).any(|other| other == key)
        } else {
            working.remove(&key)
        };
        if let Some(block) = (is_working || provider.place.is_empty())
            .then(|| hcl::parse_block(&provider.code))
            .flatten()
        {
            block.each_code(&mut |code| {
                needed.extend(hcl::variables(code).into_iter().map(str::to_owned))
            });
        }
    }
    for (name, block) in draft
        .iter()
        .flat_map(|draft| &draft.variables)
        .filter(|(_, block)| block.get("nullable").is_none())
    {
        match block.get("default") {
            Some(_) => needed.remove(name),
            None => needed.insert(name.clone()),
        };
    }
    needed
}

/// Each account and provider that the engine will sign in with.
fn working_providers<'a>(
    draft: Option<&'a Draft>,
    record: &'a StackRecord,
) -> BTreeSet<(&'a str, &'a str)> {
    let mut working: BTreeSet<_> = working_history(record).collect();
    if let Some(Draft { stack, modules, .. }) = draft {
        for (place, module) in stack.places.iter().zip(modules) {
            let checked = (stack.items.is_empty() && stack.has_preflight())
                .then(|| place.account.cloud.site_provider());
            working.extend(
                module
                    .providers
                    .iter()
                    .map(String::as_str)
                    .chain(checked)
                    .map(|provider| (&*place.account.key, provider)),
            );
        }
    }
    working
}

fn working_history(record: &StackRecord) -> impl Iterator<Item = (&str, &str)> {
    record.removed.iter().flat_map(|(address, resource)| {
        // A user's module may have used any of them.
        let providers = match address.resource_type().is_module_call() {
            true => vec!["openstack", "ovh", "ibm"],
            false => vec![address.provider()],
        };
        providers
            .into_iter()
            .map(|provider| (resource.place.account(), provider))
    })
}

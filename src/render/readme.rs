//! What a stack's README says: its sites, what to export, and the API routes that it needs.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;
use tera::Context;

use super::{Draft, Role, routes};
use crate::hcl;
use crate::lock::{self, StackRecord, provider_name};
use crate::model::Auth;
use crate::rules;

pub(super) fn context(
    project: &str,
    name: &str,
    draft: Option<&Draft>,
    record: &StackRecord,
    has_history: bool,
) -> Context {
    let (mut sites, mut accounts, mut clouds) = (Vec::new(), Vec::new(), BTreeSet::new());
    for (draft, (place, module)) in draft
        .iter()
        .flat_map(|draft| draft.stack.places.iter().zip(&draft.modules).map(move |pair| (draft, pair)))
    {
        let managed =
            module.parts.iter().map(|&index| &draft.parts[index]).filter(|part| part.role == Role::Managed);
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        managed
            .clone()
            .filter(|part| part.name.is_empty())
            .for_each(|part| *counts.entry(&draft.item_of(part).kind.name).or_default() += 1);
        let contents: String = counts.iter().map(|(kind, count)| format!("<br>{kind}: {count}")).collect();
        let (account, region) = (&place.account, place.region.as_deref());
        let city = region
            .and_then(|region| region.facts)
            .map(|facts| facts.city.as_str())
            .filter(|city| !city.is_empty());
        let location: Vec<&str> =
            city.into_iter().chain(region.and_then(|region| region.country.as_deref())).collect();
        let row = json!({
            "id": place.id,
            "module": place.module,
            "account_module": account.prefix(),
            "region": place.region_name(),
            "location": location.join(", "),
            "signs_in_at": region.map_or(account.api_endpoint(), |region| region.auth_url.as_deref()).unwrap_or_default(),
            "resources": managed.count(),
            "contents": contents,
        });
        accounts.extend(region.is_none().then(|| row.clone()));
        sites.extend((region.is_some() || !module.parts.is_empty()).then_some(row));
        if let Auth::CloudsYaml(cloud) = &account.auth {
            clouds.insert(cloud.as_str());
        }
    }
    let mut context = Context::new();
    context.insert("project", project);
    context.insert("stack", name);
    context.insert("sites", &sites);
    context.insert("accounts", &accounts);
    context.insert("clouds", &clouds);
    context.insert("environment", &environment(draft, record));
    context.insert("routes", &routes::by_account(draft, record));
    context.insert("has_history", &has_history);
    context
}

/// The environment variables that planning the stack needs.
pub fn environment(draft: Option<&Draft>, record: &StackRecord) -> Vec<String> {
    let mut names: Vec<String> =
        needed_variables(draft, record).iter().map(|name| format!("TF_VAR_{name}")).collect();
    let working = working_providers(draft, record);
    for account in
        draft.iter().flat_map(|draft| draft.stack.accounts()).filter(|account| account.auth == Auth::Env)
    {
        for provider in
            account.cloud.providers().iter().filter(|&&provider| working.contains(&(&*account.key, provider)))
        {
            let read: &[&str] = match *provider {
                "openstack" => &["OS_USERNAME", "OS_PASSWORD", "OS_USER_DOMAIN_NAME"],
                "ovh" => &["OVH_APPLICATION_KEY", "OVH_APPLICATION_SECRET", "OVH_CONSUMER_KEY"],
                _ => &["IC_API_KEY"],
            };
            let new: Vec<String> =
                read.iter().map(|&name| name.to_owned()).filter(|name| !names.contains(name)).collect();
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
        let key = (lock::account_of(&provider.place), provider_name(address));
        let is_working = if provider.retired {
            working_history(record).any(|other| other == key)
        } else {
            working.remove(&key)
        };
        if let Some(block) =
            (is_working || provider.place.is_empty()).then(|| hcl::Block::read(&provider.code)).flatten()
        {
            block.each_code(&mut |code| needed.extend(hcl::variables(code).into_iter().map(str::to_owned)));
        }
    }
    for (name, block) in
        draft.iter().flat_map(|draft| &draft.variables).filter(|(_, block)| block.get("nullable").is_none())
    {
        match block.get("default") {
            Some(_) => needed.remove(name),
            None => needed.insert(name.clone()),
        };
    }
    needed
}

/// Each account and provider that the engine will sign in with.
fn working_providers<'a>(draft: Option<&'a Draft>, record: &'a StackRecord) -> BTreeSet<(&'a str, &'a str)> {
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
        let providers = match lock::type_of(address) {
            "module" => vec!["openstack", "ovh", "ibm"],
            resource_type => vec![rules::provider_of(resource_type)],
        };
        providers.into_iter().map(|provider| (lock::account_of(&resource.place), provider))
    })
}

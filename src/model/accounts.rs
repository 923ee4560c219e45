//! Reads an account, and checks it against what the catalog says of its cloud.

use super::account::Account;
use super::{regions, sign_in};
use crate::catalog::{self, CLOUDS};
use crate::diagnostic::{Code, Diagnostics, error, warning};
use crate::yaml::Pair;

/// `None` when its cloud is not known.
pub(super) fn resolve(pair: &Pair, diagnostics: &mut Diagnostics) -> Option<Account> {
    let node = &pair.value;
    super::resolver::check_complete("accounts", pair, diagnostics);
    let cloud = catalog::cloud(node.text_of("cloud")?)?;
    let subsidiary = node.text_of("subsidiary");
    let mut account = Account {
        key: pair.key.clone(),
        span: pair.span,
        node: node.clone(),
        cloud,
        auth: sign_in::auth(node, cloud, diagnostics),
        endpoint: subsidiary.and_then(|code| cloud.endpoint_of(code)),
        preset: node.text_of("preset").and_then(|name| cloud.preset(name)),
        regions: Vec::new(),
    };
    check_foreign_keys(&account, diagnostics);
    check_aliases(&account, diagnostics);
    check_required_keys(&account, diagnostics);
    check_project(&account, diagnostics);
    sign_in::check(&account, diagnostics);
    account.regions = regions::resolve(&account, diagnostics);
    check_private_endpoints(&account, diagnostics);
    Some(account)
}

/// The schema takes the keys and the providers of every cloud.
fn check_foreign_keys(account: &Account, diagnostics: &mut Diagnostics) {
    let cloud = account.cloud;
    let keys = account.node.pairs().filter(|pair| {
        !cloud.takes(&pair.key) && CLOUDS.iter().any(|other| other.takes(&pair.key))
    });
    let providers = account.node.pairs_of("provider_args");
    for pair in keys.chain(providers.filter(|pair| !cloud.has_provider(&pair.key))) {
        let message = format!("`{}` does not apply to `cloud: {}`", pair.key, cloud.name);
        let problem = error(Code::UnknownKey, message).at(pair.span);
        diagnostics.push(problem.help("remove it"));
    }
}

fn check_aliases(account: &Account, diagnostics: &mut Diagnostics) {
    for provider in account.node.pairs_of("provider_args") {
        if let Some(alias) = provider.value.pair("alias") {
            let problem = error(Code::ReservedName, "scaffold names the aliases").at(alias.span);
            diagnostics.push(problem.help("remove `alias`"));
        }
    }
}

fn check_required_keys(account: &Account, diagnostics: &mut Diagnostics) {
    for required in &account.cloud.required {
        let key = &required.key;
        if !account.node.has(key) {
            let message = format!("an {} account needs `{key}`", account.cloud.title);
            let problem = error(Code::MissingKey, message).at(account.span);
            diagnostics.push(problem.help(format!("add `{key}`: {}", required.help)));
        }
    }
}

fn check_project(account: &Account, diagnostics: &mut Diagnostics) {
    let (Some(digits), Some(project)) = (account.cloud.project_digits, account.project()) else {
        return;
    };
    if project.len() != digits || !project.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        let message = format!("`project` must be {digits} hexadecimal digits");
        let problem = error(Code::InvalidValue, message)
            .at(account.node.span_of("project"))
            .help("use the project's ID (OS_TENANT_ID in its openrc), not its name");
        diagnostics.push(problem);
    }
}

fn check_private_endpoints(account: &Account, diagnostics: &mut Diagnostics) {
    let Some(detour) = account.cloud.private_detours.get(account.visibility()) else {
        return;
    };
    for region in &account.regions {
        if region.facts.is_some_and(|facts| facts.private_platform) {
            continue;
        }
        let message = format!(
            "{} has no private endpoint for resource groups and service instances",
            region.name
        );
        let cause = format!("the provider sends those calls {detour}");
        let problem = warning(Code::MayFail, message)
            .at(region.span)
            .label(account.node.span_of("visibility"), cause)
            .help("make sure that the machine which runs Terraform can reach it");
        diagnostics.push(problem);
    }
}

//! How and where an account signs in: `auth`, `subsidiary`, `endpoint`, `preset` and `auth_url`.

use super::account::Account;
use crate::catalog::{self, Auth, Cloud, Endpoint};
use crate::diagnostic::{Code, Diagnostics, error, warning};
use crate::yaml::Node;

/// A wrong value counts as `env`, which needs nothing more and so causes no further error.
pub(super) fn auth(account: &Node, cloud: &Cloud, diagnostics: &mut Diagnostics) -> Auth {
    let Some(node) = account.get("auth") else {
        return Auth::Variables;
    };
    let reads_clouds_yaml = cloud.auth.contains(&Auth::CloudsYaml);
    let written = match node.text_of("clouds_yaml") {
        Some(_) if reads_clouds_yaml => return Auth::CloudsYaml,
        Some(_) => "clouds_yaml",
        None => node.text().unwrap_or("env"),
    };
    let words = cloud.auth.iter().filter(|&&auth| auth != Auth::CloudsYaml);
    let mut offered = words.clone();
    if let Some(auth) = offered.find(|auth| auth.name().eq_ignore_ascii_case(written)) {
        return *auth;
    }
    let message = format!("`{written}` is no way to sign in to {}", cloud.name);
    let problem = error(Code::AuthMode, message).at(node.span);
    diagnostics.push(if written == "clouds_yaml" && reads_clouds_yaml {
        problem.help("name the cloud: `auth: {clouds_yaml: NAME}`")
    } else {
        problem.suggest(written, words.map(|auth| auth.name()))
    });
    Auth::Env
}

pub(super) fn check(account: &Account, diagnostics: &mut Diagnostics) {
    check_keystone_version(account, diagnostics);
    if account.cloud.takes("subsidiary") {
        check_subsidiary(account, diagnostics);
    }
    if account.cloud.takes("preset") {
        check_preset(account, diagnostics);
    }
    if account.cloud.needs_auth_url() {
        check_own_keystone(account, diagnostics);
    }
}

fn check_keystone_version(account: &Account, diagnostics: &mut Diagnostics) {
    let url = account.node.text_of("auth_url").unwrap_or_default();
    if url.trim_end_matches('/').ends_with("/v2.0") {
        let message = "this is the URL of Keystone v2, which clouds no longer serve";
        let problem = error(Code::AuthUrl, message).at(account.node.span_of("auth_url"));
        diagnostics.push(problem.help("end it in `/v3`"));
    }
}

fn check_subsidiary(account: &Account, diagnostics: &mut Diagnostics) {
    let Some(code) = account.node.text_of("subsidiary") else {
        return;
    };
    if let Some(endpoint) = account.endpoint {
        return check_overrides(account, code, endpoint, diagnostics);
    }
    let cloud = account.cloud;
    let meant = cloud.subsidiary_mistakes.get(&code.to_ascii_uppercase());
    let message = format!("{} has no subsidiary `{code}`", cloud.title);
    let problem = error(Code::UnknownSubsidiary, message)
        .at(account.node.span_of("subsidiary"))
        .suggest(meant.map_or("", String::as_str), catalog::subsidiaries());
    diagnostics.push(problem);
}

/// `auth_url` and `endpoint` may lead to a proxy, but not to another of the cloud's own APIs.
fn check_overrides(account: &Account, code: &str, own: &Endpoint, diagnostics: &mut Diagnostics) {
    let node = &account.node;
    let mut refuse = |key: &str, other: &str, instead: String| {
        let message = format!("{other} does not serve subsidiary {code}");
        let problem = error(Code::AuthUrl, message)
            .at(node.span_of(key))
            .label(node.span_of("subsidiary"), instead)
            .help(format!("remove `{key}`; the subsidiary gives it"));
        diagnostics.push(problem);
    };
    if let Some(other) = node.text_of("auth_url").and_then(catalog::signing_in_at)
        && other.realm != own.realm
    {
        let instead = format!("this account signs in at {}", own.auth_url);
        refuse("auth_url", &other.auth_url, instead);
    }
    let api = account.api_endpoint().unwrap_or_default();
    if let Some(other) = catalog::endpoint(api)
        && other.name != own.name
    {
        let instead = format!("this account uses {}", own.name);
        refuse("endpoint", &other.name, instead);
    }
    if account.auth == Auth::Oauth2 && api.contains('/') {
        let message = "the provider refuses OAuth2 when `endpoint` is a URL";
        let problem = error(Code::AuthMode, message).at(node.span_of("auth"));
        diagnostics.push(problem.help("remove `endpoint`, or use `auth: variables`"));
    }
}

fn check_preset(account: &Account, diagnostics: &mut Diagnostics) {
    if let (Some(name), None) = (account.node.text_of("preset"), account.preset) {
        let known = account.cloud.presets.iter();
        let problem = error(Code::UnknownPreset, format!("there is no preset `{name}`"))
            .at(account.node.span_of("preset"))
            .suggest(name, known.map(|preset| preset.name.as_str()));
        diagnostics.push(problem);
    }
}

/// For a cloud where the account alone says where it signs in, and to which project.
fn check_own_keystone(account: &Account, diagnostics: &mut Diagnostics) {
    let node = &account.node;
    let from_file = account.auth == Auth::CloudsYaml;
    if !from_file && !node.has("auth_url") && !node.has("preset") {
        let message = "this account does not say where to sign in";
        let problem = error(Code::MissingKey, message).at(account.span);
        diagnostics.push(problem.help("add `auth_url`, `preset` or `auth: {clouds_yaml: NAME}`"));
    }
    if from_file && let Some(url) = node.get("auth_url") {
        let message = "clouds.yaml decides the auth URL, so this one is not used";
        let problem = warning(Code::AuthUrl, message).at(url.span);
        diagnostics.push(problem.help("remove `auth_url`"));
    }
    if account.auth == Auth::Variables && !node.has("project") {
        let message = "a user name and password do not decide the project";
        let problem = error(Code::MissingKey, message)
            .at(account.span)
            .help("add `project` with its ID, or use `auth: application_credential`");
        diagnostics.push(problem);
    }
}

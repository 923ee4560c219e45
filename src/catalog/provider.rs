//! The built-in providers: their versions, and how each signs in. The data is in `providers.yaml`.

use std::sync::LazyLock;

use serde::Deserialize;

use super::auth::Auth;
use super::embedded::embedded;

pub static PROVIDERS: LazyLock<Vec<Provider>> = LazyLock::new(|| embedded("providers"));

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Provider {
    pub name: String,
    pub source: String,
    pub version: String,
    /// The oldest release that the generated code is right for, and why.
    pub oldest: [u32; 2],
    pub why: String,
    /// The arguments that decide where its resources live.
    pub identity: Vec<String>,
    /// In the order in which people are asked for them.
    pub credentials: Vec<Credential>,
    /// The variables that it reads with `auth: env`.
    pub environment: Vec<String>,
    /// The domain of a user who signs in with a password and names none.
    pub default_domain: Option<String>,
    pub preflight: Option<Preflight>,
    /// Given when its API keys can be held to a list of routes.
    pub api: Option<Api>,
}

/// An argument of the provider that is filled from a variable.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Credential {
    pub argument: String,
    /// The end of the variable's name, if that is not the argument.
    variable: Option<String>,
    pub what: String,
    /// The ways of signing in that need it.
    pub auth: Vec<Auth>,
    /// Where to get it and those that follow it.
    pub source: Option<String>,
}

/// Through which alias `templates/stack/preflight_PROVIDER.tf.tera` checks an account.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Preflight {
    /// That of the account's first site.
    FirstSite,
    /// One with no region, which signs in even where a site's region is missing. It checks them all.
    OwnAlias,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Api {
    /// The route with which the provider checks its credentials.
    pub sign_in: String,
    /// What `P` stands for in the routes of the provider's table, before the project's ID.
    pub projects: String,
}

pub fn provider(name: &str) -> Option<&'static Provider> {
    PROVIDERS.iter().find(|provider| provider.name == name)
}

impl Provider {
    pub fn credentials_for(&self, auth: Auth) -> impl Iterator<Item = &Credential> {
        self.credentials
            .iter()
            .filter(move |credential| credential.auth.contains(&auth))
    }
}

impl Credential {
    /// The variable's name after the account's prefix.
    pub fn variable(&self) -> &str {
        self.variable.as_deref().unwrap_or(&self.argument)
    }
}

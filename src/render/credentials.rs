//! The variables that each way of signing in needs.

use crate::model::Auth;

/// An argument of a provider, the end of its variable's name, and what it is.
type Credential = (&'static str, &'static str, &'static str);

pub(super) fn of(provider: &str, auth: &Auth) -> &'static [Credential] {
    match (provider, auth) {
        (_, Auth::Env) | ("openstack", Auth::CloudsYaml(_)) => &[],
        ("openstack", Auth::ApplicationCredential) => &[
            (
                "application_credential_id",
                "application_credential_id",
                "application credential ID",
            ),
            (
                "application_credential_secret",
                "application_credential_secret",
                "application credential secret",
            ),
        ],
        ("openstack", _) => &[
            ("user_name", "username", "OpenStack user name"),
            ("password", "password", "OpenStack password"),
        ],
        ("ovh", Auth::Oauth2) => &[
            ("client_id", "client_id", "OAuth2 client ID"),
            ("client_secret", "client_secret", "OAuth2 client secret"),
        ],
        ("ovh", _) => &[
            (
                "application_key",
                "application_key",
                "OVH API application key",
            ),
            (
                "application_secret",
                "application_secret",
                "OVH API application secret",
            ),
            ("consumer_key", "consumer_key", "OVH API consumer key"),
        ],
        _ => &[("ibmcloud_api_key", "api_key", "IBM Cloud API key")],
    }
}

/// How the variables' names end, in the order in which people are asked for them.
pub fn endings() -> impl Iterator<Item = &'static str> {
    let ways = [
        ("openstack", Auth::Variables),
        ("openstack", Auth::ApplicationCredential),
        ("ovh", Auth::Variables),
        ("ovh", Auth::Oauth2),
        ("ibm", Auth::Variables),
    ];
    ways.into_iter()
        .flat_map(|(provider, auth)| of(provider, &auth))
        .map(|(_, ending, _)| *ending)
}

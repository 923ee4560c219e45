//! What a file's settings mean for an account. Whatever stays `None` is left to be asked.

use super::refusal::refusal;
use super::settings::Settings;
use crate::catalog::{self, CLOUDS, Endpoint, Preset};
use crate::diagnostic::{Code, Diagnostic, list, warning};

#[derive(Debug, Default)]
pub struct Login {
    /// The OVHcloud endpoints that fit: none for another cloud, and two where the file cannot tell
    /// Europe from Canada.
    pub endpoints: Vec<&'static Endpoint>,
    pub preset: Option<&'static Preset>,
    pub auth_url: Option<String>,
    pub project: Option<String>,
    pub domain: Option<String>,
    pub username: Option<String>,
    /// Those that can hold servers. Several are what the project could use, not what it does.
    pub regions: Vec<String>,
    pub sign_in: Option<SignIn>,
    /// Arguments of the OpenStack provider without which it would not reach the cloud.
    pub provider_args: Vec<(&'static str, String)>,
    pub warnings: Vec<Diagnostic>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SignIn {
    Password,
    ApplicationCredential,
    /// An OVHcloud service account.
    OAuth2,
    /// Such as OpenID Connect, for which the provider has no variables of ours.
    Other,
}

const API_KEYS: [&str; 3] = [
    "ovh_application_key",
    "ovh_application_secret",
    "ovh_consumer_key",
];
const OAUTH2_KEYS: [&str; 2] = ["ovh_client_id", "ovh_client_secret"];
const PROJECT_KEYS: [&str; 3] = ["project_id", "tenant_id", "ovh_cloud_project_service"];
/// `cloud` is the former name of `profile`.
const PROFILE_KEYS: [&str; 2] = ["profile", "cloud"];

type Refused = Box<Diagnostic>;

impl Login {
    pub(super) fn is_described_by(settings: &Settings) -> bool {
        ["auth_url", "ovh_endpoint"]
            .iter()
            .chain(&PROFILE_KEYS)
            .any(|key| settings.has(key))
    }

    pub(super) fn new(settings: &Settings) -> Result<Self, Refused> {
        let domain = settings.first(&["user_domain_name", "domain_name"]);
        let mut login = Self {
            project: settings.first(&PROJECT_KEYS),
            domain: domain.filter(|domain| !is_default_domain(domain)),
            username: settings.first(&["username"]),
            ..Self::default()
        };
        login.find_keystone(settings);
        login.find_endpoints(settings)?;
        login.find_regions(settings)?;
        login.find_sign_in(settings)?;
        login.find_provider_args(settings);
        login.name_what_is_left(settings);
        for key in ["auth_url", "region_name", "user_domain_name"]
            .iter()
            .chain(&PROJECT_KEYS)
        {
            if settings.is_withheld(key) {
                login.warn(format!(
                    "`{key}` is not plain text in the file, so it was not taken"
                ));
            }
        }
        Ok(login)
    }

    fn find_keystone(&mut self, settings: &Settings) {
        let profile = settings.keyword(&PROFILE_KEYS).unwrap_or_default();
        let profile_url = catalog::endpoint(&profile).or_else(|| {
            catalog::endpoints().find(|known| known.profile.as_ref() == Some(&profile))
        });
        let url = settings
            .get("auth_url")
            .or(profile_url.map(|endpoint| endpoint.auth_url.as_str()));
        let Some(url) = url.map(|url| url.trim_end_matches('/')) else {
            self.preset = catalog::preset(&profile);
            return;
        };
        let base = url.strip_suffix("/v2.0").inspect(|_| {
            self.warn("the file is stale: it is for Keystone v2, which is retired, so v3 is used; download it again if signing in fails");
        });
        let url = base.map_or(url.to_owned(), |base| format!("{base}/v3"));
        let url = url.replace("{region_name}", "{region}");
        let unversioned = |url: &str| url.trim_end_matches("/v3").to_ascii_lowercase();
        let region = settings.get("region_name").unwrap_or_default();
        self.preset = catalog::presets().find(|preset| {
            unversioned(&preset.auth_url.replace("{region}", region))
                == unversioned(&url.replace("{region}", region))
        });
        self.auth_url = Some(url);
    }

    fn find_endpoints(&mut self, settings: &Settings) -> Result<(), Refused> {
        let realm = self
            .auth_url
            .as_deref()
            .and_then(catalog::signing_in_at)
            .map(|known| &known.realm);
        self.endpoints = catalog::endpoints()
            .filter(|endpoint| Some(&endpoint.realm) == realm)
            .collect();
        let Some(name) = settings.get("ovh_endpoint") else {
            return Ok(());
        };
        let Some(named) = catalog::endpoint(name) else {
            let known = list(catalog::endpoints().map(|endpoint| &endpoint.name));
            return Err(refusal(
                format!("`{name}` is not an endpoint of OVHcloud"),
                &format!("choose from {known}"),
            ));
        };
        if realm.is_some_and(|realm| *realm != named.realm) {
            return Err(self.mixed_up(&format!("endpoint {}", named.name), &named.realm));
        }
        self.endpoints = vec![named];
        Ok(())
    }

    fn find_regions(&mut self, settings: &Settings) -> Result<(), Refused> {
        self.regions = settings
            .first(&["region_name"])
            .map_or(settings.regions.clone(), |name| vec![name]);
        let Some(endpoint) = self.endpoints.first() else {
            return Ok(());
        };
        let (cloud, realm) = (catalog::cloud_of(endpoint), &endpoint.realm);
        let mut for_storage = Vec::new();
        for name in &self.regions {
            let (compute, storage) = (
                catalog::region(&cloud.regions, name),
                catalog::storage_region(name),
            );
            match compute
                .map(|region| &region.realm)
                .or(storage.map(|region| &region.realm))
            {
                Some(other) if other != realm => {
                    return Err(self.mixed_up(&format!("region {name}"), other));
                }
                Some(_) if compute.is_none() => for_storage.push(name.clone()),
                _ => {}
            }
        }
        self.regions.retain(|name| !for_storage.contains(name));
        if self.regions.is_empty() && !for_storage.is_empty() {
            self.warn(format!(
                "{} is for object storage, not a compute region",
                list(for_storage)
            ));
        }
        Ok(())
    }

    fn mixed_up(&self, what: &str, realm: &str) -> Refused {
        let served_by = catalog::endpoints().find(|endpoint| endpoint.realm == realm);
        let message = format!(
            "{what} is served by {}, but the file signs in at {}",
            served_by.map_or("", |endpoint| &endpoint.auth_url),
            self.endpoints
                .first()
                .map_or("", |endpoint| &endpoint.auth_url),
        );
        refusal(
            message,
            "OVHcloud US has accounts of its own: download the file again from the project's control panel",
        )
    }

    fn find_sign_in(&mut self, settings: &Settings) -> Result<(), Refused> {
        let methods = [&API_KEYS[..], &OAUTH2_KEYS, &["ovh_access_token"]];
        let mut used = methods
            .into_iter()
            .filter(|keys| keys.iter().any(|key| settings.has(key)));
        let keys = used.next().unwrap_or_default();
        let names = |keys: &[&str]| list(keys.iter().map(|key| key.trim_start_matches("ovh_")));
        if let Some(others) = used.next() {
            let message = format!(
                "the file has two ways to sign in: {} and {}",
                names(&keys[..1]),
                names(&others[..1])
            );
            return Err(refusal(
                message,
                "OVHcloud's clients, the provider too, refuse that: remove one of them",
            ));
        }
        let missing: Vec<&str> = keys
            .iter()
            .copied()
            .filter(|key| !settings.has(key))
            .collect();
        if !missing.is_empty() {
            self.warn(format!(
                "the file lacks {}, which OVHcloud's API needs",
                names(&missing)
            ));
        }
        let auth_type = settings.keyword(&["auth_type"]);
        self.sign_in = match auth_type
            .as_deref()
            .map(|kind| (kind, kind.trim_start_matches("v3")))
        {
            _ if settings.has("application_credential_secret") => {
                Some(SignIn::ApplicationCredential)
            }
            Some((_, "applicationcredential")) => Some(SignIn::ApplicationCredential),
            Some((kind, plain)) if plain.starts_with("oidc") || plain.starts_with("saml") => {
                self.warn(format!("the file signs in with `{kind}`, which the provider cannot do; set OS_TOKEN from `openstack token issue`, or use an application credential"));
                Some(SignIn::Other)
            }
            Some((kind, plain)) if !matches!(plain, "password" | "v2password") => {
                self.warn(format!("the file signs in with `{kind}`, not a password, so the provider will read its credentials itself"));
                Some(SignIn::Other)
            }
            _ if keys == OAUTH2_KEYS => Some(SignIn::OAuth2),
            _ => settings.has("username").then_some(SignIn::Password),
        };
        Ok(())
    }

    fn find_provider_args(&mut self, settings: &Settings) {
        let interface = settings
            .keyword(&["interface", "endpoint_type"])
            .filter(|name| !name.starts_with("public"));
        self.provider_args
            .extend(interface.map(|name| ("endpoint_type", name)));
        for (key, argument) in [("cacert", "cacert_file"), ("cert", "cert"), ("key", "key")] {
            self.provider_args
                .extend(settings.first(&[key]).map(|path| (argument, path)));
        }
        let is = |key: &str, word: &str| settings.keyword(&[key]).as_deref() == Some(word);
        if is("verify", "false") || is("insecure", "true") {
            self.warn("the file turns certificate checks off, which was not copied; `provider_args: {openstack: {insecure: true}}` would");
        }
    }

    /// Warns of each setting that matters, and that an account has no place for.
    fn name_what_is_left(&mut self, settings: &Settings) {
        if let Some(id) = settings
            .get("user_domain_id")
            .filter(|id| *id != "default" && self.domain.is_none())
        {
            self.warn(format!("`user_domain_id` was not taken: write the name of domain `{id}` as the account's `domain`"));
        }
        for key in settings
            .keys_holding("{region_name}")
            .filter(|key| *key != "auth_url")
        {
            self.warn(format!(
                "`{key}` holds `{{region_name}}`, which is filled in only in `auth_url`"
            ));
        }
        if !settings.regions_with_values.is_empty() {
            self.warn(format!("the `values` of {} were not taken: a region that signs in otherwise needs an account of its own", list(&settings.regions_with_values)));
        }
    }

    fn warn(&mut self, message: impl Into<String>) {
        self.warnings.push(warning(Code::CredentialsFile, message));
    }
}

fn is_default_domain(domain: &str) -> bool {
    let mut defaults = CLOUDS.iter().filter_map(|cloud| cloud.default_domain());
    defaults.any(|default| default.eq_ignore_ascii_case(domain))
}

//! What the catalog can say of one cloud: the shape of `ovh.yaml` and the files like it.

use std::collections::BTreeMap;
use std::fmt;

use serde::Deserialize;

use super::auth::Auth;
use super::provider::provider;
use super::region::{Region, StorageRegion};

/// A cloud leaves out what it does not have, and the checks that need it then do not run.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Cloud {
    /// An account's `cloud`.
    pub name: String,
    /// Its name in a sentence.
    pub title: String,
    /// Its line in the wizard and in `--help`.
    pub about: String,
    /// The provider that has an alias for each site, then any that has one for the account.
    pub providers: Vec<String>,

    /// The keys of its accounts, beside those that every account takes.
    pub keys: Vec<String>,
    pub required: Vec<RequiredKey>,
    pub auth: Vec<Auth>,
    /// A project's ID is this many hexadecimal digits.
    pub project_digits: Option<usize>,
    /// Why two accounts with different projects cannot share credentials, if they cannot.
    pub one_project_a_user: Option<String>,
    /// By an account's `visibility`: where calls go from a region without `private_platform`.
    pub private_detours: BTreeMap<String, String>,

    pub endpoints: Vec<Endpoint>,
    pub realms: BTreeMap<String, Realm>,
    pub subsidiary_names: BTreeMap<String, String>,
    /// Codes that people try, and the subsidiary that they mean.
    pub subsidiary_mistakes: BTreeMap<String, String>,
    pub presets: Vec<Preset>,
    pub regions: Vec<Region>,
    pub storage_regions: Vec<StorageRegion>,
    /// What the name of a local zone holds, for one that the catalog lacks.
    pub local_zone_mark: Option<String>,
    /// The availability zone of every region that lists no `zones`.
    pub only_zone: Option<String>,

    /// The network of public addresses, where it is the same for every account.
    pub external_network: Option<String>,
    /// An instance can be on that network itself, and is unless it names others.
    pub instances_join_external_network: bool,
    /// The flavors that instances and node pools are known to have. There may be more.
    pub flavors: Vec<String>,
    pub metal: Option<Metal>,
    pub volumes: Option<Volumes>,
    /// The roles that a project's user can have.
    pub roles: Vec<String>,
    /// By plan, the ranges that a managed Kubernetes cluster uses inside.
    pub kube_ranges: BTreeMap<String, Vec<String>>,
    /// By plan, the most nodes that such a cluster has.
    pub kube_nodes: BTreeMap<String, i64>,
    pub starter: Starter,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RequiredKey {
    pub key: String,
    /// What to write there.
    pub help: String,
}

/// One of the APIs of a cloud that has several. An account's `subsidiary` picks it.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Endpoint {
    pub name: String,
    pub api_url: String,
    pub auth_url: String,
    /// Endpoints of one realm share a Keystone and its regions.
    pub realm: String,
    pub subsidiaries: Vec<String>,
    /// A further name for it, as the `profile` of a clouds.yaml.
    pub profile: Option<String>,
}

/// The words for a realm, to someone whose account is in another.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Realm {
    /// Follows the name of one of its regions.
    pub region_is: String,
    /// What an account needs to reach it.
    pub needs: String,
    /// Its subsidiaries, as a heading.
    pub heading: String,
}

/// A public cloud that an account can name in place of an auth URL.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Preset {
    pub name: String,
    pub auth_url: String,
    #[serde(default)]
    pub requires_floating_ip: bool,
    pub regions: Vec<Region>,
}

/// Bare-metal instances, which have an external network of their own.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Metal {
    pub flavor_prefix: String,
    pub external_network: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Volumes {
    pub types: Vec<String>,
    /// Offered only in regions with zones, where it is also the default type.
    pub multiattach_type: String,
    /// The most instances that can share one.
    pub multiattach_instances: usize,
}

/// What the wizard offers for a new account.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Starter {
    pub project: Offer,
    pub flavor: Offer,
    pub image: Offer,
    /// It offers to import a vRack and the project.
    pub imports: bool,
    /// Where to get a credential, by how its variable's name ends, if not where its provider says.
    pub credential_sources: BTreeMap<String, String>,
}

/// The help that comes with one question.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Offer {
    pub default: Option<String>,
    pub hint: String,
}

impl Cloud {
    /// The provider that has an alias for each site.
    pub fn site_provider(&self) -> &str {
        &self.providers[0]
    }

    /// The providers that have one alias for the whole account.
    pub fn account_providers(&self) -> &[String] {
        &self.providers[1..]
    }

    pub fn has_provider(&self, name: &str) -> bool {
        self.providers.iter().any(|own| own == name)
    }

    pub fn takes(&self, key: &str) -> bool {
        self.keys.iter().any(|own| own == key)
    }

    pub fn requires(&self, key: &str) -> bool {
        self.required.iter().any(|required| required.key == key)
    }

    /// Each account must say where it signs in, since no endpoint does.
    pub fn needs_auth_url(&self) -> bool {
        self.takes("auth_url") && self.endpoints.is_empty()
    }

    /// Each account must say where public addresses come from, if it wants any.
    pub fn needs_external_network(&self) -> bool {
        self.takes("external_network") && self.external_network.is_none()
    }

    /// The domain of a user who names none.
    pub fn default_domain(&self) -> Option<&'static str> {
        provider(self.site_provider())?.default_domain.as_deref()
    }

    /// The endpoint that serves a subsidiary.
    pub fn endpoint_of(&self, subsidiary: &str) -> Option<&Endpoint> {
        self.endpoints
            .iter()
            .find(|endpoint| endpoint.serves(subsidiary))
    }

    pub fn endpoints_in<'a>(&'a self, realm: &str) -> impl Iterator<Item = &'a Endpoint> {
        self.endpoints
            .iter()
            .filter(move |endpoint| endpoint.realm == realm)
    }

    pub fn preset(&self, name: &str) -> Option<&Preset> {
        self.presets
            .iter()
            .find(|preset| preset.name.eq_ignore_ascii_case(name))
    }

    pub fn storage_region(&self, name: &str) -> Option<&StorageRegion> {
        self.storage_regions
            .iter()
            .find(|region| region.name.eq_ignore_ascii_case(name))
    }
}

impl Endpoint {
    fn serves(&self, subsidiary: &str) -> bool {
        self.subsidiaries
            .iter()
            .any(|own| own.eq_ignore_ascii_case(subsidiary))
    }
}

impl fmt::Debug for Cloud {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.name)
    }
}

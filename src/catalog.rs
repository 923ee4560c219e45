//! Facts about clouds, stated once in the data files beside this one. Validation, the wizard and
//! the editor schema all read them here.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;
use serde::de::DeserializeOwned;

pub static OVH: LazyLock<Ovh> = LazyLock::new(|| embedded(include_str!("catalog/ovh.yaml")));
pub static PRESETS: LazyLock<Vec<Preset>> =
    LazyLock::new(|| embedded(include_str!("catalog/openstack.yaml")));
pub static IBM_REGIONS: LazyLock<Vec<Region>> =
    LazyLock::new(|| embedded(include_str!("catalog/ibm.yaml")));
pub static PROVIDERS: LazyLock<Vec<Provider>> =
    LazyLock::new(|| embedded(include_str!("catalog/providers.yaml")));

pub const EU_COUNTRIES: [&str; 27] = [
    "AT", "BE", "BG", "CY", "CZ", "DE", "DK", "EE", "ES", "FI", "FR", "GR", "HR", "HU", "IE", "IT",
    "LT", "LU", "LV", "MT", "NL", "PL", "PT", "RO", "SE", "SI", "SK",
];

pub fn embedded<T: DeserializeOwned>(yaml: &str) -> T {
    let mut data: serde_yaml::Value = serde_yaml::from_str(yaml).expect("embedded data is YAML");
    data.apply_merge().expect("`<<` merges maps");
    serde_yaml::from_value(data).expect("embedded data fits its type")
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ovh {
    pub endpoints: Vec<Endpoint>,
    pub subsidiary_names: BTreeMap<String, String>,
    pub regions: Vec<Region>,
    pub storage_regions: Vec<StorageRegion>,
    pub domain: String,
    pub external_network: String,
    pub metal_external_network: String,
    pub volume_types: Vec<String>,
    pub multiattach_type: String,
    pub multiattach_instances: usize,
    pub kube_ranges: BTreeMap<String, Vec<String>>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Endpoint {
    pub name: String,
    pub api_url: String,
    pub auth_url: String,
    /// Endpoints of one realm share a Keystone and its regions.
    pub realm: String,
    pub subsidiaries: Vec<String>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Region {
    pub name: String,
    pub country: String,
    pub city: String,
    pub realm: String,
    pub storage: Option<String>,
    pub kube: Option<String>,
    pub zones: Vec<String>,
    pub local_zone: bool,
    pub unconfirmed: bool,
    /// It may be closed, at least to new projects.
    pub legacy: bool,
    /// On IBM Cloud, it has private endpoints of its own for the account-wide services.
    pub private_platform: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StorageRegion {
    pub name: String,
    pub realm: String,
    pub country: String,
    pub s3_endpoint: String,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Preset {
    pub name: String,
    pub auth_url: String,
    #[serde(default)]
    pub requires_floating_ip: bool,
    pub regions: Vec<Region>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Provider {
    pub name: String,
    pub source: String,
    pub version: String,
    /// The oldest release that the generated code is right for, and why.
    pub oldest: [u32; 2],
    pub why: String,
    /// The arguments that decide where its resources live.
    #[serde(default)]
    pub identity: Vec<String>,
}

impl Ovh {
    pub fn endpoint_of(&self, subsidiary: &str) -> Option<&Endpoint> {
        self.endpoints.iter().find(|endpoint| {
            endpoint
                .subsidiaries
                .iter()
                .any(|known| known.eq_ignore_ascii_case(subsidiary))
        })
    }

    /// By its name or by its API's URL.
    pub fn endpoint(&self, name: &str) -> Option<&Endpoint> {
        let is_it = |known: &str| host(known).eq_ignore_ascii_case(host(name));
        self.endpoints
            .iter()
            .find(|endpoint| is_it(&endpoint.name) || is_it(&endpoint.api_url))
    }

    pub fn subsidiaries(&self) -> impl Iterator<Item = &str> {
        self.endpoints
            .iter()
            .flat_map(|endpoint| &endpoint.subsidiaries)
            .map(String::as_str)
    }

    /// The first endpoint whose Keystone has this URL's host.
    pub fn signing_in_at(&self, url: &str) -> Option<&Endpoint> {
        self.endpoints
            .iter()
            .find(|endpoint| host(&endpoint.auth_url).eq_ignore_ascii_case(host(url)))
    }

    pub fn storage_region(&self, name: &str) -> Option<&StorageRegion> {
        self.storage_regions
            .iter()
            .find(|region| region.name.eq_ignore_ascii_case(name))
    }
}

pub fn region<'a>(regions: &'a [Region], name: &str) -> Option<&'a Region> {
    regions
        .iter()
        .find(|region| region.name.eq_ignore_ascii_case(name))
}

/// Whether a country is the one with this code, or a member if the code is `EU`.
pub fn is_within(country: &str, code: &str) -> bool {
    code.eq_ignore_ascii_case(country)
        || (code.eq_ignore_ascii_case("EU") && EU_COUNTRIES.contains(&country))
}

pub fn preset(name: &str) -> Option<&'static Preset> {
    PRESETS
        .iter()
        .find(|preset| preset.name.eq_ignore_ascii_case(name))
}

pub fn provider(name: &str) -> Option<&'static Provider> {
    PROVIDERS.iter().find(|provider| provider.name == name)
}

fn host(url: &str) -> &str {
    url.split_once("://")
        .map_or(url, |(_, rest)| rest)
        .split(['/', ':'])
        .next()
        .unwrap_or_default()
}

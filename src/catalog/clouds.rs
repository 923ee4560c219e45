//! The list of clouds, and look-ups across all of them.

use std::sync::LazyLock;

use clap::ValueEnum;
use clap::builder::PossibleValue;

use super::cloud::{Cloud, Endpoint, Preset};
use super::embedded::embedded;
use super::region::StorageRegion;

/// The name of each cloud's file, in the order in which they are offered.
const FILES: &[&str] = &["ovh", "openstack", "ibm"];

static PARSED: LazyLock<Vec<Cloud>> =
    LazyLock::new(|| FILES.iter().copied().map(embedded).collect());

pub static CLOUDS: LazyLock<Vec<&'static Cloud>> = LazyLock::new(|| PARSED.iter().collect());

/// For what only OVHcloud has: `ovh.conf` and the `ovh_s3` backend. All else asks an account's cloud.
pub static OVH: LazyLock<&'static Cloud> =
    LazyLock::new(|| cloud("ovh").expect("the catalog has OVHcloud"));

pub fn cloud(name: &str) -> Option<&'static Cloud> {
    PARSED.iter().find(|cloud| cloud.name == name)
}

/// Whether accounts configure this provider, rather than a stack's `providers`.
pub fn is_cloud_provider(name: &str) -> bool {
    PARSED.iter().any(|cloud| cloud.has_provider(name))
}

/// Whether this provider has an alias for each site.
pub fn is_site_provider(name: &str) -> bool {
    PARSED.iter().any(|cloud| cloud.site_provider() == name)
}

pub fn endpoints() -> impl Iterator<Item = &'static Endpoint> {
    PARSED.iter().flat_map(|cloud| &cloud.endpoints)
}

/// By its name or by its API's URL.
pub fn endpoint(name: &str) -> Option<&'static Endpoint> {
    endpoints().find(|known| same_host(&known.name, name) || same_host(&known.api_url, name))
}

/// The endpoint that serves a subsidiary.
pub fn endpoint_of(subsidiary: &str) -> Option<&'static Endpoint> {
    PARSED
        .iter()
        .find_map(|cloud| cloud.endpoint_of(subsidiary))
}

/// The first endpoint whose Keystone has this URL's host.
pub fn signing_in_at(url: &str) -> Option<&'static Endpoint> {
    endpoints().find(|endpoint| same_host(&endpoint.auth_url, url))
}

pub fn cloud_of(endpoint: &Endpoint) -> &'static Cloud {
    let has_it = |cloud: &&Cloud| cloud.endpoints.iter().any(|own| own.name == endpoint.name);
    let found = PARSED.iter().find(has_it);
    found.expect("an endpoint comes from a cloud's file")
}

pub fn subsidiaries() -> impl Iterator<Item = &'static str> {
    endpoints()
        .flat_map(|endpoint| &endpoint.subsidiaries)
        .map(String::as_str)
}

pub fn presets() -> impl Iterator<Item = &'static Preset> {
    PARSED.iter().flat_map(|cloud| &cloud.presets)
}

pub fn preset(name: &str) -> Option<&'static Preset> {
    PARSED.iter().find_map(|cloud| cloud.preset(name))
}

pub fn storage_regions() -> impl Iterator<Item = &'static StorageRegion> {
    PARSED.iter().flat_map(|cloud| &cloud.storage_regions)
}

pub fn storage_region(name: &str) -> Option<&'static StorageRegion> {
    PARSED.iter().find_map(|cloud| cloud.storage_region(name))
}

fn same_host(url: &str, other: &str) -> bool {
    host(url).eq_ignore_ascii_case(host(other))
}

fn host(url: &str) -> &str {
    let rest = url.split_once("://").map_or(url, |(_, rest)| rest);
    rest.split(['/', ':']).next().unwrap_or_default()
}

/// Makes the clouds the values of `--cloud`.
impl ValueEnum for &'static Cloud {
    fn value_variants<'a>() -> &'a [Self] {
        &CLOUDS
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let cloud: &'static Cloud = self;
        Some(PossibleValue::new(cloud.name.as_str()).help(&cloud.about))
    }
}

/// The one that is offered first.
impl Default for &'static Cloud {
    fn default() -> Self {
        CLOUDS[0]
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use serde_json::Value;

    use super::super::provider::provider;
    use super::CLOUDS;

    #[test]
    fn the_schema_takes_every_cloud_with_its_keys_and_providers() {
        let text = include_str!("../../schemas/inventory.json");
        let schema: Value = serde_json::from_str(text).expect("JSON");
        let keys = &schema["properties"]["accounts"]["additionalProperties"]["properties"];
        let names: Value = CLOUDS.iter().map(|cloud| cloud.name.as_str()).collect();
        assert_eq!(keys["cloud"]["enum"], names);
        for cloud in CLOUDS.iter() {
            for key in &cloud.keys {
                assert!(keys[key].is_object(), "an account has no `{key}`");
            }
            for name in &cloud.providers {
                let arguments = &keys["provider_args"]["properties"][name];
                assert!(arguments.is_object(), "`provider_args` has no `{name}`");
            }
        }
    }

    #[test]
    fn every_cloud_has_its_templates_and_realms() {
        let templates = Path::new(env!("CARGO_MANIFEST_DIR")).join("templates");
        for cloud in CLOUDS.iter() {
            let mut needed = vec![format!("new/entries/{}.yaml", cloud.site_provider())];
            for name in &cloud.providers {
                needed.push(format!("providers/{name}.tf.tera"));
                let preflight = provider(name).expect("a row in providers.yaml").preflight;
                needed.extend(preflight.map(|_| format!("stack/preflight_{name}.tf.tera")));
            }
            for path in needed {
                assert!(
                    templates.join(&path).is_file(),
                    "templates/{path} is missing"
                );
            }
            for endpoint in &cloud.endpoints {
                assert!(cloud.realms.contains_key(&endpoint.realm), "{endpoint:?}");
            }
        }
    }
}

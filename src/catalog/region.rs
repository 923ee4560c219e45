//! The regions that the catalog knows, and their countries.

use serde::Deserialize;

const EU_COUNTRIES: [&str; 27] = [
    "AT", "BE", "BG", "CY", "CZ", "DE", "DK", "EE", "ES", "FI", "FR", "GR", "HR", "HU", "IE", "IT",
    "LT", "LU", "LV", "MT", "NL", "PL", "PT", "RO", "SE", "SI", "SK",
];

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Region {
    pub name: String,
    pub country: String,
    pub city: String,
    /// Only the endpoints of this realm reach it.
    pub realm: String,
    /// The storage region that holds its buckets, databases and registries.
    pub storage: Option<String>,
    /// The plan of its managed Kubernetes, where it has any.
    pub kube: Option<String>,
    /// Empty unless it has several.
    pub zones: Vec<String>,
    pub local_zone: bool,
    /// The site is known, but its exact name is our derivation.
    pub unconfirmed: bool,
    /// It may be closed, at least to new projects.
    pub legacy: bool,
    /// It has private endpoints of its own for the account-wide services.
    pub private_platform: bool,
}

impl Region {
    pub fn stores_in(&self, storage_region: &str) -> bool {
        let own = self.storage.as_deref();
        own.is_some_and(|own| own.eq_ignore_ascii_case(storage_region))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StorageRegion {
    pub name: String,
    pub realm: String,
    pub country: String,
    pub s3_endpoint: String,
}

/// The one of `regions` with this name, in any letter case.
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

//! The answers about one account.

use serde_json::{Map, Value, json};

use crate::catalog::{Auth, Cloud, Endpoint, Preset, Region};

#[derive(Clone, Debug, Default)]
pub struct Account {
    pub name: String,
    pub cloud: &'static Cloud,
    pub subsidiary: Option<String>,
    pub preset: Option<String>,
    pub auth_url: Option<String>,
    pub project: Option<String>,
    pub domain: Option<String>,
    /// `NAME`, or `NAME:COUNTRY` for one that the catalog lacks.
    pub regions: Vec<String>,
    pub auth: Auth,
    /// Its name in clouds.yaml, when the provider is to sign in from there.
    pub clouds_yaml: Option<String>,
    pub external_network: Option<String>,
    pub resource_group: Option<String>,
    pub visibility: Option<String>,
    pub openstack_args: Vec<(&'static str, String)>,
    /// The user that a credentials file named. It goes into the closing steps, not the inventory.
    pub username: Option<String>,
    /// Likewise, the full path of the openrc that the account came from.
    pub openrc: Option<String>,
}

impl Account {
    /// The account's value in an inventory.
    pub fn to_json(&self) -> Value {
        let auth = (self.auth != Auth::Variables).then(|| json!(self.auth.name()));
        let arguments: Map<_, _> = self
            .openstack_args
            .iter()
            .map(|(name, text)| ((*name).into(), json!(text)))
            .collect();
        let mut fields = json!({
            "cloud": self.cloud.name,
            "subsidiary": self.subsidiary,
            "preset": self.preset,
            "auth_url": self.auth_url,
            "project": self.project,
            "domain": self.domain,
            "resource_group": self.resource_group,
            "visibility": self.visibility,
            "regions": self.regions.iter().map(|it| region_to_json(it)).collect::<Value>(),
            "external_network": self.external_network,
            "auth": self.clouds_yaml.as_ref().map(|name| json!({"clouds_yaml": name})).or(auth),
            "provider_args": (!arguments.is_empty()).then(|| json!({"openstack": arguments})),
        });
        if let Value::Object(fields) = &mut fields {
            fields.retain(|_, value| !value.is_null());
        }
        fields
    }

    pub fn first_region(&self) -> &str {
        self.regions
            .first()
            .and_then(|region| region.split(':').next())
            .unwrap_or_default()
    }

    pub fn known_endpoint(&self) -> Option<&'static Endpoint> {
        self.cloud.endpoint_of(self.subsidiary.as_deref()?)
    }

    pub fn known_preset(&self) -> Option<&'static Preset> {
        self.cloud.preset(self.preset.as_deref()?)
    }

    /// Nothing else says where it signs in.
    pub fn needs_auth_url(&self) -> bool {
        self.cloud.needs_auth_url() && self.preset.is_none() && self.clouds_yaml.is_none()
    }

    /// The catalog's regions that this account can reach.
    pub fn reachable_regions(&self) -> Vec<&'static Region> {
        if let Some(preset) = self.known_preset() {
            return preset.regions.iter().collect();
        }
        let endpoint = self.known_endpoint();
        let all = self.cloud.regions.iter();
        all.filter(|region| endpoint.is_none_or(|known| known.realm == region.realm))
            .collect()
    }

    /// With a valid value in place of each answer still to come, so that whatever a check then
    /// finds is the fault of an answer already given.
    pub fn with_stand_ins(&self) -> Self {
        let mut account = self.clone();
        if self.cloud.takes("project") {
            let digits = self.cloud.project_digits.unwrap_or(32);
            account.project.get_or_insert("f".repeat(digits));
        }
        if let Some(endpoint) = self.cloud.endpoints.first() {
            account
                .subsidiary
                .get_or_insert(endpoint.subsidiaries[0].clone());
        }
        if self.needs_auth_url() {
            account
                .auth_url
                .get_or_insert("https://keystone.invalid/v3".into());
        }
        if self.regions.is_empty() {
            let reachable = account.reachable_regions();
            let name = reachable.first().map_or("RegionOne", |region| &region.name);
            account.regions.push(name.to_owned());
        }
        account
    }
}

fn region_to_json(region: &str) -> Value {
    match region.split_once(':') {
        Some((name, country)) => json!({"name": name, "country": country.to_uppercase()}),
        None => json!(region),
    }
}

//! The answers about one account.

use clap::ValueEnum;
use clap::builder::PossibleValue;
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::catalog::{self, IBM_REGIONS, OVH, Region};
use crate::model::Cloud;

impl ValueEnum for Cloud {
    fn value_variants<'a>() -> &'a [Self] {
        &Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name()).help(match self {
            Self::Ovh => "OVHcloud Public Cloud",
            Self::Openstack => "Another OpenStack cloud, public or private",
            Self::Ibm => "IBM Cloud",
        }))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, ValueEnum)]
#[serde(rename_all = "snake_case")]
#[value(rename_all = "snake_case")]
pub enum Auth {
    /// A user and password, or API keys, in variables
    #[default]
    Variables,
    /// An application credential, in variables
    ApplicationCredential,
    /// An OVHcloud service account, in variables
    Oauth2,
    /// The provider's own variables, as an openrc sets them
    Env,
}

#[derive(Clone, Debug, Default)]
pub struct Account {
    pub name: String,
    pub cloud: Cloud,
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
        let region = |region: &String| match region.split_once(':') {
            Some((name, country)) => json!({"name": name, "country": country.to_uppercase()}),
            None => json!(region),
        };
        let auth = (self.auth != Auth::Variables).then(|| json!(self.auth));
        let arguments: Map<_, _> = self
            .openstack_args
            .iter()
            .map(|(name, text)| ((*name).into(), json!(text)))
            .collect();
        let mut fields = json!({
            "cloud": self.cloud.name(),
            "subsidiary": self.subsidiary,
            "preset": self.preset,
            "auth_url": self.auth_url,
            "project": self.project,
            "domain": self.domain,
            "resource_group": self.resource_group,
            "visibility": self.visibility,
            "regions": self.regions.iter().map(region).collect::<Value>(),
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

    /// The catalog's regions that this account can reach.
    pub fn reachable_regions(&self) -> Vec<&'static Region> {
        match self.cloud {
            Cloud::Ovh => {
                let endpoint = self
                    .subsidiary
                    .as_deref()
                    .and_then(|code| OVH.endpoint_of(code));
                OVH.regions
                    .iter()
                    .filter(|region| endpoint.is_none_or(|known| known.realm == region.realm))
                    .collect()
            }
            Cloud::Openstack => self
                .preset
                .as_deref()
                .and_then(catalog::preset)
                .iter()
                .flat_map(|preset| &preset.regions)
                .collect(),
            Cloud::Ibm => IBM_REGIONS.iter().collect(),
        }
    }

    /// With a valid value in place of each answer still to come, so that whatever a check then
    /// finds is the fault of an answer already given.
    pub fn with_stand_ins(&self) -> Self {
        let mut account = self.clone();
        if self.cloud != Cloud::Ibm {
            account.project.get_or_insert_with(|| "f".repeat(32));
        }
        if self.cloud == Cloud::Ovh {
            account.subsidiary.get_or_insert_with(|| "FR".into());
        }
        if self.cloud == Cloud::Openstack && self.preset.is_none() && self.clouds_yaml.is_none() {
            account
                .auth_url
                .get_or_insert_with(|| "https://keystone.invalid/v3".into());
        }
        if self.regions.is_empty() {
            let reachable = account.reachable_regions();
            account.regions.push(
                reachable
                    .first()
                    .map_or("RegionOne", |region| &region.name)
                    .to_owned(),
            );
        }
        account
    }
}

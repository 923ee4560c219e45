//! The ways in which an account can sign in.

use clap::ValueEnum;
use serde::Deserialize;
use strum::IntoStaticStr;

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, IntoStaticStr, ValueEnum)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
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
    /// A cloud of clouds.yaml. It takes a name, so it has a flag of its own.
    #[value(skip)]
    CloudsYaml,
}

impl Auth {
    /// As an inventory spells it.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

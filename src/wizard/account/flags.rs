//! The flags that answer the questions about one account.

use clap::Args;

use crate::catalog::{Auth, Cloud};
use crate::wizard::question::name_of;

#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Account")]
pub struct AccountFlags {
    /// Take the account from an openrc, a clouds.yaml or an ovh.conf. No secret is copied
    #[arg(long, value_name = "FILE")]
    pub from: Option<String>,
    /// Which of the file's accounts, if it has several
    #[arg(long, value_name = "NAME", requires = "from")]
    pub pick: Option<String>,
    /// The account's cloud
    #[arg(long, ignore_case = true)]
    pub cloud: Option<&'static Cloud>,
    /// ovh: the subsidiary that bills the account, such as FR, CA or US
    #[arg(long, value_name = "CODE")]
    pub subsidiary: Option<String>,
    /// The project's ID
    #[arg(long, value_name = "ID")]
    pub project: Option<String>,
    /// A region; repeat it or use commas. NAME:COUNTRY declares one that the catalog lacks
    #[arg(long = "region", value_name = "NAME")]
    pub regions: Vec<String>,
    /// openstack: a known public cloud, in place of --auth-url
    #[arg(long, value_name = "NAME", conflicts_with = "auth_url")]
    pub preset: Option<String>,
    /// Keystone's URL
    #[arg(long, value_name = "URL")]
    pub auth_url: Option<String>,
    /// How Terraform signs in [default: variables]
    #[arg(long, value_name = "METHOD")]
    pub auth: Option<Auth>,
    /// openstack: let the provider sign in with this cloud of your clouds.yaml
    #[arg(long, value_name = "NAME", conflicts_with = "auth")]
    pub clouds_yaml: Option<String>,
    /// openstack: the user's domain [default: Default]
    #[arg(long, value_name = "NAME")]
    pub domain: Option<String>,
    /// openstack: the network that public addresses come from
    #[arg(long, value_name = "NAME")]
    pub external_network: Option<String>,
    /// ibm: the resource group [default: the account's default one]
    #[arg(long, value_name = "NAME")]
    pub resource_group: Option<String>,
    /// ibm: `private` to reach IBM Cloud only through private endpoints
    #[arg(long, value_name = "KIND")]
    pub visibility: Option<String>,
    /// The account's name in the inventory [default: from its cloud]
    #[arg(long = "account", value_name = "NAME")]
    pub account_name: Option<String>,
}

impl AccountFlags {
    pub(super) fn auth_name(&self) -> Option<String> {
        self.auth.as_ref().map(name_of)
    }
}

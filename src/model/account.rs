//! One set of credentials and one project, with the catalog's facts filled in.

use std::sync::Arc;

use smol_str::SmolStr;

use super::region::Region;
use crate::catalog::{self, Auth, Cloud, Endpoint, Preset};
use crate::names::snake_case;
use crate::source::Span;
use crate::yaml::Node;

pub struct Account {
    pub key: SmolStr,
    pub span: Span,
    pub node: Node,
    pub cloud: &'static Cloud,
    pub auth: Auth,
    /// What its `subsidiary` picks.
    pub endpoint: Option<&'static Endpoint>,
    pub preset: Option<&'static Preset>,
    pub regions: Vec<Arc<Region>>,
}

impl Account {
    /// The start of its aliases, modules and variables.
    pub fn prefix(&self) -> String {
        snake_case(&self.key).into()
    }

    pub fn project(&self) -> Option<&str> {
        self.node.text_of("project")
    }

    /// What tells its project from another: the ID, or the text of the `{ref}` that gives it.
    pub fn project_name(&self) -> Option<&str> {
        self.project()
            .or_else(|| self.node.get("project")?.text_of("ref"))
    }

    pub fn subsidiary(&self) -> Option<String> {
        self.node.text_of("subsidiary").map(str::to_ascii_uppercase)
    }

    /// The name or URL of the API that its account-wide provider calls.
    pub fn api_endpoint(&self) -> Option<&str> {
        match self.node.text_of("endpoint") {
            Some(written) => Some(written.trim_end_matches('/')),
            None => Some(&self.endpoint?.name),
        }
    }

    /// Its name in clouds.yaml, if it signs in from there.
    pub fn clouds_yaml(&self) -> Option<&str> {
        let name = self.node.get("auth")?.text_of("clouds_yaml");
        name.filter(|_| self.auth == Auth::CloudsYaml)
    }

    /// The Keystone URL, which may hold `{region}`. With clouds.yaml, that file decides.
    pub fn auth_url(&self) -> Option<&str> {
        if self.auth == Auth::CloudsYaml {
            return None;
        }
        let of_endpoint = self.endpoint.map(|endpoint| endpoint.auth_url.as_str());
        let of_preset = self.preset.map(|preset| preset.auth_url.as_str());
        let url = self
            .node
            .text_of("auth_url")
            .or(of_endpoint)
            .or(of_preset)?;
        Some(url.trim_end_matches('/'))
    }

    pub fn external_network(&self) -> Option<&str> {
        let written = self.node.text_of("external_network");
        written.or(self.cloud.external_network.as_deref())
    }

    /// Whether the provider calls the cloud's public endpoints, or its private ones.
    pub fn visibility(&self) -> &str {
        self.node.text_of("visibility").unwrap_or("public")
    }

    /// The regions that the catalog has for it. A private cloud has none.
    pub fn catalog(&self) -> Option<&'static [catalog::Region]> {
        if !self.cloud.regions.is_empty() {
            return Some(&self.cloud.regions);
        }
        match self.realm_endpoint() {
            Some(endpoint) => Some(&catalog::cloud_of(endpoint).regions),
            None => Some(&self.preset?.regions),
        }
    }

    /// The endpoint whose realm it is in. A plain OpenStack account that signs in at a known
    /// cloud has that cloud's regions, and the same traps.
    pub(super) fn realm_endpoint(&self) -> Option<&'static Endpoint> {
        self.endpoint
            .or_else(|| catalog::signing_in_at(self.node.text_of("auth_url")?))
    }
}

//! One set of credentials and one project, with the catalog's facts filled in.

use std::rc::Rc;

use heck::ToSnakeCase;

use super::region::{self, Region};
use crate::catalog::{self, Endpoint, OVH, PRESETS, Preset};
use crate::diagnostic::{Code, Diagnostics, error, warning};
use crate::providers;
use crate::source::Span;
use crate::yaml::{Node, Pair};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Cloud {
    #[default]
    Ovh,
    Openstack,
    Ibm,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Auth {
    Variables,
    ApplicationCredential,
    Oauth2,
    Env,
    CloudsYaml(String),
}

pub struct Account {
    pub key: Rc<str>,
    pub span: Span,
    pub node: Node,
    pub cloud: Cloud,
    pub auth: Auth,
    /// On OVHcloud, what the subsidiary picks.
    pub endpoint: Option<&'static Endpoint>,
    pub preset: Option<&'static Preset>,
    pub regions: Vec<Rc<Region>>,
}

/// Keys that only some clouds take.
const CLOUD_KEYS: [(&str, &[Cloud]); 11] = {
    use Cloud::{Ibm, Openstack, Ovh};
    [
        ("subsidiary", &[Ovh]),
        ("endpoint", &[Ovh]),
        ("preset", &[Openstack]),
        ("project", &[Ovh, Openstack]),
        ("auth_url", &[Ovh, Openstack]),
        ("domain", &[Ovh, Openstack]),
        ("external_network", &[Ovh, Openstack]),
        ("multiattach_types", &[Ovh, Openstack]),
        ("visibility", &[Ibm]),
        ("resource_group", &[Ibm]),
        ("account_id", &[Ibm]),
    ]
};

impl Cloud {
    pub const ALL: [Self; 3] = [Self::Ovh, Self::Openstack, Self::Ibm];

    pub fn name(self) -> &'static str {
        match self {
            Self::Ovh => "ovh",
            Self::Openstack => "openstack",
            Self::Ibm => "ibm",
        }
    }

    /// That of its sites, and then any that has one alias for the account.
    pub fn providers(self) -> &'static [&'static str] {
        match self {
            Self::Ovh => &["openstack", "ovh"],
            Self::Openstack => &["openstack"],
            Self::Ibm => &["ibm"],
        }
    }

    /// The provider that has an alias for each site.
    pub fn site_provider(self) -> &'static str {
        self.providers()[0]
    }

    /// Whether accounts configure this provider, rather than a stack's `providers`.
    pub fn has_provider(name: &str) -> bool {
        Self::ALL
            .iter()
            .any(|cloud| cloud.providers().contains(&name))
    }
}

impl Account {
    /// `None` when its cloud is not known.
    pub(super) fn resolve(pair: &Pair, diagnostics: &mut Diagnostics) -> Option<Self> {
        let node = &pair.value;
        super::resolver::check_complete("accounts", pair, diagnostics);
        let cloud = Cloud::ALL
            .into_iter()
            .find(|cloud| node.text_of("cloud") == Some(cloud.name()))?;
        let mut account = Self {
            key: pair.key.clone(),
            span: pair.span,
            node: node.clone(),
            cloud,
            auth: auth(node, cloud, diagnostics),
            endpoint: node
                .text_of("subsidiary")
                .and_then(|code| OVH.endpoint_of(code))
                .filter(|_| cloud == Cloud::Ovh),
            preset: node
                .text_of("preset")
                .and_then(catalog::preset)
                .filter(|_| cloud == Cloud::Openstack),
            regions: Vec::new(),
        };
        account.check_keys(diagnostics);
        match cloud {
            Cloud::Ovh => account.check_ovh(diagnostics),
            Cloud::Openstack => account.check_openstack(diagnostics),
            Cloud::Ibm => {}
        }
        account.regions = region::resolve(&account, diagnostics);
        if cloud == Cloud::Ibm {
            account.check_visibility(diagnostics);
        }
        Some(account)
    }

    /// The start of its aliases, modules and variables.
    pub fn prefix(&self) -> String {
        self.key.to_snake_case()
    }

    pub fn project(&self) -> Option<&str> {
        self.node.text_of("project")
    }

    pub fn subsidiary(&self) -> Option<String> {
        self.node.text_of("subsidiary").map(str::to_ascii_uppercase)
    }

    /// The `endpoint` of the ovh provider.
    pub fn api_endpoint(&self) -> Option<&str> {
        let written = self
            .node
            .text_of("endpoint")
            .map(|endpoint| endpoint.trim_end_matches('/'));
        written.or(self.endpoint.map(|endpoint| endpoint.name.as_str()))
    }

    /// The Keystone URL, which may hold `{region}`. With clouds.yaml, that file decides.
    pub fn auth_url(&self) -> Option<&str> {
        let known = self
            .endpoint
            .map(|endpoint| &endpoint.auth_url)
            .or(self.preset.map(|preset| &preset.auth_url));
        let url = self.node.text_of("auth_url").or(known.map(String::as_str));
        url.map(|url| url.trim_end_matches('/'))
            .filter(|_| !matches!(self.auth, Auth::CloudsYaml(_)))
    }

    pub fn external_network(&self) -> Option<&str> {
        self.node
            .text_of("external_network")
            .or_else(|| (self.cloud == Cloud::Ovh).then(|| OVH.external_network.as_str()))
    }

    /// Which of IBM Cloud's endpoints the provider calls.
    pub fn visibility(&self) -> &str {
        self.node.text_of("visibility").unwrap_or("public")
    }

    fn check_visibility(&self, diagnostics: &mut Diagnostics) {
        let detour = match self.visibility() {
            "private" => "to the private endpoint of us-south",
            "public-and-private" => "to the public endpoint",
            _ => return,
        };
        for region in self
            .regions
            .iter()
            .filter(|region| !region.facts.is_some_and(|facts| facts.private_platform))
        {
            let message = format!(
                "{} has no private endpoint for resource groups and service instances",
                region.name
            );
            let problem = warning(Code::MayFail, message).at(region.span);
            let problem = problem.label(
                self.node.span_of("visibility"),
                format!("the provider sends those calls {detour}"),
            );
            diagnostics
                .push(problem.help("make sure that the machine which runs Terraform can reach it"));
        }
    }

    fn check_keys(&self, diagnostics: &mut Diagnostics) {
        let foreign = CLOUD_KEYS
            .iter()
            .filter(|(_, clouds)| !clouds.contains(&self.cloud));
        let providers = self
            .node
            .pairs_of("provider_args")
            .filter(|pair| !self.cloud.providers().contains(&&*pair.key));
        for pair in foreign
            .filter_map(|(key, _)| self.node.pair(key))
            .chain(providers)
        {
            let message = format!(
                "`{}` does not apply to `cloud: {}`",
                pair.key,
                self.cloud.name()
            );
            diagnostics.push(
                error(Code::UnknownKey, message)
                    .at(pair.span)
                    .help("remove it"),
            );
        }
        for pair in self
            .node
            .pairs_of("provider_args")
            .filter_map(|provider| provider.value.pair("alias"))
        {
            diagnostics.push(
                error(Code::ReservedName, "scaffold names the aliases")
                    .at(pair.span)
                    .help("remove `alias`"),
            );
        }
        if let Some(url) = self.node.get("auth_url")
            && url
                .text()
                .is_some_and(|url| url.trim_end_matches('/').ends_with("/v2.0"))
        {
            let problem = error(
                Code::AuthUrl,
                "this is the URL of Keystone v2, which clouds no longer serve",
            );
            diagnostics.push(problem.at(url.span).help("end it in `/v3`"));
        }
    }

    fn check_ovh(&self, diagnostics: &mut Diagnostics) {
        for (key, what) in [
            ("subsidiary", "such as FR, CA or US"),
            ("project", "the 32-digit ID in the control panel"),
        ] {
            if !self.node.has(key) {
                let problem = error(
                    Code::MissingKey,
                    format!("an OVHcloud account needs `{key}`"),
                )
                .at(self.span);
                diagnostics.push(problem.help(format!("add `{key}`: {what}")));
            }
        }
        if self
            .project()
            .is_some_and(|project| !providers::is_project_id(project))
        {
            let problem = error(
                Code::InvalidValue,
                "`project` must be 32 hexadecimal digits",
            )
            .at(self.node.span_of("project"));
            diagnostics.push(
                problem.help("use the project's ID (OS_TENANT_ID in its openrc), not its name"),
            );
        }
        let (Some(code), span) = (
            self.node.text_of("subsidiary"),
            self.node.span_of("subsidiary"),
        ) else {
            return;
        };
        let Some(endpoint) = self.endpoint else {
            let problem = error(
                Code::UnknownSubsidiary,
                format!("OVHcloud has no subsidiary `{code}`"),
            )
            .at(span);
            let meant = if code.eq_ignore_ascii_case("uk") {
                "GB"
            } else {
                ""
            };
            return diagnostics.push(problem.suggest(meant, OVH.subsidiaries()));
        };
        let by_url = self
            .node
            .text_of("auth_url")
            .and_then(|url| OVH.signing_in_at(url));
        if let Some(other) = by_url.filter(|other| other.realm != endpoint.realm) {
            let problem = error(
                Code::AuthUrl,
                format!("{} does not serve subsidiary {code}", other.auth_url),
            );
            let problem = problem.at(self.node.span_of("auth_url")).label(
                span,
                format!("this account signs in at {}", endpoint.auth_url),
            );
            diagnostics.push(problem.help("remove `auth_url`; the subsidiary gives it"));
        }
        let written = self.api_endpoint().unwrap_or_default();
        if let Some(other) = OVH
            .endpoint(written)
            .filter(|other| other.name != endpoint.name)
        {
            let problem = error(
                Code::AuthUrl,
                format!("{} does not serve subsidiary {code}", other.name),
            );
            let problem = problem
                .at(self.node.span_of("endpoint"))
                .label(span, format!("this account uses {}", endpoint.name));
            diagnostics.push(problem.help("remove `endpoint`; the subsidiary gives it"));
        }
        if self.auth == Auth::Oauth2 && written.contains('/') {
            let problem = error(
                Code::AuthMode,
                "the provider refuses OAuth2 when `endpoint` is a URL",
            );
            diagnostics.push(
                problem
                    .at(self.node.span_of("auth"))
                    .help("remove `endpoint`, or use `auth: variables`"),
            );
        }
    }

    fn check_openstack(&self, diagnostics: &mut Diagnostics) {
        if let Some(name) = self
            .node
            .text_of("preset")
            .filter(|_| self.preset.is_none())
        {
            let problem = error(Code::UnknownPreset, format!("there is no preset `{name}`"))
                .at(self.node.span_of("preset"));
            diagnostics
                .push(problem.suggest(name, PRESETS.iter().map(|preset| preset.name.as_str())));
        }
        let from_file = matches!(self.auth, Auth::CloudsYaml(_));
        if !from_file && !self.node.has("auth_url") && !self.node.has("preset") {
            let problem = error(
                Code::MissingKey,
                "this account does not say where to sign in",
            )
            .at(self.span);
            diagnostics
                .push(problem.help("add `auth_url`, `preset` or `auth: {clouds_yaml: NAME}`"));
        }
        if let Some(url) = self.node.get("auth_url").filter(|_| from_file) {
            let problem = warning(
                Code::AuthUrl,
                "clouds.yaml decides the auth URL, so this one is not used",
            );
            diagnostics.push(problem.at(url.span).help("remove `auth_url`"));
        }
        if self.auth == Auth::Variables && !self.node.has("project") {
            let problem = error(
                Code::MissingKey,
                "a user name and password do not decide the project",
            )
            .at(self.span);
            diagnostics.push(
                problem.help("add `project` with its ID, or use `auth: application_credential`"),
            );
        }
    }
}

fn auth(account: &Node, cloud: Cloud, diagnostics: &mut Diagnostics) -> Auth {
    let modes: &[(&str, Auth)] = &[
        ("variables", Auth::Variables),
        ("env", Auth::Env),
        ("application_credential", Auth::ApplicationCredential),
        ("oauth2", Auth::Oauth2),
    ];
    let offered = match cloud {
        Cloud::Ibm => &modes[..2],
        Cloud::Openstack => &modes[..3],
        Cloud::Ovh => modes,
    };
    let Some(node) = account.get("auth") else {
        return Auth::Variables;
    };
    let written = match node.text_of("clouds_yaml") {
        Some(name) if cloud != Cloud::Ibm => return Auth::CloudsYaml(name.to_owned()),
        Some(_) => "clouds_yaml",
        None => node.text().unwrap_or("env"),
    };
    let found = offered
        .iter()
        .find(|(name, _)| name.eq_ignore_ascii_case(written));
    found.map(|(_, mode)| mode.clone()).unwrap_or_else(|| {
        let problem = error(
            Code::AuthMode,
            format!("`{written}` is no way to sign in to {}", cloud.name()),
        )
        .at(node.span);
        diagnostics.push(match (written, cloud) {
            ("clouds_yaml", Cloud::Ovh | Cloud::Openstack) => {
                problem.help("name the cloud: `auth: {clouds_yaml: NAME}`")
            }
            _ => problem.suggest(written, offered.iter().map(|(name, _)| *name)),
        });
        Auth::Env
    })
}

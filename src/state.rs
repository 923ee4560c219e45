//! The engines' JSON: a state, and a plan. Both hold secrets, so no error quotes them.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::names::{Address, ProviderAddress, ResourceType};

/// A version 4 state, as `state pull` prints it.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct State {
    pub outputs: BTreeMap<String, Value>,
    pub resources: Vec<StateResource>,
}

#[derive(Deserialize)]
pub struct StateResource {
    pub module: Option<String>,
    pub mode: Mode,
    #[serde(rename = "type")]
    pub resource_type: ResourceType,
    pub name: String,
    /// `provider["HOST/NAMESPACE/NAME"].ALIAS`. Empty if each instance has its own.
    #[serde(default)]
    provider: String,
    #[serde(default)]
    pub instances: Vec<Instance>,
}

#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    Managed,
    Data,
    /// OpenTofu lists these in a plan.
    Ephemeral,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Instance {
    pub index_key: Value,
    pub attributes: Value,
    /// Paths into the attributes.
    pub sensitive_attributes: Vec<Value>,
    /// With `["KEY"]` after the alias, where OpenTofu's provider block has `for_each`.
    provider: Option<String>,
    status: Option<String>,
    deposed: Option<String>,
}

/// A plan, as `show -json` prints it.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct EnginePlan {
    pub resource_changes: Vec<ResourceChange>,
    pub resource_drift: Vec<ResourceChange>,
    pub planned_values: Value,
    pub prior_state: Value,
    pub errored: bool,
}

#[derive(Deserialize)]
pub struct ResourceChange {
    pub address: Address,
    pub previous_address: Option<Address>,
    /// Set for an object that a replacement left behind.
    pub deposed: Option<String>,
    pub mode: Mode,
    #[serde(rename = "type")]
    pub resource_type: ResourceType,
    pub change: Value,
}

impl State {
    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        const GET_ONE: &str = "use the output of `tofu state pull`";
        let json = json(bytes, GET_ONE)?;
        if json.get("encrypted_data").is_some() {
            Err(format!(
                "the state is encrypted; {GET_ONE}, which decrypts it"
            ))
        } else if json.get("format_version").is_some() {
            Err(format!(
                "this is `show -json` output, which lacks provider aliases; {GET_ONE}"
            ))
        } else if json.get("backend").is_some() {
            Err(format!(
                "this file holds a backend's settings, not a state; {GET_ONE}"
            ))
        } else if json["version"] != 4 {
            Err(format!("this is not a version 4 state; {GET_ONE}"))
        } else {
            typed(json)
        }
    }
}

impl StateResource {
    /// Without any instance key.
    pub fn address(&self) -> Address {
        let module = self
            .module
            .as_ref()
            .map_or(String::new(), |module| format!("{module}."));
        format!(
            "{module}{}{}.{}",
            if self.mode == Mode::Data { "data." } else { "" },
            self.resource_type,
            self.name
        )
        .into()
    }

    pub fn address_of(&self, instance: &Instance) -> Address {
        match &instance.index_key {
            Value::Null => self.address(),
            Value::String(key) => format!("{}[{}]", self.address(), crate::hcl::quote(key)).into(),
            key => format!("{}[{key}]", self.address()).into(),
        }
    }

    pub fn configuration(&self, instance: &Instance) -> Configuration {
        Configuration::parse(instance.provider.as_deref().unwrap_or(&self.provider))
    }
}

impl Instance {
    /// Tainted or deposed, so that the next plan destroys it whatever the code says.
    pub fn is_doomed(&self) -> bool {
        self.status.is_some() || self.deposed.is_some()
    }
}

/// The provider block that manages an instance.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Configuration {
    /// The module that holds the block. Empty for the root.
    module: String,
    /// Without its host if that is an engine's own, so that the other engine finds the provider too.
    pub source: String,
    pub address: ProviderAddress,
    /// Where OpenTofu's provider block has `for_each`.
    key: Option<String>,
}

impl Configuration {
    /// From `MODULE.provider["HOST/NAMESPACE/NAME"].ALIAS["KEY"]`.
    fn parse(text: &str) -> Self {
        let (module, rest) = text.rsplit_once("provider[\"").unwrap_or(("", text));
        let (source, rest) = rest.split_once("\"]").unwrap_or((rest, ""));
        let (alias, key) = rest
            .split_once('[')
            .map_or((rest, None), |(alias, key)| (alias, Some(key)));
        let name = source.rsplit('/').next().unwrap_or_default();
        let source = match source.split_once('/') {
            Some((host, rest)) if host.ends_with(".terraform.io") => rest,
            Some((host, rest)) if host.ends_with(".opentofu.org") => rest,
            _ => source,
        };
        Self {
            module: module.to_owned(),
            source: source.to_owned(),
            address: format!("{name}{alias}").into(),
            key: key.map(str::to_owned),
        }
    }

    /// Whether one plain block in the root can stand for it.
    pub fn is_plain(&self) -> bool {
        self.module.is_empty() && self.key.is_none()
    }
}

impl ResourceChange {
    pub fn actions(&self) -> Vec<&str> {
        let actions = self.change["actions"].as_array().into_iter().flatten();
        actions.filter_map(Value::as_str).collect()
    }

    /// Whether its list of actions is one that the engines document.
    pub fn has_known_actions(&self) -> bool {
        let actions = self.actions();
        self.change["actions"] == Value::from(actions.clone())
            && matches!(
                actions[..],
                ["no-op" | "read" | "create" | "update" | "delete" | "forget"]
                    | ["delete" | "forget", "create"]
                    | ["create", "delete" | "forget"]
            )
    }

    /// Its address, and the one that it moves from.
    pub fn addresses(&self) -> impl Iterator<Item = &Address> {
        std::iter::once(&self.address).chain(&self.previous_address)
    }

    pub fn before(&self, argument: &str) -> &Value {
        &self.change["before"][argument]
    }

    pub fn after(&self, argument: &str) -> &Value {
        &self.change["after"][argument]
    }

    /// Whether an argument gets another value, or one that is not known yet.
    pub fn changes(&self, argument: &str) -> bool {
        self.before(argument) != self.after(argument)
            || self.change["after_unknown"][argument] == true
    }

    /// The arguments and blocks that the provider gives as the cause of a replacement.
    pub fn forcing_arguments(&self) -> BTreeSet<&str> {
        let paths = self.change["replace_paths"]
            .as_array()
            .into_iter()
            .flatten();
        paths.filter_map(|path| path[0].as_str()).collect()
    }
}

impl EnginePlan {
    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        const GET_ONE: &str = "use the output of `tofu show -json PLANFILE`";
        let json = json(bytes, GET_ONE)?;
        if json.get("format_version").is_none() || json.get("planned_values").is_none() {
            return Err(format!("this is not a plan; {GET_ONE}"));
        }
        // A new minor version only adds keys. A new major one may put a destruction anywhere.
        let version = &json["format_version"];
        if !version.as_str().is_some_and(|text| text.starts_with("1.")) {
            return Err(format!(
                "the plan has format version {version}, and this scaffold reads only 1.x; upgrade scaffold, or read the plan yourself"
            ));
        }
        typed(json)
    }
}

fn json(bytes: &[u8], get_one: &str) -> Result<Value, String> {
    if bytes.starts_with(b"PK") {
        return Err(format!("this is a binary plan file; {get_one}"));
    }
    let text = crate::source::decode(bytes).map_err(|cause| cause.to_string())?;
    if text.trim().is_empty() {
        return Err(format!("it is empty; {get_one}"));
    }
    serde_json::from_str(&text).map_err(|cause| {
        let line = cause.line();
        if cause.is_eof() {
            format!("it is truncated at line {line}; {get_one}")
        } else {
            format!("it is not one JSON value (line {line}); {get_one}")
        }
    })
}

fn typed<T: DeserializeOwned>(json: Value) -> Result<T, String> {
    T::deserialize(json)
        .map_err(|_| "its resources are not in the form that the engines write".to_owned())
}

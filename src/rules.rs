//! The lifecycle table: what each Terraform resource type does when an argument changes.
//!
//! Templates say nothing of lifecycles. Rules are applied to what was rendered, by type, so a
//! user's template or raw resource gets the same ones as a built-in kind.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::catalog::embedded;

type Table = BTreeMap<String, Rule>;

static OPENSTACK: LazyLock<Table> =
    LazyLock::new(|| embedded(include_str!("rules/openstack.yaml")));
static OVH: LazyLock<Table> = LazyLock::new(|| embedded(include_str!("rules/ovh.yaml")));
static IBM: LazyLock<Table> = LazyLock::new(|| embedded(include_str!("rules/ibm.yaml")));
static OTHER: LazyLock<Table> = LazyLock::new(|| embedded(include_str!("rules/other.yaml")));
static HOLDS_DATA: LazyLock<Table> =
    LazyLock::new(|| embedded(include_str!("rules/holds_data.yaml")));
static NO_RULE: LazyLock<Rule> = LazyLock::new(Rule::default);

/// Other types, each with the arguments through which it uses a resource.
pub type Users = BTreeMap<String, Vec<String>>;

/// An argument is named by its path: `network` covers `network.uuid`.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rule {
    /// What destroying it loses. A type that has this is protected by default.
    pub protect: Option<String>,
    /// Creating it places an order.
    pub ordered: bool,
    pub import: Option<Import>,
    pub ignore: Vec<Ignore>,
    /// Ignored once imported, for good: the state never learns these.
    pub ignore_imported: Vec<Ignore>,
    pub replaces: Vec<String>,
    /// Planned as an update, but loses data, so `prevent_destroy` does not help.
    pub rebuilds: Vec<String>,
    /// The provider never sends a change, or sends one that always fails.
    pub never_applied: Vec<String>,
    /// Repeated blocks that are all alike, each with the argument that their number changes along with.
    pub counted_by: BTreeMap<String, String>,
    /// Numbers and versions.
    pub grows_only: Vec<String>,
    /// The provider keeps the present value when the argument is taken out.
    pub kept_when_unset: Vec<String>,
    /// Taking one of these out does not do what anyone means by it. Each path is exact.
    pub never_unset: BTreeMap<String, NeverUnset>,
    /// Attributes that only repeat an argument.
    pub repeats: BTreeMap<String, String>,
    /// What a user should hear when an argument changes.
    pub cautions: BTreeMap<String, String>,
    /// A list of regions; dropping one deletes the object there, in place.
    pub spans: Option<String>,
    /// Types that keep it from being deleted while they use it.
    pub held_by: Users,
    /// Types that find it again by its name, and are replaced once that has changed.
    pub name_kept_by: Users,
    /// Types that name it, and cannot be given it while two have that name.
    pub named_by: Users,
    /// Why it needs `create_before_destroy`.
    pub destroy_last: Option<String>,
    /// Attributes that are secrets.
    pub secrets: Vec<String>,
    pub routes: Routes,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ignore {
    pub args: Vec<String>,
    pub why: String,
    /// Only while this argument is set, and not to `false`.
    pub when: Option<String>,
    /// Each argument only while the code leaves it out.
    #[serde(default)]
    pub unset: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NeverUnset {
    pub why: String,
    /// With none, the way is to do it by hand.
    pub help: Option<String>,
    /// An argument that takes its place.
    pub unless: Option<String>,
    /// Destroying what it refers to unsets it.
    #[serde(default)]
    pub unless_destroyed: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Import {
    /// The provider's ID: `{id}` is the user's, any other name is an argument of the resource.
    /// Without `{id}` it follows from other imports. The default is `{id}` alone.
    pub id: Option<String>,
    pub form: IdForm,
    /// The argument that must equal the ID.
    pub is: Option<String>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum IdForm {
    #[default]
    Plain,
    Uuid,
    UuidPair,
    Number,
    Project,
    Vrack,
    PrivateNetwork,
    Crn,
}

/// OVH API routes, each as `METHOD /path`. `P` is the project's path, and `{id}` the object's ID.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Routes {
    pub read: Vec<String>,
    pub create: Vec<String>,
    pub update: Vec<String>,
    pub delete: Vec<String>,
    /// For the data source of the same name.
    pub lookup: Vec<String>,
}

impl Rule {
    /// Whether an imported resource ignores this for as long as the code leaves it out.
    pub fn ignores_unset(&self, path: &str) -> bool {
        self.ignore_imported
            .iter()
            .any(|ignore| ignore.unset && covers(&ignore.args, path))
    }
}

/// The provider of a resource type.
pub fn provider_of(resource_type: &str) -> &str {
    resource_type.split('_').next().unwrap_or_default()
}

pub fn find(resource_type: &str) -> Option<&'static Rule> {
    let table: &Table = match provider_of(resource_type) {
        "openstack" => &OPENSTACK,
        "ovh" => &OVH,
        "ibm" => &IBM,
        _ => &OTHER,
    };
    table.get(resource_type)
}

/// For a type that the table lacks, a rule that at most protects it.
pub fn of(resource_type: &str) -> &'static Rule {
    find(resource_type)
        .or_else(|| HOLDS_DATA.get(resource_type))
        .unwrap_or(&NO_RULE)
}

/// Whether one of `paths` is the argument, a block around it, or a part of its value.
pub fn covers(paths: &[String], argument: &str) -> bool {
    paths
        .iter()
        .any(|path| is_within(argument, path) || is_within(path, argument))
}

pub fn is_within(argument: &str, path: &str) -> bool {
    argument
        .strip_prefix(path)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

impl IdForm {
    /// What such an ID looks like, if this one does not.
    pub fn mismatch(self, id: &str) -> Option<&'static str> {
        let digits =
            |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
        let vrack = |text: &str| text.strip_prefix("pn-").is_some_and(digits);
        let (fits, form) = match self {
            Self::Plain => (!id.trim().is_empty(), "text that is not empty"),
            Self::Uuid => (is_uuid(id), "a UUID"),
            Self::UuidPair => (
                id.split_once('/')
                    .is_some_and(|(a, b)| is_uuid(a) && is_uuid(b)),
                "two UUIDs, NETWORK/SUBNET",
            ),
            Self::Number => (digits(id), "a number"),
            Self::Project => (is_project_id(id), "32 hexadecimal digits"),
            Self::Vrack => (vrack(id), "a service name such as pn-123456"),
            Self::PrivateNetwork => (
                id.split_once('_')
                    .is_some_and(|(a, b)| vrack(a) && digits(b)),
                "a name such as pn-123456_42",
            ),
            Self::Crn => (id.starts_with("crn:"), "a CRN"),
        };
        (!fits).then_some(form)
    }
}

pub fn is_uuid(text: &str) -> bool {
    text.split('-').map(str::len).eq([8, 4, 4, 4, 12]) && is_project_id(&text.replace('-', ""))
}

pub fn is_project_id(text: &str) -> bool {
    text.len() == 32 && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

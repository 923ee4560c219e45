//! What the catalog says of a backend. The data is in `backends.yaml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::embedded::embedded;

pub static BACKENDS: LazyLock<Vec<BackendType>> = LazyLock::new(|| embedded("backends"));

/// Settings, each with the environment variable that can stand in for it, if one can.
type Secrets = BTreeMap<String, Option<String>>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BackendType {
    pub name: String,
    pub keyed: Option<Keyed>,
    /// The settings that the engines take as nested blocks.
    pub blocks: Vec<String>,
    /// What a stack's README says to export.
    pub environment: Vec<String>,
    /// All that decides which state it opens. Other settings only say how to sign in, lock or retry.
    pub location: Vec<Coordinate>,
    /// Settings whose whole value is a secret.
    pub secrets: Secrets,
    /// Those of `secrets` that may be the path of a file instead.
    pub or_paths: Vec<String>,
    /// Settings that can have a secret inside, as a URL, a command line or a set of headers can.
    pub may_hold_secrets: Secrets,
}

/// The setting that tells stacks apart. Unless it is written, it is `PROJECT/STACK` and the suffix.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Keyed {
    pub setting: String,
    #[serde(default)]
    pub suffix: String,
}

/// One setting that decides where a state is.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Coordinate {
    /// A dot leads into a map or a block.
    pub setting: String,
    /// Another setting that says the same.
    pub or: Option<String>,
    pub form: Form,
    pub default: Option<String>,
    /// A host under this domain is where the backend goes anyway.
    pub default_domain: Option<String>,
    /// It has no default, and no environment variable can give it.
    pub required: bool,
    /// It continues the path that the setting before it begins.
    pub joined: bool,
    /// Changing it may lose the state, but two stacks that differ only in it still share one.
    pub only_moves: bool,
    /// It decides nothing once this earlier setting does.
    pub unless: Option<String>,
}

/// Which spellings of a value mean the same.
#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Form {
    #[default]
    Exact,
    /// Letter case does not count.
    Word,
    /// Within a bucket. Slashes at its ends or doubled, `.` and `..` do not count.
    Path,
    /// On the disk, from the stack's folder.
    File,
    /// A server, with or without a scheme.
    Host,
    /// A server and a path on it.
    Url,
    /// A PostgreSQL connection string, as a URL or as `key=value` pairs.
    Postgres,
}

pub fn backend_type(name: &str) -> Option<&'static BackendType> {
    BACKENDS.iter().find(|backend| backend.name == name)
}

//! The kinds of entries, as their schemas in `schemas/kinds/` describe them.

use std::sync::{LazyLock, OnceLock};

use include_dir::Dir;
use serde::Deserialize;
use serde_json::{Value, json};

use super::embedded::{COMMON, FILES, inline, merge_missing, read};
use super::whole::Schema;

/// Every kind, in the order of the generated code.
pub static KINDS: LazyLock<Vec<Kind>> = LazyLock::new(|| {
    let files = FILES.get_dir("kinds").into_iter().flat_map(Dir::files);
    let mut kinds: Vec<Kind> = files
        .map(|file| Kind::new(read(&file.path().to_string_lossy())))
        .collect();
    kinds.sort_by_key(|kind| kind.order);
    kinds
});

/// The `x-scaffold` of a schema in `schemas/kinds/`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Kind {
    #[serde(skip)]
    pub name: String,
    order: u32,
    /// None where the entry itself says.
    pub provider: Option<String>,
    pub scope: Scope,
    /// What `import` and `parts` call the main resource.
    pub part: String,
    /// Fields whose every member is a resource too.
    #[serde(default)]
    pub members: Vec<String>,
    /// Parts that are there to outlive the main resource, so `--replace` must name them.
    #[serde(default)]
    pub kept_parts: Vec<String>,
    /// Fields that make something, which an entry that is only looked up cannot.
    #[serde(default)]
    pub only_if_managed: Vec<String>,
    /// Whether `existing` can find one.
    #[serde(default)]
    pub lookup: bool,
    /// Whether it has no name in the cloud unless `name` gives one.
    #[serde(default)]
    pub unnamed: bool,
    /// Fields that may be a map by region, as a short form of `per_region`.
    #[serde(default)]
    pub by_region: Vec<String>,
    /// Fields that are a path, relative to the file that names it, for the engine to read.
    #[serde(default)]
    pub paths: Vec<String>,
    /// For a kind of machines: the keys of its output that may hold one's address, the best first.
    #[serde(default)]
    pub host_address: Vec<String>,
    #[serde(skip)]
    pub(super) file: Value,
    #[serde(skip)]
    schema: OnceLock<Schema>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scope {
    Site,
    Account,
    /// One resource for the account, and parts of it at each site.
    Spanning,
    /// The entry's type and its `in` decide.
    Any,
}

impl Kind {
    fn new(file: Value) -> Self {
        let kind =
            Self::deserialize(&file["x-scaffold"]).expect("a kind's schema has `x-scaffold`");
        Self {
            name: file["title"].as_str().unwrap_or_default().to_owned(),
            file,
            ..kind
        }
    }

    pub fn has_hosts(&self) -> bool {
        !self.host_address.is_empty()
    }

    /// An entry, or an override of one: the kind's own fields and those that all kinds share.
    pub fn schema(&self) -> &Schema {
        self.schema.get_or_init(|| {
            let mut properties = inline(&self.file["properties"]);
            merge_missing(&mut properties, inline(&COMMON["$defs"]["entry"]["properties"]));
            let required = self.file.get("required").cloned().unwrap_or(json!([]));
            let mut schema = json!({"type": "object", "required": required, "properties": null, "additionalProperties": false});
            // `json!` would copy them.
            schema["properties"] = properties;
            Schema { json: schema }
        })
    }
}

pub fn kind(name: &str) -> Option<&'static Kind> {
    KINDS.iter().find(|kind| kind.name == name)
}

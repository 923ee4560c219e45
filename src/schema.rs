//! The JSON Schemas in `schemas/`, which decide what an inventory may hold.
//!
//! Besides validating, they say which scalars are text, which may be computed and which name
//! another entry; see [`shape`].

mod editor;
mod errors;
mod shape;

use std::sync::{LazyLock, OnceLock};

use include_dir::{Dir, include_dir};
use jsonschema::Validator;
use serde::Deserialize;
use serde_json::{Value, json};

pub use editor::editor;

use crate::diagnostic::Diagnostics;
use crate::source::Span;
use crate::yaml::Node;

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/schemas");
static COMMON: LazyLock<Value> = LazyLock::new(|| read("common.json"));

/// Every kind, in the order of the generated code.
pub static KINDS: LazyLock<Vec<Kind>> = LazyLock::new(|| {
    let files = FILES.get_dir("kinds").into_iter().flat_map(Dir::files);
    let mut kinds: Vec<Kind> = files
        .map(|file| Kind::new(read(&file.path().to_string_lossy())))
        .collect();
    kinds.sort_by_key(|kind| kind.order);
    kinds
});

/// `inventory.yaml`, down to the keys of its entries.
pub static INVENTORY: LazyLock<Schema> = LazyLock::new(|| {
    let mut schema = inline(&read("inventory.json"));
    let key = inline(&COMMON["$defs"]["key"]);
    for kind in KINDS.iter() {
        let described = json!({"description": kind.file["description"], "type": "object"});
        let mut entries = described.clone();
        entries["propertyNames"] = key.clone();
        for section in ["stacks", "blueprints"] {
            schema["properties"][section]["additionalProperties"]["properties"][&kind.name] =
                entries.clone();
        }
        let stack = &mut schema["properties"]["stacks"]["additionalProperties"]["properties"];
        stack["defaults"]["properties"][&kind.name] = described;
    }
    Schema::new(schema)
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
    /// Whether `existing` can find one.
    #[serde(default)]
    pub lookup: bool,
    /// Whether it has no name in the cloud unless `name` gives one.
    #[serde(default)]
    pub unnamed: bool,
    /// Fields that may be a map by region, as a short form of `per_region`.
    #[serde(default)]
    pub by_region: Vec<String>,
    #[serde(skip)]
    file: Value,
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

    /// An entry, or an override of one: the kind's own fields and those that all kinds share.
    pub fn schema(&self) -> &Schema {
        self.schema.get_or_init(|| {
            let mut properties = inline(&self.file["properties"]);
            merge_missing(&mut properties, inline(&COMMON["$defs"]["entry"]["properties"]));
            let required = self.file.get("required").cloned().unwrap_or(json!([]));
            Schema::new(json!({
                "type": "object", "required": required, "properties": properties, "additionalProperties": false,
            }))
        })
    }
}

/// Whether the text can be the key of an account, a stack or an entry.
pub fn is_key(text: &str) -> bool {
    jsonschema::draft7::is_valid(&COMMON["$defs"]["key"], &text.into())
}

pub fn kind(name: &str) -> Option<&'static Kind> {
    KINDS.iter().find(|kind| kind.name == name)
}

/// Its only `$ref` is `#`, for overrides. It is compiled when first used, since most runs need few kinds.
pub struct Schema {
    pub json: Value,
    validator: OnceLock<Validator>,
}

impl Schema {
    fn new(json: Value) -> Self {
        Self {
            json,
            validator: OnceLock::new(),
        }
    }

    /// Gives each scalar its type, and reports and marks invalid what does not fit. Missing keys
    /// pass, since a blueprint or an override may yet supply them.
    pub fn check(&'static self, node: &Node, diagnostics: &mut Diagnostics) -> Node {
        let shaped = shape::shape(node, &self.json, &self.json);
        errors::wrong_values(&self.json, self.validator(), shaped, diagnostics)
    }

    /// Reports the keys that a complete value lacks. `owner` is the key that names the value.
    pub fn check_complete(&self, node: &Node, owner: Span, diagnostics: &mut Diagnostics) {
        errors::missing_keys(&self.json, self.validator(), node, owner, diagnostics);
    }

    fn validator(&self) -> &Validator {
        self.validator
            .get_or_init(|| jsonschema::draft7::new(&self.json).expect("embedded schemas compile"))
    }
}

fn read(path: &str) -> Value {
    let file = FILES.get_file(path).expect("the schema is embedded");
    serde_json::from_slice(file.contents()).expect("embedded schemas are JSON")
}

/// Replaces each reference to `common.json` by what it names; keywords beside it win.
fn inline(schema: &Value) -> Value {
    let Value::Object(keywords) = schema else {
        return schema.clone();
    };
    let shared = schema["$ref"]
        .as_str()
        .and_then(|target| target.split_once("#/$defs/"));
    let is_kept = |key: &str| key != "$schema" && (key != "$ref" || shared.is_none());
    let kept = keywords.iter().filter(|(key, _)| is_kept(key));
    let mut inlined: Value = kept
        .map(|(key, value)| (key.clone(), inline(value)))
        .collect();
    if let Some((_, name)) = shared {
        merge_missing(&mut inlined, inline(&COMMON["$defs"][name]));
    }
    inlined
}

fn merge_missing(object: &mut Value, more: Value) {
    if let (Value::Object(object), Value::Object(more)) = (object, more) {
        for (key, value) in more {
            object.entry(key).or_insert(value);
        }
    }
}

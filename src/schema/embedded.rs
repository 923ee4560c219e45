//! The files of `schemas/`, which are built into the program.

use std::sync::LazyLock;

use include_dir::{Dir, include_dir};
use serde_json::Value;

pub(super) static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/schemas");
pub(super) static COMMON: LazyLock<Value> = LazyLock::new(|| read("common.json"));

pub(super) fn read(path: &str) -> Value {
    let file = FILES.get_file(path).expect("the schema is embedded");
    serde_json::from_slice(file.contents()).expect("embedded schemas are JSON")
}

/// Replaces each reference to `common.json` by what it names; keywords beside it win, and
/// properties beside it are added.
pub(super) fn inline(schema: &Value) -> Value {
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
        let shared = inline(&COMMON["$defs"][name]);
        if let Some(own) = inlined.get_mut("properties") {
            merge_missing(own, shared["properties"].clone());
        }
        merge_missing(&mut inlined, shared);
    }
    inlined
}

pub(super) fn merge_missing(object: &mut Value, more: Value) {
    if let (Value::Object(object), Value::Object(more)) = (object, more) {
        for (key, value) in more {
            object.entry(key).or_insert(value);
        }
    }
}

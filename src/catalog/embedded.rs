//! Reads the data files beside this one, which `build.rs` has turned into JSON.

use include_dir::{Dir, include_dir};
use serde::de::DeserializeOwned;

static FOLDER: Dir = include_dir!("$OUT_DIR/catalog");

/// The content of `NAME.yaml`.
pub(super) fn embedded<T: DeserializeOwned>(name: &str) -> T {
    let file = FOLDER.get_file(format!("{name}.json"));
    let json = file.expect("the catalog has this file").contents();
    serde_json::from_slice(json).expect("embedded data fits its type")
}

//! The derived tables in `src/providers`, which the stand-in serves.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

pub fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src/providers")
}

/// A provider's rows, by `TYPE` or `data.TYPE`.
pub fn of(provider: &str) -> Value {
    let text = fs::read(folder().join(format!("{provider}.json"))).unwrap();
    serde_json::from_slice(&text).unwrap()
}

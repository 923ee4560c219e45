//! The embedded files of the tables. A new one is found without being registered.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use include_dir::{Dir, File, include_dir};

pub(super) static DERIVED: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/providers");
/// `build.rs` has turned each YAML file into JSON.
pub(super) static WRITTEN: Dir = include_dir!("$OUT_DIR/providers");

/// One half of a provider's table, which is read when it is first asked for.
pub(super) struct Half<T> {
    file: &'static File<'static>,
    content: OnceLock<T>,
}

impl<T> Half<T> {
    pub fn get_or_read(&self, read: fn(&'static str) -> T) -> &T {
        self.content
            .get_or_init(|| read(self.file.contents_utf8().expect("a table is text")))
    }
}

/// A folder's JSON files, by provider.
pub(super) fn halves<T>(folder: &'static Dir) -> BTreeMap<&'static str, Half<T>> {
    let mut halves = BTreeMap::new();
    for file in folder.files() {
        let name = file.path().to_str().unwrap_or_default();
        if let Some(provider) = name.strip_suffix(".json") {
            let content = OnceLock::new();
            halves.insert(provider, Half { file, content });
        }
    }
    halves
}

//! The projects in `examples/`, for `scaffold new --example`.

use std::collections::BTreeMap;

use include_dir::{Dir, include_dir};

static EXAMPLES: Dir = include_dir!("$CARGO_MANIFEST_DIR/examples");

pub fn names() -> impl Iterator<Item = &'static str> {
    EXAMPLES
        .dirs()
        .filter_map(|example| example.path().to_str())
}

/// The text of an example's files, by their paths in the project.
pub fn files(name: &str) -> BTreeMap<String, String> {
    let mut files = BTreeMap::new();
    let mut folders = Vec::from_iter(EXAMPLES.get_dir(name));
    while let Some(folder) = folders.pop() {
        folders.extend(folder.dirs());
        for file in folder.files() {
            if let Ok(path) = file.path().strip_prefix(name)
                && let Some(text) = file.contents_utf8()
            {
                files.insert(path.to_string_lossy().into_owned(), text.to_owned());
            }
        }
    }
    files
}

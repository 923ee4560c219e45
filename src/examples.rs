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
    let mut folders: Vec<&Dir> = EXAMPLES.get_dir(name).into_iter().collect();
    while let Some(folder) = folders.pop() {
        folders.extend(folder.dirs());
        let text = |file: &include_dir::File| {
            Some((
                file.path().strip_prefix(name).ok()?.to_str()?.to_owned(),
                file.contents_utf8()?.to_owned(),
            ))
        };
        files.extend(folder.files().filter_map(text));
    }
    files
}

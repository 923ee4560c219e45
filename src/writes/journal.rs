//! What a run leaves behind if it is interrupted, so that the next one can finish its work.

use std::collections::BTreeSet;

use crate::folder::{self, Folder};
use crate::limits;

/// Lists the files that a run is about to change, so that the next run knows them for its own.
pub const JOURNAL: &str = ".scaffold-journal";

const MARKER_ENDING: &str = "/_incomplete.tf";

/// The file that stands in a root while it is being changed, so that no engine can plan it.
pub fn marker_in(root: &str) -> String {
    format!("{root}{MARKER_ENDING}")
}

/// The root that `path` marks, if it is a marker.
pub fn marked_root(path: &str) -> Option<&str> {
    path.strip_suffix(MARKER_ENDING)
}

/// The files that an interrupted run may have left half done.
pub fn read(folder: &dyn Folder) -> BTreeSet<String> {
    let text = folder
        .text(JOURNAL, limits::RECORD_BYTES)
        .unwrap_or_default();
    text.lines()
        .filter(|path| could_be_generated(path))
        .map(str::to_owned)
        .collect()
}

/// What the journal names may be deleted, so it is not believed about any other kind of file.
fn could_be_generated(path: &str) -> bool {
    folder::stays_inside(path) && (path.ends_with(".tf") || path.ends_with("/README.md"))
}

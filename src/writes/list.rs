//! The files that a run changes.

use std::collections::BTreeSet;
use std::time::Duration;

use crate::{secret, source};

/// `--check`, `--dry-run`, `--diff` and writing all read this.
#[derive(Default)]
pub struct Writes {
    /// What the next run reads: the inventory's files and the lock, in the order to write them.
    pub inputs: Vec<FileChange>,
    pub generated: Vec<FileChange>,
    /// The folders of the stacks that change.
    pub roots: BTreeSet<String>,
}

impl Writes {
    pub fn is_empty(&self) -> bool {
        self.inputs.is_empty() && self.roots.is_empty()
    }

    pub fn all(&self) -> impl Iterator<Item = &FileChange> {
        self.inputs.iter().chain(&self.generated)
    }
}

/// The text of a file before and after a run. `None` means that the file does not exist.
pub struct FileChange {
    pub path: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

impl FileChange {
    /// A unified diff, with anything that looks like a secret starred out.
    pub fn diff(&self) -> String {
        let before = self.before.as_deref();
        let after = self.after.as_deref();
        let [old, new] = [before, after].map(|text| source::lines(text.unwrap_or_default()));
        // Past the timeout the diff is still right, only longer than it need be.
        let diff = similar::TextDiff::configure()
            .timeout(Duration::from_secs(2))
            .newline_terminated(true)
            .diff_slices(&old, &new);
        let text = diff
            .unified_diff()
            .header(&self.diff_name("a", before), &self.diff_name("b", after))
            .to_string();
        secret::mask(&text)
    }

    fn diff_name(&self, side: &str, text: Option<&str>) -> String {
        match text {
            Some(_) => format!("{side}/{}", self.path),
            None => "/dev/null".to_owned(),
        }
    }
}

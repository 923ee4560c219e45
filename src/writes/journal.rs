//! What a run leaves behind if it is interrupted, so that the next one can finish its work.
//!
//! The journal has a line for each generated file that the run changes. An edit of several
//! inventory files cannot be written at one stroke, so each of those has a line of JSON too.

use std::collections::{BTreeMap, BTreeSet};
use std::io::ErrorKind;

use serde::Deserialize;
use serde_json::json;

use super::list::{FileChange, Writes};
use crate::folder::{self, Folder};
use crate::{limits, lock};

/// Lists the files that a run is about to change, so that the next run knows them for its own.
pub const JOURNAL: &str = ".scaffold-journal";

pub const MARKER: &str = "_incomplete.tf";

/// The file that stands in a root while it is being changed, so that no engine can plan it.
pub fn marker_in(root: &str) -> String {
    format!("{root}/{MARKER}")
}

/// The root that `path` marks, if it is a marker.
pub fn marked_root(path: &str) -> Option<&str> {
    path.strip_suffix(MARKER)?.strip_suffix('/')
}

#[derive(Default)]
pub struct Journal {
    /// The markers and generated files that may be half done.
    pub paths: BTreeSet<String>,
    pub edited: Vec<EditedFile>,
    /// Why the journal says nothing, though it is there.
    pub damage: Option<String>,
}

#[derive(Deserialize)]
pub struct EditedFile {
    pub path: String,
    /// The digest of its old text. `None` for a new file.
    before: Option<String>,
    after: String,
}

impl Journal {
    /// The journal of these writes. Empty if they are safe without one.
    pub fn text(writes: &Writes) -> String {
        let mut text = String::new();
        for root in &writes.roots {
            text += &format!("{}\n", marker_in(root));
        }
        for change in &writes.generated {
            text += &format!("{}\n", change.path);
        }
        let inputs = writes.inputs.iter();
        let edited: Vec<&FileChange> = inputs.filter(|file| file.path != lock::FILE).collect();
        if edited.len() > 1 {
            for file in edited {
                let before = file.before.as_deref().map(lock::digest);
                let line = json!({"path": file.path, "before": before, "after": file.after});
                text += &format!("{line}\n");
            }
        }
        text
    }

    /// Empty if no run was interrupted.
    pub fn read(folder: &dyn Folder) -> Self {
        let journal = match folder.text(JOURNAL, limits::RECORD_BYTES) {
            Ok(text) => Self::parse(&text),
            Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(Self::default()),
            Err(cause) => Err(cause.to_string()),
        };
        journal.unwrap_or_else(|damage| Self {
            damage: Some(damage),
            ..Self::default()
        })
    }

    fn parse(text: &str) -> Result<Self, String> {
        let mut journal = Self::default();
        for (line, number) in text.lines().zip(1..) {
            match serde_json::from_str::<EditedFile>(line) {
                Ok(file) if could_be_edited(&file.path) => journal.edited.push(file),
                Err(_) if could_be_generated(line) => drop(journal.paths.insert(line.to_owned())),
                _ => return Err(format!("line {number} is not one that scaffold writes")),
            }
        }
        Ok(journal)
    }

    /// The new text of each file that the edit did not reach. An edit that reached no file, or
    /// that the user has taken back, is dropped.
    pub fn rest_of_edit(&self, folder: &dyn Folder) -> BTreeMap<String, String> {
        if !self.edited.iter().any(|file| file.is_written(folder)) {
            return BTreeMap::new();
        }
        let unwritten = self.edited.iter().filter(|file| file.is_untouched(folder));
        unwritten
            .map(|file| (file.path.clone(), file.after.clone()))
            .collect()
    }

    /// The files of the edit that have been changed since, so that nothing shows if it reached them.
    pub fn changed_since(&self, folder: &dyn Folder) -> Vec<&str> {
        let files = self.edited.iter();
        files
            .filter(|file| !file.is_written(folder) && !file.is_untouched(folder))
            .map(|file| file.path.as_str())
            .collect()
    }
}

impl EditedFile {
    fn is_written(&self, folder: &dyn Folder) -> bool {
        let text = folder.text(&self.path, limits::FILE_BYTES);
        text.is_ok_and(|text| text == self.after)
    }

    fn is_untouched(&self, folder: &dyn Folder) -> bool {
        match folder.text(&self.path, limits::FILE_BYTES) {
            Ok(text) => Some(lock::digest(&text)) == self.before,
            Err(cause) => cause.kind() == ErrorKind::NotFound && self.before.is_none(),
        }
    }
}

/// What the journal names may be deleted, so it is not believed about any other kind of file.
fn could_be_generated(path: &str) -> bool {
    folder::stays_inside(path) && (path.ends_with(".tf") || path.ends_with("/README.md"))
}

/// A journal can come with a clone, so it must not reach git's own files.
fn could_be_edited(path: &str) -> bool {
    let mut names = path.split('/');
    folder::stays_inside(path) && !names.any(|name| name.eq_ignore_ascii_case(".git"))
}

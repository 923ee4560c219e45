//! What `region remove` took out of the inventory, so that `region add` can take it back.
//!
//! Until the destruction is applied the objects still exist, and only their old overrides fit them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use similar::{DiffTag, TextDiff};

use super::digest::digest;
use crate::{secret, source};

/// By each file's path.
#[derive(Clone, Serialize, Deserialize)]
pub struct Undo(BTreeMap<String, FileUndo>);

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct FileUndo {
    /// That of the edited text. Once the file has changed again, its lines no longer fit.
    digest: String,
    /// The first edited line, the one after the last, and the text that stood there.
    lines: Vec<(usize, usize, String)>,
}

impl Undo {
    /// Each file is given as its path, its old text and its new one. `None` if it would hold a secret.
    pub fn of<'a>(files: impl Iterator<Item = (&'a str, &'a str, &'a str)>) -> Option<Self> {
        let mut undo = BTreeMap::new();
        for (path, old, new) in files {
            let [old_lines, new_lines] = [old, new].map(source::lines);
            let mut lines = Vec::new();
            for operation in TextDiff::from_slices(&new_lines, &old_lines).ops() {
                let (tag, edited, original) = operation.as_tag_tuple();
                if tag != DiffTag::Equal {
                    lines.push((edited.start, edited.end, old_lines[original].concat()));
                }
            }
            if lines.iter().any(|(_, _, text)| secret::mask(text) != *text) {
                return None;
            }
            undo.insert(
                path.to_owned(),
                FileUndo {
                    digest: digest(&new.replace('\r', "")),
                    lines,
                },
            );
        }
        Some(Self(undo))
    }

    /// The old text of each file. `None` unless `read` gives each as the edit left it.
    pub fn restored<'a>(
        &self,
        read: impl Fn(&str) -> Option<&'a str>,
    ) -> Option<BTreeMap<String, String>> {
        let mut texts = BTreeMap::new();
        for (path, file) in &self.0 {
            let text = read(path).filter(|text| digest(&text.replace('\r', "")) == file.digest)?;
            let edited = source::lines(text);
            let (mut old, mut copied) = (String::new(), 0);
            for (start, end, original) in &file.lines {
                old += &(edited.get(copied..*start)?.concat() + original);
                copied = *end;
            }
            texts.insert(path.clone(), old + &edited.get(copied..)?.concat());
        }
        Some(texts)
    }
}

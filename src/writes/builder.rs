//! Holds the files of each stack against the disk, and collects the differences.

use std::collections::{BTreeMap, BTreeSet};
use std::io::ErrorKind;

use super::audit;
use super::interruption::Interruption;
use super::list::{FileChange, Writes};
use super::written::Written;
use super::{journal, local_state, own_files};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, WayOut, error};
use crate::folder::Folder;
use crate::lock::{self, StackRecord};
use crate::{limits, render};

pub struct WritesBuilder<'a> {
    folder: &'a dyn Folder,
    /// The folder of the stacks' folders.
    output: &'a str,
    /// Overwrite generated files that were edited.
    force: bool,
    interruption: Interruption,
    /// The files that an interrupted run was changing, and that no stack has claimed yet.
    half_done: BTreeSet<String>,
    writes: Writes,
}

impl<'a> WritesBuilder<'a> {
    pub fn new(folder: &'a dyn Folder, output: &'a str, force: bool) -> Self {
        let interruption = Interruption::find(folder, output);
        Self {
            folder,
            output,
            force,
            half_done: interruption.half_done(folder),
            interruption,
            writes: Writes::default(),
        }
    }

    /// Whether an interrupted run was changing this root.
    pub fn is_interrupted(&self, root: &str) -> bool {
        self.half_done.contains(&journal::marker_in(root))
    }

    /// Whether this run changes a root, once its stack has been added.
    pub fn changes(&self, root: &str) -> bool {
        self.writes.roots.contains(root) || self.is_interrupted(root)
    }

    /// Adds one stack, and records its files' digests. With no `wanted` files, the stack goes.
    pub fn stack(
        &mut self,
        old: Option<&Written>,
        new: &mut StackRecord,
        wanted: BTreeMap<String, String>,
        diagnostics: &mut Diagnostics,
    ) {
        let first_change = self.writes.generated.len();
        new.files = wanted
            .iter()
            .map(|(name, text)| (name.clone(), lock::digest(text)))
            .collect();
        for (name, text) in wanted {
            let digest = old.and_then(|old| old.files.get(&name));
            self.file_in(&new.folder, &name, digest, Some(text), diagnostics);
        }
        if let Some(old) = old {
            self.delete_unwanted(old, new, diagnostics);
            let changes = &self.writes.generated[first_change..];
            if !self.force {
                diagnostics.extend(
                    changes
                        .iter()
                        .find_map(|change| audit::lost_line(old, change)),
                );
            }
            own_files::check(self.folder, old, new, &self.half_done, diagnostics);
            diagnostics.extend(local_state::left_behind(self.folder, old, &new.folder));
        }
        for name in new.files.keys() {
            self.half_done.remove(&format!("{}/{name}", new.folder));
        }
    }

    /// What an interrupted run wrote or meant to delete, and no stack wants, goes now.
    pub fn finish(mut self, diagnostics: &mut Diagnostics) -> Writes {
        let mut unclaimed = self.half_done.clone();
        for change in &self.writes.generated {
            unclaimed.remove(&change.path);
        }
        for path in unclaimed {
            if let Some(root) = journal::marked_root(&path) {
                self.writes.roots.insert(root.to_owned());
            } else if let Some(change) = self.change(path, None, None, diagnostics) {
                self.writes.generated.push(change);
            }
        }
        if !self.force {
            diagnostics.extend(self.interruption.refusal(&self.writes));
        }
        diagnostics.extend(self.interruption.doubt_about_edit(self.folder));
        diagnostics.extend(local_state::stranded(
            self.folder,
            self.output,
            &self.writes.roots,
        ));
        self.writes
    }

    /// Whether the generated code in a root is exactly these files.
    pub fn holds_exactly(&self, root: &str, wanted: &BTreeMap<String, String>) -> bool {
        let mut found = BTreeMap::new();
        for pattern in ["*.tf", "modules/*/*.tf"] {
            for path in self.folder.find(root, pattern).unwrap_or_default() {
                if let Some(text) = self.generated_text(&path, limits::RECORD_BYTES) {
                    found.insert(path[root.len() + 1..].to_owned(), text);
                }
            }
        }
        let wanted_code = wanted.iter().filter(|(name, _)| name.ends_with(".tf"));
        found.iter().eq(wanted_code)
    }

    /// Generated code that no record accounts for: the lock is missing, or has lost a stack.
    pub fn unrecorded_roots(&self, output: &str, recorded: &BTreeSet<&str>) -> Vec<String> {
        let mut roots = Vec::new();
        for path in self
            .folder
            .find(output, "*/versions.tf")
            .unwrap_or_default()
        {
            if let Some(root) = path.strip_suffix("/versions.tf")
                && !recorded.contains(root)
                && !self.half_done.contains(&path)
                && self.generated_text(&path, limits::FILE_BYTES).is_some()
            {
                roots.push(root.to_owned());
            }
        }
        roots
    }

    /// The text of a file, if it opens with scaffold's header.
    fn generated_text(&self, path: &str, limit: u64) -> Option<String> {
        let text = self.folder.text(path, limit).ok()?.replace("\r\n", "\n");
        render::is_generated(&text).then_some(text)
    }

    fn delete_unwanted(&mut self, old: &Written, new: &StackRecord, diagnostics: &mut Diagnostics) {
        // When a stack's folder changes, the user may or may not have moved the old files along.
        for root in BTreeSet::from([&old.folder, &new.folder]) {
            for (name, digest) in &old.files {
                let is_wanted = *root == new.folder && new.files.contains_key(name);
                if !is_wanted {
                    self.file_in(root, name, Some(digest), None, diagnostics);
                }
            }
        }
    }

    fn file_in(
        &mut self,
        root: &str,
        name: &str,
        digest: Option<&String>,
        after: Option<String>,
        diagnostics: &mut Diagnostics,
    ) {
        if let Some(change) = self.change(format!("{root}/{name}"), digest, after, diagnostics) {
            self.writes.generated.push(change);
            self.writes.roots.insert(root.to_owned());
        }
    }

    /// `None` if the file is already right, or may not be changed. `digest` is the lock's.
    fn change(
        &self,
        path: String,
        digest: Option<&String>,
        after: Option<String>,
        diagnostics: &mut Diagnostics,
    ) -> Option<FileChange> {
        let bytes = match self.folder.read(&path, limits::RECORD_BYTES) {
            Ok(bytes) => Some(bytes),
            Err(cause) if cause.kind() == ErrorKind::NotFound => None,
            Err(cause) => {
                let message = format!("cannot read {path}: {cause}");
                diagnostics.push(error(Code::UnreadableFile, message));
                return None;
            }
        };
        // Most files are unchanged, and those need no decoding.
        if bytes.as_deref() == after.as_deref().map(str::as_bytes) {
            return None;
        }
        // A checkout with CRLF, or an editor's byte order mark, is no edit.
        let before = bytes.map(|bytes| encoding_rs::UTF_8.decode(&bytes).0.replace("\r\n", "\n"));
        if before == after {
            return None;
        }
        let change = FileChange {
            path,
            before,
            after,
        };
        if let Some(refusal) = self.refusal(&change, digest) {
            diagnostics.push(refusal);
            return None;
        }
        Some(change)
    }

    /// scaffold overwrites and deletes only what it wrote.
    fn refusal(&self, change: &FileChange, digest: Option<&String>) -> Option<Diagnostic> {
        let text = change.before.as_ref()?;
        if self.half_done.contains(&change.path) || (digest.is_some() && lock::has_conflict(text)) {
            return None;
        }
        match digest {
            None if render::is_generated(text) => Some(not_recorded(&change.path)),
            None => Some(not_ours(&change.path)),
            Some(digest) if !self.force && lock::digest(text) != *digest => Some(edited(change)),
            Some(_) => None,
        }
    }
}

fn not_recorded(path: &str) -> Diagnostic {
    let message = format!(
        "{path} is generated code, and {} has no line for it",
        lock::FILE
    );
    error(Code::FileNotOurs, message)
        .help("if the lock has lost a line, restore it from git; otherwise delete the file")
}

fn not_ours(path: &str) -> Diagnostic {
    let message = format!("{path} is in the way, and scaffold did not write it");
    error(Code::FileNotOurs, message).help("rename it: your own files may have any other name")
}

fn edited(change: &FileChange) -> Diagnostic {
    error(
        Code::FileEdited,
        format!("{} was edited by hand", change.path),
    )
    .note(format!(
        "generating would do this:\n{}",
        change.diff().trim_end()
    ))
    .help("move the edit into the inventory (`args`, `blocks`), or into a file of your own")
    .way_out(WayOut::OverwriteEdit)
}

//! Generated files against those on disk: what to write and delete, and what stands in the way.

use std::collections::{BTreeMap, BTreeSet};
use std::io::ErrorKind;

use crate::diagnostic::{Code, Diagnostics, WayOut, error, list};
use crate::folder::{self, Folder};
use crate::lock::{self, StackRecord};
use crate::names::Address;
use crate::{limits, render, secret};

/// Stands in a root while it is being changed, so that no engine can plan it.
pub const INCOMPLETE: &str = "_incomplete.tf";
/// Lists the files that a run is about to change, so that the next run knows them for its own.
pub const JOURNAL: &str = ".scaffold-journal";

pub struct FileChange {
    pub path: String,
    /// `None` for a file that does not exist.
    pub before: Option<String>,
    pub after: Option<String>,
}

/// `--check`, `--dry-run`, `--diff` and writing all read this.
#[derive(Default)]
pub struct Plan {
    /// The inventory's files and the lock, in the order to write them.
    pub records: Vec<FileChange>,
    pub files: Vec<FileChange>,
    /// The folders of the stacks that change.
    pub roots: BTreeSet<String>,
}

impl FileChange {
    pub fn diff(&self) -> String {
        let name = |text: &Option<String>, side: &str| {
            text.as_ref()
                .map_or("/dev/null".to_owned(), |_| format!("{side}/{}", self.path))
        };
        let [before, after] =
            [&self.before, &self.after].map(|text| text.as_deref().unwrap_or_default());
        let diff = similar::TextDiff::configure()
            .timeout(std::time::Duration::from_secs(2))
            .diff_lines(before, after);
        secret::mask(
            &diff
                .unified_diff()
                .header(&name(&self.before, "a"), &name(&self.after, "b"))
                .to_string(),
        )
    }
}

impl Plan {
    pub fn is_empty(&self) -> bool {
        self.records.is_empty() && self.roots.is_empty()
    }
}

pub struct Planner<'a> {
    folder: &'a dyn Folder,
    /// Overwrite generated files that were edited.
    force: bool,
    /// What an interrupted run left half done.
    journal: BTreeSet<String>,
    pub plan: Plan,
}

impl<'a> Planner<'a> {
    pub fn new(folder: &'a dyn Folder, force: bool) -> Self {
        let journal = folder
            .text(JOURNAL, limits::RECORD_BYTES)
            .unwrap_or_default();
        let is_ours = |path: &&str| {
            folder::stays_inside(path) && (path.ends_with(".tf") || path.ends_with("/README.md"))
        };
        Self {
            folder,
            force,
            journal: journal.lines().filter(is_ours).map(str::to_owned).collect(),
            plan: Plan::default(),
        }
    }

    /// Whether an interrupted run was changing this root.
    pub fn is_interrupted(&self, root: &str) -> bool {
        self.journal.contains(&format!("{root}/{INCOMPLETE}"))
    }

    /// Plans one stack, and records its files' digests. With no `wanted` files, the stack goes.
    pub fn stack(
        &mut self,
        old: Option<&Written>,
        new: &mut StackRecord,
        wanted: BTreeMap<String, String>,
        diagnostics: &mut Diagnostics,
    ) {
        let changes = self.plan.files.len();
        new.files = wanted
            .iter()
            .map(|(name, text)| (name.clone(), lock::digest(text)))
            .collect();
        let digest_of = |name: &str| old.and_then(|old| old.files.get(name));
        for (name, text) in wanted {
            self.file(
                format!("{}/{name}", new.folder),
                digest_of(&name),
                Some(text),
                diagnostics,
            );
        }
        if let Some(old) = old {
            let folders: BTreeSet<&String> = [&old.folder, &new.folder].into();
            for (root, (name, digest)) in folders
                .into_iter()
                .flat_map(|root| old.files.iter().map(move |file| (root, file)))
            {
                if *root != new.folder || !new.files.contains_key(name) {
                    self.file(format!("{root}/{name}"), Some(digest), None, diagnostics);
                }
            }
            self.check_own_files(old, new, diagnostics);
        }
        for name in new.files.keys() {
            self.journal.remove(&format!("{}/{name}", new.folder));
        }
        let roots = old.map(|old| &old.folder).into_iter().chain([&new.folder]);
        let is_changed = |root: &&String| {
            self.plan.files[changes..]
                .iter()
                .any(|change| change.path.starts_with(&format!("{root}/")))
        };
        let changed: Vec<String> = roots.filter(is_changed).cloned().collect();
        self.plan.roots.extend(changed);
    }

    /// What an interrupted run wrote or meant to delete, and no stack wants, goes now.
    pub fn finish(mut self, diagnostics: &mut Diagnostics) -> Plan {
        let planned: BTreeSet<String> = self
            .plan
            .files
            .iter()
            .filter(|_| !self.journal.is_empty())
            .map(|change| change.path.clone())
            .collect();
        for path in &self.journal - &planned {
            match path.strip_suffix(&format!("/{INCOMPLETE}")) {
                Some(root) => drop(self.plan.roots.insert(root.to_owned())),
                None => self.file(path, None, None, diagnostics),
            }
        }
        self.plan
    }

    fn file(
        &mut self,
        path: String,
        recorded: Option<&String>,
        after: Option<String>,
        diagnostics: &mut Diagnostics,
    ) {
        let before = match self.folder.read(&path, limits::RECORD_BYTES) {
            Ok(bytes)
                if after
                    .as_ref()
                    .is_some_and(|after| after.as_bytes() == bytes) =>
            {
                return;
            }
            // A checkout with CRLF, or an editor's byte order mark, is no edit.
            Ok(bytes) => Some(encoding_rs::UTF_8.decode(&bytes).0.replace("\r\n", "\n")),
            Err(cause) if cause.kind() == ErrorKind::NotFound => None,
            Err(cause) => {
                return diagnostics.push(error(
                    Code::UnreadableFile,
                    format!("cannot read {path}: {cause}"),
                ));
            }
        };
        if before == after {
            return;
        }
        let change = FileChange {
            path,
            before,
            after,
        };
        match (
            change
                .before
                .as_ref()
                .filter(|_| !self.journal.contains(&change.path)),
            recorded,
        ) {
            (Some(_), None) => {
                let problem = error(
                    Code::FileNotOurs,
                    format!(
                        "{} is in the way, and scaffold did not write it",
                        change.path
                    ),
                );
                diagnostics.push(problem.help("rename it: your own files may have any other name"));
            }
            (Some(text), Some(digest)) if lock::digest(text) != *digest && !self.force => {
                let problem = error(
                    Code::FileEdited,
                    format!("{} was edited by hand", change.path),
                );
                let problem = problem.note(format!(
                    "generating would do this:\n{}",
                    change.diff().trim_end()
                ));
                let problem = problem
                    .help("move the edit into the inventory (`args`, `blocks`), or into a file of your own");
                diagnostics.push(problem.way_out(WayOut::OverwriteEdit));
            }
            _ => self.plan.files.push(change),
        }
    }

    /// A user's file in a module that is no longer called would have its resources destroyed.
    fn check_own_files(&self, old: &Written, new: &StackRecord, diagnostics: &mut Diagnostics) {
        let is_moved = old.folder != new.folder;
        let is_forgotten = |module: &str| {
            new.forgotten_modules
                .contains(&Address::of_module(module.trim_start_matches("modules/")))
        };
        let modules = old
            .files
            .keys()
            .filter_map(|name| name.strip_suffix("/versions.tf"));
        let left = modules.filter(|module| {
            is_moved
                || (!new.files.contains_key(&format!("{module}/versions.tf"))
                    && !is_forgotten(module))
        });
        let mut folders: Vec<String> = left
            .map(|module| format!("{}/{module}", old.folder))
            .collect();
        let is_destroyed = new.removed_stack
            && new
                .removed
                .values()
                .any(|resource| resource.fate != Some(lock::Fate::Forget));
        folders
            .extend((is_moved || (is_destroyed && !old.removed_stack)).then(|| old.folder.clone()));
        for folder in folders {
            let is_code = |path: &String| {
                [".tf", ".tf.json", ".tofu", ".tofu.json"]
                    .iter()
                    .any(|ending| path.ends_with(ending))
            };
            let is_generated = |path: &String| {
                old.files.contains_key(&path[old.folder.len() + 1..]) || self.journal.contains(path)
            };
            let own: Vec<String> = self
                .folder
                .find(&folder, "*")
                .unwrap_or_default()
                .into_iter()
                .filter(|path| is_code(path) && !is_generated(path))
                .collect();
            if !own.is_empty() {
                let problem = error(
                    Code::OwnFilesInTheWay,
                    format!("{folder} is going away, and holds files of yours"),
                );
                let help = "move them to the module that takes its place, with `moved` blocks for their resources, or delete them";
                diagnostics.push(problem.note(list(own)).help(help));
            }
        }
    }

    /// Whether the generated code in a root is exactly these files.
    pub fn holds_exactly(&self, root: &str, wanted: &BTreeMap<String, String>) -> bool {
        let found = ["*.tf", "modules/*/*.tf"]
            .into_iter()
            .flat_map(|pattern| self.folder.find(root, pattern).unwrap_or_default());
        let read = |path: String| {
            Some((
                self.folder
                    .text(&path, limits::RECORD_BYTES)
                    .ok()?
                    .replace("\r\n", "\n"),
                path,
            ))
        };
        let generated = found
            .filter_map(read)
            .filter(|(text, _)| render::is_generated(text));
        let generated: BTreeMap<String, String> = generated
            .map(|(text, path)| (path[root.len() + 1..].to_owned(), text))
            .collect();
        generated
            .iter()
            .eq(wanted.iter().filter(|(name, _)| name.ends_with(".tf")))
    }

    /// Generated code that no record accounts for: the lock is missing, or has lost a stack.
    pub fn unrecorded_roots(&self, output: &str, recorded: &BTreeSet<&str>) -> Vec<String> {
        let found = self
            .folder
            .find(output, "*/versions.tf")
            .unwrap_or_default();
        let roots = found
            .iter()
            .filter_map(|path| Some((path.strip_suffix("/versions.tf")?, path)));
        let unknown =
            roots.filter(|(root, path)| !recorded.contains(root) && !self.journal.contains(*path));
        let generated = unknown.filter(|(_, path)| {
            self.folder
                .text(path, limits::FILE_BYTES)
                .is_ok_and(|text| render::is_generated(&text))
        });
        generated.map(|(root, _)| root.to_owned()).collect()
    }
}

/// What the lock says was written for a stack.
pub struct Written {
    folder: String,
    files: BTreeMap<String, String>,
    removed_stack: bool,
}

impl From<&StackRecord> for Written {
    fn from(record: &StackRecord) -> Self {
        Self {
            folder: record.folder.clone(),
            files: record.files.clone(),
            removed_stack: record.removed_stack,
        }
    }
}

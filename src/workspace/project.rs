//! A project's folder, which one run has at a time.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use super::disk::Disk;
use super::links;
use super::read::about;
use super::steps::{Step, steps, temporary_for};
use crate::folder::{Folder, Overlay};
use crate::inventory;
use crate::writes::{JOURNAL, Journal, Writes};

pub struct Workspace {
    pub root: PathBuf,
    /// The files that an interrupted edit did not reach. They are read with their new text, so that
    /// no command sees half an edit, and the next write puts that text on disk.
    pub rest_of_edit: BTreeMap<String, String>,
    /// The locked folder. Another run waits until this one is dropped.
    _turn: File,
}

impl Workspace {
    /// The project that holds `start`.
    pub fn find(start: &Path, on_wait: impl FnOnce()) -> io::Result<Self> {
        let start = start.canonicalize().map_err(about(start))?;
        for folder in start.ancestors() {
            if folder.join(inventory::FILE).exists() {
                return Self::open(folder, on_wait);
            }
        }
        let hint = if start.join("inventory.yml").exists() {
            "rename inventory.yml"
        } else {
            "`scaffold new DIR` starts a project"
        };
        Err(io::Error::other(format!(
            "there is no {} in {} or above it; {hint}",
            inventory::FILE,
            start.display()
        )))
    }

    /// A file that the command line names, as the inventory would.
    pub fn path_of(&self, file: &Path) -> io::Result<String> {
        let whole = file.canonicalize()?;
        let inside = whole.strip_prefix(&self.root).ok().and_then(Path::to_str);
        let outside =
            || io::Error::other("copy it into the project, so that every checkout has it");
        Ok(inside.ok_or_else(outside)?.replace(MAIN_SEPARATOR, "/"))
    }

    /// `on_wait` is called if another run has the project.
    pub fn open(root: &Path, on_wait: impl FnOnce()) -> io::Result<Self> {
        let turn = File::open(root).map_err(about(root))?;
        if turn.try_lock().is_err() {
            on_wait();
            turn.lock().map_err(about(root))?;
        }
        let disk = Disk(root);
        Ok(Self {
            root: root.to_owned(),
            rest_of_edit: Journal::read(&disk).rest_of_edit(&disk),
            _turn: turn,
        })
    }

    /// `progress` hears how many steps are done, of how many.
    pub fn write(&self, writes: &Writes, progress: &mut dyn FnMut(usize, usize)) -> io::Result<()> {
        let mut steps = steps(writes);
        steps.splice(..0, self.steps_left_over(writes));
        links::refuse(&self.root, steps.iter().map(Step::path))?;
        for (done, step) in steps.iter().enumerate() {
            progress(done, steps.len());
            self.run(step)?;
        }
        Ok(())
    }

    /// What an interrupted run left to do, and only its journal knows, before that is replaced.
    fn steps_left_over(&self, writes: &Writes) -> Vec<Step<'_>> {
        let mut steps = Vec::new();
        if !self.root.join(JOURNAL).exists() {
            return steps;
        }
        for (path, text) in &self.rest_of_edit {
            steps.push(Step::Replace(path, text.into()));
        }
        for file in Journal::read(self).edited {
            steps.push(Step::Delete(temporary_for(&file.path).into()));
        }
        if writes.roots.is_empty() {
            steps.push(Step::Delete(JOURNAL.into()));
        }
        steps
    }

    fn with_rest_of_edit<'a>(&'a self, disk: &'a Disk) -> Overlay<'a> {
        Overlay {
            files: &self.rest_of_edit,
            under: Some(disk),
        }
    }

    /// Writes a file unless something is at its path, and says whether it did.
    pub fn add(&self, path: &str, text: &str) -> io::Result<bool> {
        if fs::symlink_metadata(self.root.join(path)).is_ok() {
            return Ok(false);
        }
        links::refuse(&self.root, [path])?;
        self.run(&Step::Replace(path, text.into()))?;
        Ok(true)
    }

    fn run(&self, step: &Step) -> io::Result<()> {
        step.run(&self.root).map_err(about(Path::new(step.path())))
    }
}

impl Folder for Workspace {
    fn read(&self, path: &str, limit: u64) -> io::Result<Vec<u8>> {
        self.with_rest_of_edit(&Disk(&self.root)).read(path, limit)
    }

    fn glob(&self, pattern: &glob::Pattern) -> io::Result<Vec<String>> {
        self.with_rest_of_edit(&Disk(&self.root)).glob(pattern)
    }
}

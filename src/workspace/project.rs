//! A project's folder, which one run has at a time.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::links;
use super::read::{about, read_limited};
use super::steps::{Step, steps};
use crate::folder::Folder;
use crate::inventory;
use crate::writes::Writes;

pub struct Workspace {
    pub root: PathBuf,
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

    /// `on_wait` is called if another run has the project.
    pub fn open(root: &Path, on_wait: impl FnOnce()) -> io::Result<Self> {
        let turn = File::open(root).map_err(about(root))?;
        if turn.try_lock().is_err() {
            on_wait();
            turn.lock().map_err(about(root))?;
        }
        Ok(Self {
            root: root.to_owned(),
            _turn: turn,
        })
    }

    /// `progress` hears how many steps are done, of how many.
    pub fn write(&self, writes: &Writes, progress: &mut dyn FnMut(usize, usize)) -> io::Result<()> {
        let steps = steps(writes);
        links::refuse(&self.root, steps.iter().map(Step::path))?;
        for (done, step) in steps.iter().enumerate() {
            progress(done, steps.len());
            self.run(step)?;
        }
        Ok(())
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
        let path = self.root.join(path);
        // Opening a pipe would wait for ever.
        if !fs::metadata(&path)?.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        read_limited(File::open(path)?, limit)
    }

    fn glob(&self, pattern: &glob::Pattern) -> io::Result<Vec<String>> {
        let root = glob::Pattern::escape(&self.root.to_string_lossy());
        // As in a shell, `*` does not match a hidden file, such as an editor's swap file.
        let options = glob::MatchOptions {
            require_literal_leading_dot: true,
            ..Default::default()
        };
        let matches = glob::glob_with(&format!("{root}/{pattern}"), options);
        let mut paths = Vec::new();
        for path in matches.map_err(io::Error::other)? {
            let path = path.map_err(io::Error::other)?;
            if let Ok(relative) = path.strip_prefix(&self.root)
                && path.is_file()
            {
                paths.push(relative.to_string_lossy().into_owned());
            }
        }
        paths.sort();
        Ok(paths)
    }
}

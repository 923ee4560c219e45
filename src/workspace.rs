//! A project on disk: its reads and writes.

mod steps;

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

pub use steps::{Step, steps};

use crate::folder::Folder;
use crate::inventory;
use crate::plan::Plan;

pub struct Workspace {
    pub root: PathBuf,
    /// The locked folder. Another run waits until this one is dropped.
    _turn: File,
}

impl Workspace {
    /// The project that holds `start`.
    pub fn find(start: &Path, on_wait: impl FnOnce()) -> io::Result<Self> {
        let start = start.canonicalize().map_err(about(start))?;
        let root = start
            .ancestors()
            .find(|folder| folder.join(inventory::FILE).exists())
            .ok_or_else(|| {
                let hint = if start.join("inventory.yml").exists() {
                    "rename inventory.yml"
                } else {
                    "`scaffold new DIR` starts a project"
                };
                io::Error::other(format!(
                    "there is no {} in {} or above it; {hint}",
                    inventory::FILE,
                    start.display()
                ))
            })?;
        Self::open(root, on_wait)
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
    pub fn write(&self, plan: &Plan, progress: &mut dyn FnMut(usize, usize)) -> io::Result<()> {
        let steps = steps(plan);
        self.refuse_links(&steps)?;
        for (done, step) in steps.iter().enumerate() {
            progress(done, steps.len());
            step.run(&self.root)
                .map_err(about(Path::new(step.path())))?;
        }
        Ok(())
    }

    /// Writes a file unless something is at its path, and says whether it did.
    pub fn add(&self, path: &str, text: &str) -> io::Result<bool> {
        if fs::symlink_metadata(self.root.join(path)).is_ok() {
            return Ok(false);
        }
        let steps = [Step::Replace(path.into(), text.into())];
        self.refuse_links(&steps)?;
        steps[0]
            .run(&self.root)
            .map(|()| true)
            .map_err(about(Path::new(path)))
    }

    /// A link could lead a write or a deletion out of the project.
    fn refuse_links(&self, steps: &[Step]) -> io::Result<()> {
        let mut exists: HashMap<&str, bool> = HashMap::new();
        for whole in steps.iter().map(Step::path) {
            // From the top down, since nothing is under a folder that is not there yet.
            for path in whole
                .match_indices('/')
                .map(|(at, _)| &whole[..at])
                .chain([whole])
            {
                if !exists.contains_key(path) {
                    let found = fs::symlink_metadata(self.root.join(path)).ok();
                    if found.as_ref().is_some_and(fs::Metadata::is_symlink) {
                        return Err(io::Error::other(format!(
                            "{path} is a symbolic link, and scaffold writes through none"
                        )));
                    }
                    exists.insert(path, found.is_some());
                }
                if !exists[path] {
                    break;
                }
            }
        }
        Ok(())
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
        let options = glob::MatchOptions {
            require_literal_leading_dot: true,
            ..Default::default()
        };
        let mut paths = Vec::new();
        for path in
            glob::glob_with(&format!("{root}/{pattern}"), options).map_err(io::Error::other)?
        {
            let path = path.map_err(io::Error::other)?;
            paths.extend(
                path.strip_prefix(&self.root)
                    .ok()
                    .filter(|_| path.is_file())
                    .map(|path| path.to_string_lossy().into_owned()),
            );
        }
        paths.sort();
        Ok(paths)
    }
}

/// A file named on the command line, or standard input for `-`.
pub fn read_argument(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let read = if path == "-" {
        read_limited(io::stdin(), limit)
    } else {
        File::open(path).and_then(|file| read_limited(file, limit))
    };
    read.map_err(about(path))
}

pub fn read_limited(source: impl Read, limit: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(8 << 10);
    source.take(limit + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit {
        return Err(io::Error::other(format!(
            "it is larger than the limit of {} MiB",
            limit >> 20
        )));
    }
    Ok(bytes)
}

/// Names the path in an error.
pub fn about(path: &Path) -> impl FnOnce(io::Error) -> io::Error + '_ {
    move |cause| io::Error::new(cause.kind(), format!("{}: {cause}", path.display()))
}

//! Puts a new project's CI job where the forge looks, which may be above the project.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use super::terminal;
use crate::starter::{Answers, Job, Repository};
use crate::workspace::{self, Workspace};
use crate::writes::FileChange;

pub struct PlacedJob {
    pub job: Job,
    /// The top of the repository, or the project if it is in none.
    top: PathBuf,
    /// The project's folder, from the top.
    folder: PathBuf,
}

impl PlacedJob {
    /// `root` is the project's folder, which must exist. `None` if no job is wanted.
    pub fn new(root: &Path, answers: &Answers) -> io::Result<Option<Self>> {
        let root = root.canonicalize().map_err(workspace::about(root))?;
        // In a worktree or a submodule, `.git` is a file.
        let found = root.ancestors().find(|top| top.join(".git").exists());
        let top = found.unwrap_or(&root).to_owned();
        let folder = root
            .strip_prefix(&top)
            .map_err(io::Error::other)?
            .to_owned();
        let name = folder.to_string_lossy();
        let repository = Repository {
            folder: if name.is_empty() { "." } else { &name },
            has: &|path| found.is_some() && top.join(path).symlink_metadata().is_ok(),
        };
        let job = Job::new(answers, &repository);
        Ok(job.map(|job| Self { job, top, folder }))
    }

    /// A job in the project's own folder is written with its other files.
    pub fn add_if_inside(&self, files: &mut BTreeMap<String, String>) {
        if let Some(path) = self.path_in_project() {
            files.insert(path.to_string_lossy().into_owned(), self.job.text.clone());
        }
    }

    /// Returns the new file, by its path from the project.
    pub fn write_if_outside(&self) -> io::Result<Option<FileChange>> {
        if self.path_in_project().is_some() {
            return Ok(None);
        }
        let Job { path, text, .. } = &self.job;
        let is_written = Workspace::open(&self.top, terminal::say_waiting)?.add(path, text)?;
        let up = "../".repeat(self.folder.iter().count());
        Ok(is_written.then(|| FileChange {
            path: format!("{up}{path}"),
            before: None,
            after: Some(text.clone()),
        }))
    }

    fn path_in_project(&self) -> Option<&Path> {
        Path::new(&self.job.path).strip_prefix(&self.folder).ok()
    }
}

//! A project as one git commit has it. This is the only place that runs git.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use crate::folder::{Folder, MATCHING};

pub struct Revision {
    /// The project's folder.
    root: PathBuf,
    /// The commit's full ID.
    commit: String,
}

impl Revision {
    /// `name` is whatever git takes for a commit, such as `origin/main` or `HEAD~2`.
    pub fn find(root: &Path, name: &str) -> io::Result<Self> {
        let wanted = format!("{name}^{{commit}}");
        let output = git(
            root,
            &[
                "rev-parse",
                "--verify",
                "--quiet",
                "--end-of-options",
                &wanted,
            ],
        )?;
        let commit = String::from_utf8_lossy(&output.stdout).trim().to_owned();
        // `^NAME` verifies too, and is no commit.
        if output.status.success() && !commit.starts_with('^') {
            return Ok(Self {
                root: root.to_owned(),
                commit,
            });
        }
        let cause = match String::from_utf8_lossy(&output.stderr).trim() {
            "" => "a shallow clone may need `git fetch` first".to_owned(),
            said => said.to_owned(),
        };
        Err(io::Error::other(format!(
            "git knows no revision `{name}`: {cause}"
        )))
    }

    fn output(&self, arguments: &[&str]) -> io::Result<Vec<u8>> {
        let output = git(&self.root, arguments)?;
        if output.status.success() {
            return Ok(output.stdout);
        }
        Err(io::Error::other(
            String::from_utf8_lossy(&output.stderr).trim().to_owned(),
        ))
    }
}

impl Folder for Revision {
    fn read(&self, path: &str, limit: u64) -> io::Result<Vec<u8>> {
        // A line is `MODE TYPE ID SIZE`, and then the path.
        let listing = self.output(&["ls-tree", "--long", &self.commit, "--", path])?;
        let listing = String::from_utf8_lossy(&listing);
        let [_, "blob", id, size, ..] = listing.split_whitespace().collect::<Vec<_>>()[..] else {
            return Err(ErrorKind::NotFound.into());
        };
        if size.parse::<u64>().is_ok_and(|size| size > limit) {
            return Err(ErrorKind::FileTooLarge.into());
        }
        self.output(&["cat-file", "blob", id])
    }

    fn glob(&self, pattern: &glob::Pattern) -> io::Result<Vec<String>> {
        let listing = self.output(&["ls-tree", "-r", "-z", "--name-only", &self.commit])?;

        let paths = String::from_utf8_lossy(&listing);
        let matching = paths
            .split('\0')
            .filter(|path| pattern.matches_with(path, MATCHING));
        Ok(matching.map(str::to_owned).collect())
    }
}

fn git(root: &Path, arguments: &[&str]) -> io::Result<Output> {
    let mut command = Command::new("git");
    command
        .arg("--literal-pathspecs")
        .args(arguments)
        .current_dir(root)
        .stdin(Stdio::null());
    command
        .output()
        .map_err(|cause| io::Error::other(format!("cannot run git: {cause}")))
}

//! A project under git. Both suites use this.

// Each suite uses its own part of it.
#![allow(dead_code)]

use std::process::Command;

use crate::project::Project;

impl Project {
    /// Commits the project as it stands, on the branch `main`.
    pub fn under_git(&self) -> &Self {
        self.write(".gitignore", ".terraform*\n*.tfstate*\n");
        self.git("init --initial-branch main").commit()
    }

    pub fn commit(&self) -> &Self {
        self.git("add --all")
            .git("commit --allow-empty --message edit")
    }

    #[track_caller]
    pub fn git(&self, arguments: &str) -> &Self {
        self.try_git(arguments)
            .unwrap_or_else(|said| panic!("git {arguments}: {said}"));
        self
    }

    /// Its output, which is the error if it fails.
    pub fn try_git(&self, arguments: &str) -> Result<String, String> {
        let output = Command::new("git")
            .args(["-c", "user.name=test", "-c", "user.email=test@example.org"])
            .args(arguments.split(' '))
            .current_dir(self.path(""))
            .env("GIT_CONFIG_GLOBAL", "/dev/null")
            .env("GIT_EDITOR", "true")
            .output()
            .expect("git is installed");
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        if output.status.success() {
            Ok(out.trim().to_owned())
        } else {
            Err(out + &err)
        }
    }

    /// Edits the inventory, generates with these flags, and commits.
    #[track_caller]
    pub fn commit_edit(&self, from: &str, to: &str, flags: &str) -> &Self {
        self.edit(from, to)
            .run(format!("generate {flags}").trim())
            .ok();
        self.commit()
    }

    /// Runs a command that generates, and commits.
    #[track_caller]
    pub fn commit_run(&self, command: &str) -> &Self {
        self.run(command).ok();
        self.commit()
    }

    /// The merge must leave conflicts, and none of them in the inventory.
    #[track_caller]
    pub fn merge_with_conflicts(&self, branch: &str) -> &Self {
        let said = self.try_git(&format!("merge {branch}")).unwrap_err();
        assert!(
            said.contains("conflict in scaffold.lock")
                && !said.contains("conflict in inventory.yaml"),
            "{said}"
        );
        self
    }
}

//! A project in a temporary folder, and the binary run in it. Both suites use this.

// Each suite uses its own part of it.
#![allow(dead_code)]

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

pub const BINARY: &str = env!("CARGO_BIN_EXE_scaffold");

pub struct Project(tempfile::TempDir);

pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    pub fn empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With this inventory, and a public key at keys/ops.pub.
    pub fn new(inventory: &str) -> Self {
        let project = Self::empty();
        project.write("inventory.yaml", inventory);
        project.write(
            "keys/ops.pub",
            include_str!("../examples/us-keypairs/keys/ops.pub"),
        );
        project
    }

    pub fn generated(inventory: &str) -> Self {
        let project = Self::new(inventory);
        project.run("generate").ok();
        project
    }

    /// An example's files, not generated yet.
    pub fn example(name: &str) -> Self {
        let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples");
        Self::of_folder(&examples.join(name))
    }

    pub fn of_folder(folder: &Path) -> Self {
        let (project, files) = (Self::empty(), tree(folder));
        assert!(!files.is_empty(), "{} has no files", folder.display());
        files
            .iter()
            .for_each(|(path, text)| project.write(path, text));
        project
    }

    pub fn example_names() -> Vec<String> {
        let folders = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("examples")).unwrap();
        folders
            .map(|folder| folder.unwrap().file_name().into_string().unwrap())
            .collect()
    }

    pub fn copy(&self) -> Self {
        let copy = Self::empty();
        self.tree()
            .iter()
            .for_each(|(path, text)| copy.write(path, text));
        if self.has(".git/objects") {
            let copied = Command::new("cp")
                .arg("-R")
                .args([self.path(".git"), copy.path("")])
                .status();
            assert!(copied.unwrap().success());
        }
        copy
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), content).unwrap();
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_else(|cause| panic!("{path}: {cause}"))
    }

    pub fn has(&self, path: &str) -> bool {
        self.path(path).exists()
    }

    /// Replaces text in the inventory.
    #[track_caller]
    pub fn edit(&self, from: &str, to: &str) -> &Self {
        self.edit_file("inventory.yaml", from, to)
    }

    #[track_caller]
    pub fn edit_file(&self, path: &str, from: &str, to: &str) -> &Self {
        let text = self.read(path);
        assert!(text.contains(from), "{path} has no `{from}`:\n{text}");
        self.write(path, text.replace(from, to));
        self
    }

    /// Every file but those of the engines.
    pub fn tree(&self) -> BTreeMap<String, String> {
        tree(self.0.path())
    }

    /// The same without the lock's counts of past runs, which no later edit takes back.
    pub fn tree_without_counts(&self) -> BTreeMap<String, String> {
        let mut tree = self.tree();
        for count in ["edition", "born", "replacements", "migrations"] {
            let Some(lock) = tree.get_mut("scaffold.lock") else {
                break;
            };
            let key = format!(",\"{count}\":");
            let pieces = lock
                .split(&key)
                .map(|piece| piece.trim_start_matches(|c: char| c.is_ascii_digit()));
            *lock = pieces.collect();
        }
        tree
    }

    /// No program is found, so the result does not depend on the machine. A repository needs git.
    fn search_path(&self) -> std::ffi::OsString {
        let is_repository = self.has(".git/objects");
        std::env::var_os("PATH")
            .filter(|_| is_repository)
            .unwrap_or_default()
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(BINARY);
        command
            .current_dir(self.0.path())
            .env_remove("CLICOLOR_FORCE")
            .env("PATH", self.search_path())
            .stdin(Stdio::null());
        command
    }

    /// The arguments are split at spaces.
    pub fn run(&self, arguments: &str) -> Run {
        self.run_with(&arguments.split_whitespace().collect::<Vec<_>>(), "")
    }

    pub fn run_with(&self, arguments: &[&str], input: &str) -> Run {
        let mut command = self.command();
        let mut child = command
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        // A command that fails early need not read it.
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        let output = child.wait_with_output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        let run = Run {
            code: output.status.code().unwrap_or(-1),
            stdout,
            stderr,
        };
        if let Some(folder) = std::env::var_os("SCAFFOLD_TRANSCRIPTS") {
            self.keep_transcript(Path::new(&folder), &run.transcript(&arguments.join(" ")));
        }
        run
    }

    /// Adds a run, and a digest of each file that it left, to this test's file in `folder`.
    fn keep_transcript(&self, folder: &Path, transcript: &str) {
        let mut text = transcript.replace(self.0.path().to_str().unwrap(), "PROJECT");
        for (path, content) in self.tree() {
            text += &format!(
                "{:016x} {path}\n",
                xxhash_rust::xxh3::xxh3_64(content.as_bytes())
            );
        }
        let test = std::thread::current()
            .name()
            .unwrap_or("unnamed")
            .to_owned();
        fs::create_dir_all(folder).unwrap();
        let mut file = fs::File::options()
            .create(true)
            .append(true)
            .open(folder.join(test))
            .unwrap();
        file.write_all(text.as_bytes()).unwrap();
    }

    /// Runs a command that must be refused with this code, and must write nothing.
    #[track_caller]
    pub fn refuses(&self, arguments: &str, code: &str) -> Run {
        let before = self.tree();
        let run = self.run(arguments).exits(1).says(&format!("error[{code}]"));
        assert!(before == self.tree(), "a refused run changed files");
        run
    }

    /// Runs a command that must pass, and returns its forecast as `ACTION ADDRESS` lines.
    #[track_caller]
    pub fn forecast(&self, arguments: &str) -> Vec<String> {
        let json = self.run(&format!("{arguments} --format json")).ok().json();
        let line = |change: &Value| {
            format!(
                "{} {}",
                change["action"].as_str().unwrap(),
                change["address"].as_str().unwrap()
            )
        };
        json["forecast"]
            .as_array()
            .unwrap()
            .iter()
            .map(line)
            .collect()
    }
}

impl Run {
    #[track_caller]
    pub fn ok(self) -> Self {
        self.exits(0)
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}{}", self.stdout, self.stderr);
        self
    }

    /// On either stream.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "no `{text}` in:\n{}{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn never_says(self, text: &str) -> Self {
        assert!(
            !self.stdout.contains(text) && !self.stderr.contains(text),
            "`{text}` in:\n{}{}",
            self.stdout,
            self.stderr
        );
        self
    }

    pub fn transcript(&self, arguments: &str) -> String {
        format!(
            "$ scaffold {arguments}\n{}{}exit {}\n",
            self.stderr, self.stdout, self.code
        )
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

/// Asserts that code holds a piece of text, however the two are spaced.
#[track_caller]
pub fn assert_has(code: &str, piece: &str) {
    let squeezed = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(
        squeezed(code).contains(&squeezed(piece)),
        "no `{piece}` in:\n{code}"
    );
}

fn tree(root: &Path) -> BTreeMap<String, String> {
    let (mut files, mut folders) = (BTreeMap::new(), vec![root.to_owned()]);
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder)
            .into_iter()
            .flatten()
            .map(|entry| entry.unwrap().path())
        {
            let name = path
                .strip_prefix(root)
                .unwrap()
                .to_str()
                .unwrap()
                .to_owned();
            if name.contains(".terraform")
                || name.contains(".tfstate")
                || name == ".git"
                || path.is_symlink()
            {
                continue;
            } else if path.is_dir() {
                folders.push(path);
            } else if path.is_file() {
                files.insert(
                    name,
                    String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned(),
                );
            }
        }
    }
    files
}

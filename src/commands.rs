//! One module a command: read, call the core, print. Only `cli` imports these.

pub mod account;
pub mod adopt;
pub mod check;
pub mod completions;
mod editing;
pub mod explain;
pub mod generate;
pub mod import;
pub mod new;
mod output;
mod progress;
mod prompt;
pub mod prune;
pub mod region;
pub mod rename;
pub mod review;
pub mod schema;
pub mod show;
pub mod templates;

use std::io;

use crate::wizard::{Dialog, Mode};
use crate::workspace::Workspace;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    Human,
    Json,
}

/// An `io::Error` is the third way to end: the command could not run.
#[derive(Clone, Copy, PartialEq)]
pub enum Status {
    Done,
    /// The inventory or the change was refused, or the output is stale.
    Refused,
    /// An answer was missing with nobody to ask, and that was reported.
    Unanswered,
}

/// The flags that every command takes.
pub struct Invocation {
    pub directory: std::path::PathBuf,
    pub format: Format,
}

impl Invocation {
    fn workspace(&self) -> io::Result<Workspace> {
        Workspace::find(&self.directory, progress::say_waiting)
    }

    /// With `--format json` a program is reading, and nothing is asked.
    fn dialog(&self, mode: Mode) -> Dialog {
        Dialog::new(if self.format == Format::Json {
            Mode::Silent
        } else {
            mode
        })
    }

    fn may_ask(&self) -> bool {
        self.format == Format::Human && prompt::has_terminal()
    }
}

/// The engine to name in printed commands: OpenTofu, unless only Terraform is installed.
fn engine() -> &'static str {
    let folders = std::env::var_os("PATH").unwrap_or_default();
    let is_installed =
        |name: &&str| std::env::split_paths(&folders).any(|folder| folder.join(name).is_file());
    ["tofu", "terraform"]
        .into_iter()
        .find(is_installed)
        .unwrap_or("tofu")
}

//! What every command is given, and how it ends.

use std::cell::OnceCell;
use std::io::{self, Write};
use std::path::PathBuf;

use super::{engine, terminal};
use crate::diagnostic::list;
use crate::names::Engine;
use crate::wizard::{self, Dialog, Mode};
use crate::workspace::Workspace;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    Human,
    Json,
    // For `diff` alone.
    Markdown,
}

/// A command may also end with an `io::Error`, which means that it could not run.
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
    pub directory: PathBuf,
    pub format: Format,
    /// Read when a command is first printed.
    engine: OnceCell<Engine>,
}

impl Invocation {
    pub fn new(directory: PathBuf, format: Format) -> Self {
        Self {
            directory,
            format,
            engine: OnceCell::new(),
        }
    }

    /// The engine that the project names.
    pub fn engine(&self) -> Engine {
        *self
            .engine
            .get_or_init(|| engine::of_project(&self.directory))
    }

    pub(super) fn workspace(&self) -> io::Result<Workspace> {
        let workspace = Workspace::find(&self.directory, terminal::say_waiting)?;
        if !workspace.rest_of_edit.is_empty() {
            let files = list(workspace.rest_of_edit.keys());
            let _ = writeln!(
                io::stderr(),
                "A run was interrupted before its edit reached {files}. The edit is read as whole, and the next run that generates completes it."
            );
        }
        Ok(workspace)
    }

    /// With `--format json` a program is reading, and nothing is asked.
    pub(super) fn dialog(&self, mode: Mode) -> Dialog {
        if self.format == Format::Json {
            Dialog::new(Mode::Silent)
        } else {
            Dialog::new(mode)
        }
    }

    pub(super) fn may_ask(&self) -> bool {
        self.format == Format::Human && wizard::can_ask()
    }
}

//! What a run hands back to its command.

use crate::diagnostic::Diagnostic;
use crate::regen::Change;
use crate::source::Sources;
use crate::writes::Writes;

/// With any error, there are no writes.
#[derive(Default)]
pub struct Outcome {
    pub sources: Sources,
    pub diagnostics: Vec<Diagnostic>,
    pub forecast: Vec<Change>,
    pub stacks: Vec<StackOutcome>,
    pub writes: Writes,
    /// What an edit command changed in the inventory beyond what was asked for.
    pub edits: Vec<String>,
}

pub struct StackOutcome {
    pub name: String,
    pub folder: String,
    pub is_changed: bool,
    /// Whether it calls a module or needs a provider or backend that it did not before.
    pub needs_init: bool,
    pub has_history: bool,
    /// The environment variables that planning it needs.
    pub environment: Vec<String>,
}

impl Outcome {
    pub fn is_refused(&self) -> bool {
        self.diagnostics.iter().any(|found| found.is_error())
    }
}

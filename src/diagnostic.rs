//! What is wrong, where, and how to mend it. Every code has a section in `docs/diagnostics.md`.

pub mod human;
pub mod json;
mod leak;
mod suggest;

use std::collections::HashMap;

pub use leak::leak;
pub use suggest::{list, nearest, shell_word};

use crate::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub severity: Severity,
    pub code: &'static str,
    pub message: String,
    /// The first is where the mistake is; the others explain it.
    pub labels: Vec<(Span, String)>,
    pub notes: Vec<String>,
    pub help: Vec<String>,
    pub approvals: Vec<WayOut>,
}

/// Flags that would let a refused change through.
#[derive(Clone, Debug)]
pub struct WayOut {
    /// What they do, such as "destroy it".
    pub effect: &'static str,
    pub flags: Vec<String>,
}

pub fn error(code: &'static str, message: impl Into<String>) -> Diagnostic {
    Diagnostic {
        severity: Severity::Error,
        code,
        message: message.into(),
        labels: Vec::new(),
        notes: Vec::new(),
        help: Vec::new(),
        approvals: Vec::new(),
    }
}

pub fn warning(code: &'static str, message: impl Into<String>) -> Diagnostic {
    Diagnostic {
        severity: Severity::Warning,
        ..error(code, message)
    }
}

impl Diagnostic {
    pub fn at(self, span: Span) -> Self {
        self.label(span, "")
    }

    pub fn label(mut self, span: Span, text: impl Into<String>) -> Self {
        if span != Span::NONE && self.labels.iter().all(|(other, _)| *other != span) {
            self.labels.push((span, text.into()));
        }
        self
    }

    pub fn note(mut self, text: impl Into<String>) -> Self {
        self.notes.push(text.into());
        self
    }

    pub fn help(mut self, text: impl Into<String>) -> Self {
        self.help.push(text.into());
        self
    }

    pub fn way_out(mut self, effect: &'static str, flags: Vec<String>) -> Self {
        self.approvals.push(WayOut { effect, flags });
        self
    }

    /// Offers the choice nearest to what was written, or else lists the choices.
    pub fn suggest<'a>(self, written: &str, choices: impl IntoIterator<Item = &'a str>) -> Self {
        let choices: Vec<&str> = choices.into_iter().collect();
        match nearest(written, choices.iter().copied()) {
            Some(near) => self.help(format!("did you mean `{near}`?")),
            None if choices.is_empty() => self,
            None => self.help(format!("choose from {}", list(choices))),
        }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    pub fn span(&self) -> Span {
        self.labels.first().map_or(Span::NONE, |(span, _)| *span)
    }
}

/// Checks report here and carry on, so that one run finds every mistake.
#[derive(Debug, Default)]
pub struct Diagnostics {
    list: Vec<Diagnostic>,
    seen: HashMap<(Span, String), usize>,
    errors: usize,
    /// The stack being checked: its name, its key, and all of its text.
    stack: Option<(String, Span, Span)>,
}

impl Diagnostics {
    /// One value reaches many sites and copies, and is reported once.
    pub fn push(&mut self, diagnostic: Diagnostic) {
        self.errors += usize::from(diagnostic.is_error());
        let span = diagnostic.span();
        let index = *self
            .seen
            .entry((span, diagnostic.message.clone()))
            .or_insert_with(|| {
                self.list.push(diagnostic);
                self.list.len() - 1
            });
        if let Some((name, key, text)) = &self.stack {
            let labels = &mut self.list[index].labels;
            let is_inherited = span != Span::NONE && !text.contains(span) && span != *key;
            if is_inherited && labels.len() < 6 && labels.iter().all(|(other, _)| other != key) {
                labels.push((*key, format!("it reaches stack `{name}`")));
            }
        }
    }

    pub fn extend(&mut self, found: impl IntoIterator<Item = Diagnostic>) {
        found
            .into_iter()
            .for_each(|diagnostic| self.push(diagnostic));
    }

    /// Runs `check`, and adds the stack to each finding in a value that the stack inherited.
    pub fn in_stack<T>(
        &mut self,
        name: &str,
        key: Span,
        text: Span,
        check: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.stack = Some((name.to_owned(), key, text));
        let result = check(self);
        self.stack = None;
        result
    }

    /// Repeats included, so that comparing two counts tells whether a step failed.
    pub fn error_count(&self) -> usize {
        self.errors
    }

    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    /// In the order of the files.
    pub fn into_sorted(mut self) -> Vec<Diagnostic> {
        self.list.sort_by_key(Diagnostic::span);
        self.list
    }
}

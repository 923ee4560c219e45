//! One error or warning, and how it is built up.

use std::collections::HashSet;

use super::code::Code;
use super::held::Held;
use super::suggest::{list, nearest};
use super::way_out::WayOut;
use crate::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub severity: Severity,
    pub code: Code,
    pub message: String,
    /// The first is where the mistake is; the others explain it.
    pub labels: Vec<Label>,
    pub notes: Vec<String>,
    pub help: Vec<String>,
    pub ways_out: Vec<WayOut>,
    /// An error is only a warning if the project has all of these already.
    pub held: Vec<Held>,
}

/// A place in a file that a diagnostic points at. Its text may be empty.
#[derive(Clone, Debug)]
pub struct Label {
    pub span: Span,
    pub text: String,
}

pub fn error(code: Code, message: impl Into<String>) -> Diagnostic {
    Diagnostic {
        severity: Severity::Error,
        code,
        message: message.into(),
        labels: Vec::new(),
        notes: Vec::new(),
        help: Vec::new(),
        ways_out: Vec::new(),
        held: Vec::new(),
    }
}

pub fn warning(code: Code, message: impl Into<String>) -> Diagnostic {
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
        self.add_label(span, text.into());
        self
    }

    /// A value that nobody wrote cannot be pointed at, and no place is pointed at twice.
    pub(super) fn add_label(&mut self, span: Span, text: String) {
        if span != Span::NONE && self.labels.iter().all(|label| label.span != span) {
            self.labels.push(Label { span, text });
        }
    }

    pub fn note(mut self, text: impl Into<String>) -> Self {
        self.notes.push(text.into());
        self
    }

    pub fn help(mut self, text: impl Into<String>) -> Self {
        self.help.push(text.into());
        self
    }

    pub fn way_out(mut self, way: WayOut) -> Self {
        self.ways_out.push(way);
        self
    }

    /// Makes an error a warning for a project that has generated this already, unchanged.
    ///
    /// That is settled once the stack is rendered. Until then it counts as a warning, so it breaks no item.
    pub fn unless_held(mut self, held: Held) -> Self {
        self.held.push(held);
        self
    }

    /// Offers the choice nearest to what was written, or else lists the choices.
    pub fn suggest<'a>(self, written: &str, choices: impl IntoIterator<Item = &'a str>) -> Self {
        let mut seen = HashSet::new();
        let choices: Vec<&str> = choices.into_iter().filter(|it| seen.insert(*it)).collect();
        match nearest(written, choices.iter().copied()) {
            Some(near) => self.help(format!("did you mean `{near}`?")),
            None if choices.is_empty() => self,
            None => self.help(format!("choose from {}", list(choices))),
        }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// Whether one of the others says the same, wherever that points.
    pub fn is_among(&self, others: &[Self]) -> bool {
        others
            .iter()
            .any(|other| other.code == self.code && other.message == self.message)
    }

    /// Whether it names a key, in its message or its help.
    pub fn mentions(&self, key: &str) -> bool {
        let mut texts = self.help.iter().chain([&self.message]);
        texts.any(|text| text.contains(&format!("`{key}`")) || text.contains(&format!("`{key}:")))
    }

    /// Where the mistake is.
    pub fn span(&self) -> Span {
        self.labels.first().map_or(Span::NONE, |label| label.span)
    }
}

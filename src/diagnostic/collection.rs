//! The diagnostics of one run.

use std::collections::{BTreeSet, HashMap};

use super::finding::{Diagnostic, Severity};
use super::held::Held;
use crate::source::Span;

/// Checks report here and carry on, so that one run finds every mistake.
#[derive(Debug, Default)]
pub struct Diagnostics {
    list: Vec<Diagnostic>,
    /// Where each diagnostic is in `list`, by its position and its message.
    seen: HashMap<(Span, String), usize>,
    errors: usize,
    /// What decides whether a warning in `list` is an error, by the stack in which it was found.
    /// Those from outside any stack are under the empty name.
    unsettled: HashMap<String, Vec<(usize, Held)>>,
    /// The warnings in `list` that would be errors in a new project.
    spared: BTreeSet<usize>,
    /// The stack that is being checked.
    stack: Option<CheckedStack>,
    /// While it is recording, each diagnostic as it came.
    recording: Option<Vec<Diagnostic>>,
}

#[derive(Debug)]
struct CheckedStack {
    name: String,
    key: Span,
    /// All that is written under the key.
    text: Span,
}

impl CheckedStack {
    /// Points at this stack too, if the mistake is in a value that it inherited.
    fn add_label(&self, diagnostic: &mut Diagnostic) {
        // A blueprint may reach hundreds of stacks, and a few make the point.
        const MOST_LABELS: usize = 6;
        let span = diagnostic.span();
        let is_inherited = span != Span::NONE && span != self.key && !self.text.contains(span);
        if is_inherited && diagnostic.labels.len() < MOST_LABELS {
            diagnostic.add_label(self.key, format!("it reaches stack `{}`", self.name));
        }
    }
}

impl Diagnostics {
    /// Runs `check` apart from any run's diagnostics, as on another thread. What it reported can
    /// then be added to them, with the same result as if it had reported there.
    pub fn record<T>(check: impl FnOnce(&mut Self) -> T) -> (T, Vec<Diagnostic>) {
        let mut own = Self {
            recording: Some(Vec::new()),
            ..Self::default()
        };
        (check(&mut own), own.recording.unwrap_or_default())
    }

    /// One value reaches many sites and copies, and is reported once.
    pub fn push(&mut self, mut diagnostic: Diagnostic) {
        if let Some(recording) = &mut self.recording {
            recording.push(diagnostic.clone());
        }
        let mut held = std::mem::take(&mut diagnostic.held);
        if !diagnostic.is_error() {
            held.clear();
        } else if !held.is_empty() {
            diagnostic.severity = Severity::Warning;
        }
        if diagnostic.is_error() {
            self.errors += 1;
        }
        let identity = (diagnostic.span(), diagnostic.message.clone());
        let index = *self.seen.entry(identity).or_insert(self.list.len());
        if index == self.list.len() {
            self.list.push(diagnostic);
        } else if diagnostic.is_error() {
            self.list[index].severity = Severity::Error;
        }
        for held in held {
            let stack = self.stack.as_ref().map_or("", |stack| &stack.name);
            let unsettled = self.unsettled.entry(stack.to_owned()).or_default();
            unsettled.push((index, held));
        }
        if let Some(stack) = &self.stack {
            stack.add_label(&mut self.list[index]);
        }
    }

    pub fn extend(&mut self, found: impl IntoIterator<Item = Diagnostic>) {
        for diagnostic in found {
            self.push(diagnostic);
        }
    }

    /// Runs `check`, and adds the stack to each finding in a value that the stack inherited.
    pub fn in_stack<T>(
        &mut self,
        name: &str,
        key: Span,
        text: Span,
        check: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.stack = Some(CheckedStack {
            name: name.to_owned(),
            key,
            text,
        });
        let result = check(self);
        self.stack = None;
        result
    }

    pub fn has_unsettled(&self, stack: &str) -> bool {
        self.unsettled.contains_key(stack) || self.unsettled.contains_key("")
    }

    /// Makes an error of each finding about something that the stack has and did not have before.
    /// `is_held` gives `None` for what is not the stack's.
    pub fn settle(&mut self, stack: &str, is_held: impl Fn(&Held) -> Option<bool>) {
        let own = self.unsettled.remove(stack).unwrap_or_default();
        for (index, held) in own
            .iter()
            .chain(self.unsettled.get("").into_iter().flatten())
        {
            if self.list[*index].is_error() {
                continue;
            }
            match is_held(held) {
                Some(true) => _ = self.spared.insert(*index),
                Some(false) => {
                    self.list[*index].severity = Severity::Error;
                    self.errors += 1;
                }
                None => {}
            }
        }
    }

    /// Repeats included, so that comparing two counts tells whether a step failed.
    pub fn error_count(&self) -> usize {
        self.errors
    }

    pub fn has_error_at(&self, span: Span) -> bool {
        self.has_errors()
            && self
                .list
                .iter()
                .any(|it| it.is_error() && it.span() == span)
    }

    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    /// In the order of the files.
    pub fn into_sorted(mut self) -> Vec<Diagnostic> {
        for index in self.spared {
            if !self.list[index].is_error() {
                let note = "this passes only because it was generated before; in anything new it is an error";
                self.list[index].notes.push(note.to_owned());
            }
        }
        self.list.sort_by_key(Diagnostic::span);
        self.list
    }
}

//! The diagnostics of one run.

use std::collections::HashMap;

use super::finding::Diagnostic;
use crate::source::Span;

/// Checks report here and carry on, so that one run finds every mistake.
#[derive(Debug, Default)]
pub struct Diagnostics {
    list: Vec<Diagnostic>,
    /// Where each diagnostic is in `list`, by its position and its message.
    seen: HashMap<(Span, String), usize>,
    errors: usize,
    /// The stack that is being checked.
    stack: Option<CheckedStack>,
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
    /// One value reaches many sites and copies, and is reported once.
    pub fn push(&mut self, diagnostic: Diagnostic) {
        if diagnostic.is_error() {
            self.errors += 1;
        }
        let identity = (diagnostic.span(), diagnostic.message.clone());
        let index = *self.seen.entry(identity).or_insert(self.list.len());
        if index == self.list.len() {
            self.list.push(diagnostic);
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

//! The diagnostics of one run.

use std::collections::HashMap;

use super::finding::Diagnostic;
use crate::source::Span;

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

//! The rows whose entries do not pass the checks of raw arguments.

use super::pairing::{FailedRows, Pairing};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::model::Item;
use crate::source::Span;
use crate::validate;
use crate::yaml::Node;

/// A state may hold what no code may say, such as two arguments that exclude each other.
pub(super) fn invalid_rows(pairing: &Pairing) -> FailedRows {
    let mut found = Diagnostics::default();
    validate::check(pairing.draft, &mut found);
    // None of it was generated before, so nothing is spared.
    found.settle(&pairing.draft.stack.key, |_| Some(false));
    let errors = found.into_sorted().into_iter().filter(Diagnostic::is_error);
    let spans: Vec<Span> = errors
        .filter_map(|it| Some(it.labels.first()?.span))
        .collect();
    let pairs = pairing.pairs.values();
    let blamed = pairs.filter(|pair| {
        spans
            .iter()
            .any(|&span| holds(pairing.draft.item_of(pair.part), span))
    });
    blamed.flat_map(|pair| pair.rows.clone()).collect()
}

fn holds(item: &Item, span: Span) -> bool {
    let mut is_there = |node: &Node| node.span == span || node.pairs().any(|it| it.span == span);
    item.span == span || item.fields.find(&mut is_there).is_some()
}

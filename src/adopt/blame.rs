//! The rows whose entries do not pass the checks of raw arguments.

use std::collections::HashSet;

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
    let spans: HashSet<Span> = errors
        .filter_map(|it| Some(it.labels.first()?.span))
        .collect();
    let pairs = pairing.pairs.values();
    let blamed = pairs.filter(|pair| holds_any(pairing.draft.item_of(pair.part), &spans));
    blamed.flat_map(|pair| pair.rows.clone()).collect()
}

fn holds_any(item: &Item, spans: &HashSet<Span>) -> bool {
    let mut is_there =
        |node: &Node| spans.contains(&node.span) || node.pairs().any(|it| spans.contains(&it.span));
    spans.contains(&item.span) || item.fields.find(&mut is_there).is_some()
}

//! The work on stacks that needs nothing of any other stack, done side by side.
//!
//! Nothing here reports to the run. The run takes each result in its turn, so its files and its
//! messages are the same with any number of threads.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;

use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::lock::StackRecord;
use crate::model::{Model, Stack};
use crate::regen::{self, Found, Observed};
use crate::render::{Draft, Renderer};
use crate::validate;

/// The stacks that are in memory at one time. It is fixed, so that no result depends on the machine.
pub(super) const BATCH: usize = 8;

/// A stack that stands alone, drafted and checked.
pub(super) struct Drafted<'a> {
    pub draft: Draft<'a>,
    pub found: Vec<Diagnostic>,
    /// `None` if the draft has a mistake.
    pub observed: Option<Observed>,
}

pub(super) fn drafts<'a>(
    stacks: &[Option<&'a Stack>],
    renderer: &Renderer,
) -> Vec<Option<Drafted<'a>>> {
    let drafted = |stack| {
        let ((draft, observed), found) = Diagnostics::record(|diagnostics| {
            let draft = renderer.draft(stack, Vec::new(), diagnostics);
            validate::check(&draft, diagnostics);
            let observed =
                (!diagnostics.has_errors()).then(|| regen::observe(&draft, &Found::new()));
            (draft, observed)
        });
        Drafted {
            draft,
            found,
            observed,
        }
    };
    stacks.par_iter().map(|stack| stack.map(drafted)).collect()
}

/// A stack whose record is settled.
pub(super) struct Settled<'a> {
    pub name: String,
    /// `None` if it has left the inventory.
    pub draft: Option<Arc<Draft<'a>>>,
    pub record: StackRecord,
}

/// The text of each file by its path in the stack's folder, and what was wrong.
pub(super) type Files = (BTreeMap<String, String>, Vec<Diagnostic>);

pub(super) fn files(stacks: &[Settled], model: &Model, renderer: &Renderer) -> Vec<Files> {
    let files = |stack: &Settled| {
        let Settled {
            name,
            draft,
            record,
        } = stack;
        Diagnostics::record(|diagnostics| match record.is_over() {
            true => BTreeMap::new(),
            false => renderer.files(model, name, draft.as_deref(), record, diagnostics),
        })
    };
    stacks.par_iter().map(files).collect()
}

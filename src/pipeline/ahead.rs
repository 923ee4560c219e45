//! The work on a stack that needs nothing of any other, and so can be done ahead of its turn.
//!
//! Nothing here reports to the run. The run takes each result in its turn, so its files and its
//! messages are the same with any number of threads.

use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::model::{Model, Stack};
use crate::regen::{self, Found, Observed};
use crate::render::{Draft, Renderer};
use crate::validate;

/// A stack that stands alone, drafted and checked.
pub(super) struct Drafted<'a> {
    pub draft: Draft<'a>,
    pub found: Vec<Diagnostic>,
    /// `None` if the draft has a mistake.
    pub observed: Option<Observed>,
}

pub(super) fn draft<'a>(stack: &'a Stack, renderer: &Renderer) -> Drafted<'a> {
    let ((draft, observed), found) = Diagnostics::record(|diagnostics| {
        let draft = renderer.draft(stack, Vec::new(), diagnostics);
        validate::check(&draft, diagnostics);
        let observed = (!diagnostics.has_errors()).then(|| regen::observe(&draft, &Found::new()));
        (draft, observed)
    });
    Drafted {
        draft,
        found,
        observed,
    }
}

/// One for each core, or what `RAYON_NUM_THREADS` says.
pub(super) fn threads(model: &Model) -> usize {
    // A smaller project is done by the time that a thread has started.
    const FEWEST_STACKS: usize = 4;
    if model.stacks.len() < FEWEST_STACKS {
        1
    } else {
        rayon_core::current_num_threads()
    }
}

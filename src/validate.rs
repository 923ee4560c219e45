//! Holds what the user wrote in a provider's own words against that provider's shapes, so that what
//! the engine's `validate` would refuse or drop is reported at its YAML line.
//!
//! The checks run on the draft, where `args` and `blocks` lie over what a template rendered. A part
//! with nothing raw is held only against its rule, so an inventory of kinds alone reads no shape.

mod assignments;
mod body;
mod checked;
mod duplicates;
mod ephemeral;
mod limits;
mod paths;
mod references;
mod relations;
mod types;
mod values;

use crate::diagnostic::Diagnostics;
use crate::render::{Draft, Part, Role};
use checked::Checked;

pub fn check(draft: &Draft, diagnostics: &mut Diagnostics) {
    let stack = draft.stack;
    diagnostics.in_stack(&stack.key, stack.span, stack.node.span, |diagnostics| {
        for part in &draft.parts {
            if part.role != Role::Output && !part.is_module_call() {
                check_part(draft, part, diagnostics);
            }
            if part.role == Role::Managed {
                limits::check(draft, part, diagnostics);
            }
        }
        references::check(draft, diagnostics);
        ephemeral::check(draft, diagnostics);
        duplicates::check(draft, diagnostics);
    });
}

fn check_part(draft: &Draft, part: &Part, diagnostics: &mut Diagnostics) {
    if part.raw.is_empty() {
        return;
    }
    let checked = Checked::new(draft, part);
    diagnostics.extend(types::check(&checked));
    if let Some(shape) = checked.shape() {
        body::check(&checked, shape, diagnostics);
        references::check_ignored(&checked, shape, diagnostics);
    }
}

//! What a branch's code lacks for a state that is at an earlier revision, though no approval is needed.

use std::collections::BTreeSet;

use super::decide::Decision;
use super::forecast::Action;
use super::granted::by_lineage;
use crate::diagnostic::{Code, Diagnostic, error, warning};
use crate::lock::StackRecord;

/// `decision` is that of the comparison with the revision, so its record has all that is needed.
pub fn lacking(stack: &str, branch: &StackRecord, decision: &Decision) -> Vec<Diagnostic> {
    let known = by_lineage(branch);
    let (mut unmoved, mut unreleased) = (BTreeSet::new(), BTreeSet::new());
    for change in &decision.forecast {
        let Some(needed) = decision.record.find(&change.address) else {
            continue;
        };
        let lacks_move = || {
            needed.formerly.iter().any(|former| {
                known
                    .get(former)
                    .is_none_or(|it| it.address != needed.address)
            })
        };
        let lacks_release =
            || needed.released && !known.get(needed.address).is_some_and(|it| it.released);
        match change.action {
            Action::Move if lacks_move() => _ = unmoved.insert(&change.entry),
            Action::Unprotect if lacks_release() => _ = unreleased.insert(&change.entry),
            _ => {}
        }
    }
    let moves = unmoved.into_iter().map(|entry| {
        let message = format!(
            "`{stack}:{entry}` has another address now, and the code has no `moved` block for that"
        );
        error(Code::HistoryMissing, message)
            .note("the plan would destroy it and create another; a reverted rename does this")
    });
    let releases = unreleased.into_iter().map(|entry| {
        warning(
            Code::HistoryMissing,
            format!(
                "`{stack}:{entry}` is no longer protected, and the code does not tell the guard"
            ),
        )
        .note("the plan would stop at its key")
    });
    moves.chain(releases).collect()
}

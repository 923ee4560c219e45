//! Refuses to lose sight of a state, or of an account's objects, unless the user sees to the move.

use super::report::{Refusal, Report};
use crate::diagnostic::{Code, Diagnostic, Flag, error, shell_word};
use crate::regen::diff::{Diff, Retargeting, StateMove};
use crate::regen::matching::Matching;
use crate::source::Span;

const MOVED: &[Flag] = &[Flag::Migrated, Flag::Unapplied];

pub(super) fn decide(matching: &Matching, diff: &Diff, report: &mut Report) {
    if let Some(state_move) = &diff.state_move
        && matching.approvals.for_stack(MOVED).is_none()
    {
        report.refuse(Refusal {
            problem: state_moved(matching, state_move),
            flags: MOVED,
            target: matching.target(),
            concerns: Vec::new(),
        });
    }
    for retargeting in &diff.retargetings {
        if matching
            .approvals
            .for_place(MOVED, &retargeting.place)
            .is_none()
        {
            report.refuse(Refusal {
                problem: account_retargeted(matching, retargeting),
                flags: MOVED,
                target: matching.target().at(retargeting.place.account()),
                concerns: Vec::new(),
            });
        }
    }
}

fn state_moved(matching: &Matching, state_move: &StateMove) -> Diagnostic {
    let span = match state_move.backend {
        Some(_) => matching.declared.backend,
        None => matching.declared.stack,
    };
    let message = format!("stack `{}` would no longer find its state", matching.stack);
    let mut problem = error(Code::StateMoved, message).at(span);
    if let Some((old, new)) = &state_move.folder {
        problem = problem
            .note(format!("its folder changes from {old} to {new}"))
            .help(format!(
                "move the folder first, with its state and your own files: `mv {} {}`",
                shell_word(old),
                shell_word(new)
            ));
    }
    if let Some((old, new)) = &state_move.backend {
        problem = problem
            .note(format!("its backend was {old}\nand would be    {new}"))
            .help("approve this, then run `tofu init -migrate-state` before any plan");
    }
    problem
}

fn account_retargeted(matching: &Matching, retargeting: &Retargeting) -> Diagnostic {
    let Retargeting {
        place,
        setting,
        old,
        new,
    } = retargeting;
    let (account, stack) = (place.account(), matching.stack);
    let [old, new] = [old, new].map(|value| value.as_deref().unwrap_or("not set"));
    let declared = matching.declared.accounts.get(account);
    let message = format!("account `{account}` would point somewhere else in stack `{stack}`");
    error(Code::AccountRetargeted, message)
        .at(declared.map_or(Span::NONE, |account| account.span))
        .note(format!("its {setting} was {old}\nand would be {new}"))
        .note("Terraform would find nothing there, create everything anew, and leave what exists unmanaged")
        .help("to move house, add the new project as an account of its own")
}

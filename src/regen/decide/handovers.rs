//! Refuses a handover that could not be made a move, since its two halves would run side by side.

use super::report::Report;
use crate::diagnostic::{Code, Flag, Severity, error};
use crate::regen::matching::{Handover, Matching, handovers};

pub(super) fn decide(matching: &Matching, report: &mut Report) {
    for Handover { from, to, is } in handovers(matching) {
        if matching.approvals.is_unapplied(&to)
            || matching.approvals.is_given_by_entry(Flag::Migrated, &to)
        {
            continue;
        }
        let (giver, taker) = (from.name(), to.name());
        let mut problem = error(
            Code::HandedOver,
            format!("`{taker}` would take its {is} from `{giver}` in one apply"),
        )
        .at(matching.declared_at(to.address).span)
        .note("nothing has the one let go before the other takes it, so the apply may fail halfway")
        .help(format!(
            "take it from `{giver}` and apply, and then give it to `{taker}`"
        ));
        if !matching.sources.contains_key(to.address) && matching.new.find(from.address).is_none() {
            problem = problem.help("if the two are the same object, add `renamed_from`");
        }
        // A branch may have done it in two steps, or confirmed it, and its lock does not say.
        if matching.branch.is_some() {
            problem.severity = Severity::Warning;
            report.warn(problem);
        } else {
            report.refuse_entry(to, problem, &[Flag::Migrated, Flag::Unapplied]);
        }
    }
}

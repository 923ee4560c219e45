//! The last step of a comparison: whether each change passes, and with what history.

mod arrivals;
mod branch;
mod changes;
mod edits;
mod handovers;
mod location;
mod namesakes;
mod obstacles;
mod providers;
mod remaining;
mod removals;
mod renewals;
mod report;

use super::below::Changes;
use super::diff::Diff;
use super::forecast::Change;
use super::matching::Matching;
use crate::diagnostic::Diagnostic;
use crate::lock::StackRecord;
use report::Report;

pub struct Decision {
    /// It may be written only if no diagnostic is an error.
    pub record: StackRecord,
    /// What is refused is here too, as it would happen.
    pub forecast: Vec<Change>,
    pub diagnostics: Vec<Diagnostic>,
    pub changes: Changes,
}

pub(super) fn decide(mut matching: Matching, diff: Diff) -> Decision {
    let mut report = Report::new(matching.stack, std::mem::take(&mut matching.mistakes));
    let mut changes = changes::of(&matching, &diff);
    location::decide(&matching, &diff, &mut report);
    arrivals::decide_moves(&matching, &mut report);
    removals::decide(&matching, &diff.removals, &mut report);
    let forgotten_modules = removals::decide_places(&matching, &diff.removals, &mut report);
    let edited = edits::decide(&matching, diff.effects, &mut report);
    arrivals::decide_new(&matching, &mut report);
    renewals::decide(&matching, &diff.removals, &edited, &mut report);
    handovers::decide(&matching, &mut report);
    let retired = providers::to_retire(&matching, &diff.removals);

    let has_migrated = diff.state_move.is_some() || !diff.retargetings.is_empty();
    let mut record = matching.new;
    record.migrations += u32::from(has_migrated);
    record.resources.extend(edited);
    for lost in diff
        .removals
        .lost_regions
        .iter()
        .filter(|lost| lost.is_approved)
    {
        if let Some(resource) = record.resources.get_mut(&lost.address) {
            resource
                .leaving
                .extend(lost.site.region().map(str::to_owned));
        }
    }
    record.removed = diff.removals.removed;
    record.forgotten_modules = forgotten_modules;
    for address in &retired {
        providers::retire(address, &matching.old, &mut record);
    }
    if report.has_changes() && !matching.is_new_stack {
        record.edition += 1;
    }
    for (address, arrived) in record
        .resources
        .iter_mut()
        .filter(|(address, _)| !matching.sources.contains_key(*address))
    {
        arrived.born = matching
            .old
            .removed
            .get(address)
            .map_or(record.edition, |returning| returning.born);
    }
    if let Some(branch) = matching.branch {
        branch::keep_history(&mut record, branch, &matching.approvals, &mut report);
    }
    changes.sources = matching.sources;
    let (forecast, diagnostics) = report.finish();
    Decision {
        record,
        forecast,
        diagnostics,
        changes,
    }
}

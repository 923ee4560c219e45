//! The questions of `region add`: the ranges that it chose, and the values that it could not choose.
//! Each answer is what `--set` would give.

use std::collections::BTreeSet;

use super::dialog::Dialog;
use super::question::{NONE, Question};
use super::stop::{Refusal, Stop, refuse};
use crate::edit::{self, Editor, FieldName, NewRegion, Proposal, Reason, SiteValue};

pub fn add(dialog: &Dialog, editor: &mut Editor, mut region: NewRegion) -> Result<(), Stop> {
    let mut asked: BTreeSet<FieldName> = BTreeSet::new();
    let mut proposals = edit::add_region(editor, &region)?.into_iter();
    while let Some(proposal) = proposals.find(|it| !asked.contains(&it.field)) {
        asked.insert(proposal.field.clone());
        let question = question(dialog, &proposal);
        let answer = dialog.ask(&question, None, |answer| {
            accept(editor, &region, &proposal, answer)
        })?;
        // An answer can change what else must be asked.
        if let Some(value) = answer.flatten() {
            region.values.push(value);
            editor.start_over()?;
            proposals = edit::add_region(editor, &region)?.into_iter();
        }
    }
    dialog.require_answers()
}

fn question(dialog: &Dialog, proposal: &Proposal) -> Question {
    let Proposal { field, site, why } = proposal;
    let question = Question::new(format!("--set {field}=VALUE"), format!("{field} at {site}"));
    match why {
        Reason::Range(range) => question
            .hint("This range is free. Fixed addresses and pools move with it.")
            .default(range.to_string()),
        Reason::ByRegion {
            sibling,
            value,
            is_needed,
        } => {
            let question = question.hint(format!("It is given by region; {sibling} has {value}."));
            match (is_needed, dialog.is_guided()) {
                (true, true) => question.default(value),
                (true, false) => question,
                (false, _) => question.default(NONE),
            }
        }
        Reason::Id => question
            .hint("It is an ID in the old region. With `none`, the entry stays behind.")
            .default(NONE),
    }
}

/// `None` if the edit stays as it is.
fn accept(
    editor: &Editor,
    region: &NewRegion,
    proposal: &Proposal,
    answer: &str,
) -> Result<Option<SiteValue>, Refusal> {
    let is_unchanged = match &proposal.why {
        Reason::Range(range) => answer == range.to_string(),
        Reason::ByRegion { is_needed, .. } => !is_needed && answer == NONE,
        Reason::Id => answer == NONE,
    };
    if is_unchanged {
        return Ok(None);
    }
    let value = SiteValue {
        field: proposal.field.clone(),
        value: edit::parse_value(answer).map_err(|cause| refuse(cause, "try again"))?,
    };
    let mut tried = region.clone();
    tried.values.push(value.clone());
    let mistakes = edit::mistakes_of_region(editor, &tried);
    if mistakes.is_empty() {
        Ok(Some(value))
    } else {
        Err(mistakes)
    }
}

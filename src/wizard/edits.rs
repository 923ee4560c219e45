//! The questions of `rename` and `import`, for the arguments that were left out.

use super::dialog::Dialog;
use super::question::Question;
use super::stop::{Stop, refuse};
use crate::names::Target;

pub fn new_key(dialog: &Dialog, target: &Target, given: Option<&str>) -> Result<String, Stop> {
    text(
        dialog,
        &Question::new("NEW", format!("New key for {target}")),
        given,
    )
}

pub fn import_id(dialog: &Dialog, target: &Target, given: Option<&str>) -> Result<String, Stop> {
    text(
        dialog,
        &Question::new("ID", format!("ID of {target}")),
        given,
    )
}

/// Asks only if there are several.
pub fn one_of(dialog: &Dialog, mut targets: Vec<Target>) -> Result<Target, Stop> {
    if targets.len() == 1 {
        return Ok(targets.swap_remove(0));
    }
    let names: Vec<String> = targets.iter().map(Target::to_string).collect();
    let question = Question::new("TARGET", "Which one?")
        .hint("An ID names one object, and this entry makes several.")
        .choices(names.iter().map(|name| (name, "")));
    let answer = text(dialog, &question, None)?;
    let chosen = names
        .iter()
        .position(|name| *name == answer)
        .unwrap_or_default();
    Ok(targets.swap_remove(chosen))
}

fn text(dialog: &Dialog, question: &Question, given: Option<&str>) -> Result<String, Stop> {
    let answer = dialog.ask(question, given, |answer| match answer {
        "" => Err(refuse(
            "the answer is empty",
            format!("give `{}`", question.flag),
        )),
        _ => Ok(answer.to_owned()),
    })?;
    dialog.require_answers()?;
    Ok(answer.unwrap_or_default())
}

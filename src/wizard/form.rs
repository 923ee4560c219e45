//! Answers that grow one at a time, and pass the caller's check after each.

use super::dialog::Dialog;
use super::question::Question;
use super::stop::{Refusal, Stop};
use crate::diagnostic::Diagnostic;

pub struct Form<'a, T> {
    pub dialog: &'a Dialog,
    pub answers: T,
    pub check: &'a dyn Fn(&T) -> Vec<Diagnostic>,
}

impl<T: Clone> Form<'_, T> {
    /// `record` puts the answer among the others. It is kept only if they all pass the check.
    pub fn ask(
        &mut self,
        question: Question,
        given: Option<&str>,
        record: impl Fn(&mut T, &str) -> Result<(), Refusal>,
    ) -> Result<(), Stop> {
        let accepted = self.dialog.ask(&question, given, |answer| {
            let mut answers = self.answers.clone();
            record(&mut answers, answer)?;
            self.judge(&answers)?;
            Ok(answers)
        })?;
        if let Some(answers) = accepted {
            self.answers = answers;
        }
        Ok(())
    }

    /// For an answer that is kept as it is.
    pub fn ask_text(
        &mut self,
        question: Question,
        given: Option<&str>,
        record: impl Fn(&mut T, String),
    ) -> Result<(), Stop> {
        self.ask(question, given, |answers, text| {
            record(answers, text.to_owned());
            Ok(())
        })
    }

    /// Checks what was set without a question.
    pub fn verify(&self) -> Result<(), Stop> {
        self.judge(&self.answers).map_err(Stop::Refused)
    }

    fn judge(&self, answers: &T) -> Result<(), Refusal> {
        // An answer cannot be judged without those before it.
        if self.dialog.lacks_answers() {
            return Ok(());
        }
        let mut errors = (self.check)(answers);
        errors.retain(Diagnostic::is_error);
        // They point into a text that the user has not seen.
        for problem in &mut errors {
            problem.labels.clear();
        }
        if errors.is_empty() {
            Ok(())
        } else {
            Err(errors)
        }
    }
}

//! Decides where each answer comes from: its flag, the terminal or its default.

use std::cell::RefCell;
use std::io::IsTerminal;

use super::question::Question;
use super::{Refusal, Stop, terminal};
use crate::diagnostic::{Code, Diagnostic, error, list};

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    /// Ask everything that no flag answers.
    Guided,
    /// Ask only what has no default.
    Brief,
    Silent,
}

pub struct Dialog {
    mode: Mode,
    /// One line for each flag that a silent dialog lacked.
    unanswered: RefCell<Vec<String>>,
}

impl Dialog {
    /// Without a terminal it is silent, whatever was wanted.
    pub fn new(wanted: Mode) -> Self {
        let has_terminal = std::io::stdin().is_terminal() && std::io::stderr().is_terminal();
        Self {
            mode: if has_terminal { wanted } else { Mode::Silent },
            unanswered: RefCell::default(),
        }
    }

    pub fn is_guided(&self) -> bool {
        self.mode == Mode::Guided
    }

    /// Asks until `accept` takes the answer. `None` when nobody can be asked: the dialog goes on,
    /// so that [`Self::require_answers`] names every missing flag at once.
    pub(super) fn ask<T>(
        &self,
        question: &Question,
        given: Option<&str>,
        accept: impl Fn(&str) -> Result<T, Refusal>,
    ) -> Result<Option<T>, Stop> {
        if let Some(answer) = given.or(question.default.as_deref().filter(|_| !self.is_guided())) {
            let name_flag = |problem: Diagnostic| {
                problem.note(format!("this is the answer to `{}`", question.flag_name()))
            };
            let value = accept(answer.trim())
                .map_err(|all| Stop::Refused(all.into_iter().map(name_flag).collect()))?;
            if self.is_guided() {
                terminal::accepted(question, answer);
            }
            return Ok(Some(value));
        }
        if self.mode == Mode::Silent {
            self.unanswered.borrow_mut().push(wanted(question));
            return Ok(None);
        }
        loop {
            let answer = terminal::ask(question)?;
            match accept(answer.trim()) {
                Ok(value) => {
                    terminal::accepted(question, &answer);
                    return Ok(Some(value));
                }
                Err(problems) => terminal::refused(question, &answer, &problems),
            }
        }
    }

    /// Says something that only a guided person needs.
    pub(super) fn tell(&self, text: &str) {
        if self.is_guided() {
            terminal::hint(text);
        }
    }

    /// Only a guided dialog asks; any other takes the default.
    pub fn confirm(&self, prompt: &str, default: bool) -> Result<bool, Stop> {
        if self.is_guided() {
            terminal::confirm(prompt, default)
        } else {
            Ok(default)
        }
    }

    pub(super) fn require_answers(&self) -> Result<(), Stop> {
        let problem = error(
            Code::MissingAnswer,
            "some answers are missing, and they cannot be asked for",
        );
        match self.unanswered.take() {
            lines if lines.is_empty() => Ok(()),
            lines => Err(Stop::Unanswered(
                lines.into_iter().fold(problem, Diagnostic::help).into(),
            )),
        }
    }
}

fn wanted(question: &Question) -> String {
    const SHOWN: usize = 6;
    let mut line = format!("give `{}`", question.flag);
    let values = question.choices.iter().map(|choice| &choice.value);
    match values.len() {
        0 => {}
        1..=SHOWN => line += &format!(": one of {}", list(values)),
        _ => line += &format!(", such as {}", list(values.take(SHOWN))),
    }
    if question.hint.is_empty() {
        line
    } else {
        format!("{line}\n{}", question.hint)
    }
}

/// Answers that grow one at a time, and are right after each.
pub(super) struct Draft<'a, T> {
    pub dialog: &'a Dialog,
    pub answers: T,
    pub check: &'a dyn Fn(&T) -> Vec<Diagnostic>,
}

impl<T: Clone> Draft<'_, T> {
    pub fn ask(
        &mut self,
        question: Question,
        given: Option<&str>,
        record: impl Fn(&mut T, &str) -> Result<(), Refusal>,
    ) -> Result<(), Stop> {
        let accept = |answer: &str| {
            let mut answers = self.answers.clone();
            record(&mut answers, answer)?;
            let errors = self.errors_in(&answers);
            if errors.is_empty() {
                Ok(answers)
            } else {
                Err(errors)
            }
        };
        if let Some(answers) = self.dialog.ask(&question, given, accept)? {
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
        let errors = self.errors_in(&self.answers);
        if errors.is_empty() {
            Ok(())
        } else {
            Err(Stop::Refused(errors))
        }
    }

    fn errors_in(&self, answers: &T) -> Refusal {
        // An answer cannot be judged without those before it.
        if !self.dialog.unanswered.borrow().is_empty() {
            return Vec::new();
        }
        let errors = (self.check)(answers)
            .into_iter()
            .filter(|found| found.is_error());
        errors
            .map(|problem| Diagnostic {
                labels: Vec::new(),
                ..problem
            })
            .collect()
    }
}

//! Decides where each answer comes from: its flag, the terminal or its default.

use std::cell::RefCell;

use super::question::Question;
use super::stop::{Refusal, Stop};
use super::terminal;
use crate::diagnostic::{Code, error, list};

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    /// Ask everything that no flag answers.
    Guided,
    /// Ask only what has no default.
    Brief,
    /// Ask nothing, and name the flags that are missing.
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
        Self {
            mode: if terminal::can_ask() {
                wanted
            } else {
                Mode::Silent
            },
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
        let unasked_default = if self.is_guided() {
            None
        } else {
            question.default.as_deref()
        };
        if let Some(answer) = given.or(unasked_default) {
            let value = accept(answer.trim()).map_err(|problems| wrong_flag(question, problems))?;
            if self.is_guided() {
                terminal::accepted(question, answer);
            }
            return Ok(Some(value));
        }
        if self.mode == Mode::Silent {
            self.unanswered.borrow_mut().push(how_to_answer(question));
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

    pub(super) fn lacks_answers(&self) -> bool {
        !self.unanswered.borrow().is_empty()
    }

    /// Fails with every flag that a silent dialog has lacked so far.
    pub(super) fn require_answers(&self) -> Result<(), Stop> {
        if !self.lacks_answers() {
            return Ok(());
        }
        let mut problem = error(
            Code::MissingAnswer,
            "some answers are missing, and they cannot be asked for",
        );
        problem.help = self.unanswered.take();
        Err(Stop::Unanswered(problem.into()))
    }
}

fn wrong_flag(question: &Question, mut problems: Refusal) -> Stop {
    for problem in &mut problems {
        problem
            .notes
            .push(format!("this is the answer to `{}`", question.flag_name()));
    }
    Stop::Refused(problems)
}

fn how_to_answer(question: &Question) -> String {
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

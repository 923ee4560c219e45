//! Turns flags, and questions on a terminal, into answers.
//!
//! Each question is one function that takes its flag's value, so a script and a person go the same
//! way. The caller's check judges every answer, on a draft of the inventory that it would give.

pub mod account;
mod dialog;
pub mod edits;
mod files;
pub mod project;
mod question;
mod terminal;

pub use dialog::{Dialog, Mode};

use crate::diagnostic::{Code, Diagnostic};

/// Why there are no answers.
#[derive(Debug)]
pub enum Stop {
    /// A flag's value is wrong. The diagnostics have no position, since no file holds it.
    Refused(Vec<Diagnostic>),
    /// Nobody can be asked for the flags that this names.
    Unanswered(Box<Diagnostic>),
    Terminal(std::io::Error),
}

impl From<dialoguer::Error> for Stop {
    fn from(problem: dialoguer::Error) -> Self {
        Self::Terminal(problem.into())
    }
}

impl From<Box<Diagnostic>> for Stop {
    fn from(refusal: Box<Diagnostic>) -> Self {
        Self::Refused(vec![*refusal])
    }
}

/// What is wrong with an answer.
type Refusal = Vec<Diagnostic>;

fn refuse(message: impl Into<String>, help: impl Into<String>) -> Refusal {
    vec![crate::diagnostic::error(Code::WrongAnswer, message).help(help)]
}

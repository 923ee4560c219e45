//! How a dialog ends without its answers.

use crate::diagnostic::{Code, Diagnostic, error};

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
pub type Refusal = Vec<Diagnostic>;

pub fn refuse(message: impl Into<String>, help: impl Into<String>) -> Refusal {
    vec![error(Code::WrongAnswer, message).help(help)]
}

//! Why a value could not be worked out.

use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::source::Span;

pub enum Miss {
    Problem(Box<Diagnostic>),
    /// It follows from a mistake that has its own report.
    AlreadyReported,
}

impl Miss {
    pub fn at(self, span: Span) -> Self {
        match self {
            Self::Problem(problem) => problem.at(span).into(),
            Self::AlreadyReported => self,
        }
    }

    pub fn report(self, diagnostics: &mut Diagnostics) {
        if let Self::Problem(problem) = self {
            diagnostics.push(*problem);
        }
    }
}

impl From<Diagnostic> for Miss {
    fn from(problem: Diagnostic) -> Self {
        Self::Problem(Box::new(problem))
    }
}

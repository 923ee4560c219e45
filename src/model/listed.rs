//! Counts the copies that each `*` lists, or each key that means them all, so that too many are refused before any is rendered.

use super::miss::Miss;
use crate::diagnostic::{Code, error};
use crate::limits;
use crate::source::Span;

/// For the whole project.
#[derive(Default)]
pub(super) struct Listed(usize);

impl Listed {
    pub fn are_too_many(&self) -> bool {
        self.0 > limits::ITEMS
    }

    pub fn add(&mut self, copies: usize, span: Span) -> Result<(), Miss> {
        self.0 += copies;
        if !self.are_too_many() {
            return Ok(());
        }
        let message = format!(
            "with every copy at every site, `*` and `members` make more than {} references",
            limits::ITEMS
        );
        let problem = error(Code::OverLimit, message).at(span).help(
            "give the list only to the copies that need it, under `per_copy`, or to an output",
        );
        Err(problem.into())
    }
}

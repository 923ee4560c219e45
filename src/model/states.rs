//! No two stacks may keep their state in one place: each would destroy the other's resources.

use std::collections::HashMap;

use smol_str::SmolStr;

use super::stack::Stack;
use crate::backend::{Location, Settings};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Held, error};
use crate::source::Span;

/// The stack that was seen last at each location.
#[derive(Default)]
pub(super) struct States(HashMap<Location, Holder>);

#[derive(Clone)]
struct Holder {
    key: SmolStr,
    span: Span,
    text: Span,
    settings: Settings,
}

impl States {
    pub fn claim(&mut self, stack: &Stack, diagnostics: &mut Diagnostics) {
        let written = stack.node.get("backend");
        let settings = match &stack.backend {
            Some(backend) => Settings::written(&backend.name, &backend.args),
            // It was reported, and where it leads is not known.
            None if written.is_some_and(|it| it.holds_invalid() || it.pairs().count() > 0) => {
                return;
            }
            None => Settings::none(),
        };
        let location = Location::among_stacks(&settings, &stack.folder);
        let holder = Holder {
            key: stack.key.clone(),
            span: stack.span,
            text: stack.node.span,
            settings,
        };
        let Some(earlier) = self.0.insert(location.clone(), holder.clone()) else {
            return;
        };
        if earlier.settings == holder.settings {
            return diagnostics.push(holder.shares_with(&earlier));
        }
        // Either of the two may be the one that is new, and only the lock can tell which.
        for (one, other) in [(&holder, &earlier), (&earlier, &holder)] {
            let problem = one.shares_with(other).note(format!("both mean {location}"));
            diagnostics.in_stack(&one.key, one.span, one.text, |diagnostics| {
                diagnostics.push(problem.unless_held(Held::Backend))
            });
        }
    }
}

impl Holder {
    fn shares_with(&self, other: &Self) -> Diagnostic {
        let message = format!("stack `{}` would share its state with another", self.key);
        error(Code::SharedState, message)
            .at(self.span)
            .label(other.span, "this stack uses the same place")
            .help("put `{stack}` in the backend's key or address")
    }
}

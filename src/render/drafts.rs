//! The drafts of a project's stacks, each made after those that it needs.

use std::collections::HashMap;
use std::sync::Arc;

use super::draft::Draft;
use super::renderer::Renderer;
use crate::diagnostic::Diagnostics;
use crate::model::{Model, Stack};

pub struct Drafts<'a> {
    model: &'a Model,
    /// Only those of layered stacks, so that a large flat project holds one draft at a time.
    kept: HashMap<&'a str, Arc<Draft<'a>>>,
}

impl<'a> Drafts<'a> {
    pub fn new(model: &'a Model) -> Self {
        Self {
            model,
            kept: HashMap::new(),
        }
    }

    /// Broken items are left out, so a draft is whole only when nothing was reported.
    pub fn of(
        &mut self,
        stack: &'a Stack,
        renderer: &mut Renderer,
        diagnostics: &mut Diagnostics,
    ) -> Arc<Draft<'a>> {
        if let Some(draft) = self.kept.get(&*stack.key) {
            return draft.clone();
        }
        let mut needed = Vec::new();
        for need in &stack.needs {
            needed.push(self.of(&self.model.stacks[need.stack], renderer, diagnostics));
        }
        let draft = Arc::new(renderer.draft(stack, needed, diagnostics));
        if stack.is_layered() {
            self.kept.insert(&stack.key, draft.clone());
        }
        draft
    }
}

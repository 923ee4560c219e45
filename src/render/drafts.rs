//! The drafts of a project's stacks, each made after those that it needs.

use std::collections::HashMap;
use std::sync::Arc;

use super::draft::Draft;
use super::imports::Imported;
use super::renderer::Renderer;
use crate::diagnostic::Diagnostics;
use crate::model::{Model, Stack};

pub struct Drafts<'a> {
    model: &'a Model,
    /// Only those of layered stacks, so that a large flat project holds few drafts at a time.
    kept: HashMap<&'a str, Arc<Draft<'a>>>,
    imported: Imported,
}

impl<'a> Drafts<'a> {
    pub fn new(model: &'a Model) -> Self {
        Self {
            model,
            kept: HashMap::new(),
            imported: Imported::default(),
        }
    }

    /// Broken items are left out, so a draft is whole only when nothing was reported.
    pub fn of(
        &mut self,
        stack: &'a Stack,
        renderer: &Renderer,
        diagnostics: &mut Diagnostics,
    ) -> Arc<Draft<'a>> {
        if let Some(draft) = self.kept.get(&*stack.key) {
            return draft.clone();
        }
        let mut needed = Vec::new();
        for need in &stack.needs {
            needed.push(self.of(&self.model.stacks[need.stack], renderer, diagnostics));
        }
        let draft = renderer.draft(stack, needed, diagnostics);
        self.add(draft, diagnostics)
    }

    /// Takes in a draft, and checks it against those so far.
    pub fn add(&mut self, draft: Draft<'a>, diagnostics: &mut Diagnostics) -> Arc<Draft<'a>> {
        let (stack, draft) = (draft.stack, Arc::new(draft));
        diagnostics.in_stack(&stack.key, stack.span, stack.node.span, |diagnostics| {
            self.imported.add_all(&draft, diagnostics);
        });
        if stack.is_layered() {
            self.kept.insert(&stack.key, draft.clone());
        }
        draft
    }
}

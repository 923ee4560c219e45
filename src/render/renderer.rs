//! The steps of rendering, in their order.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::draft::Draft;
use super::templates::Templates;
use super::{ansible, graph, imports, needed, parts, providers, raw, root, settings, wires};
use crate::diagnostic::Diagnostics;
use crate::folder::Folder;
use crate::lock::StackRecord;
use crate::model::{Model, Stack};

pub struct Renderer {
    templates: Templates,
}

impl Renderer {
    /// `None` when a user's template does not load.
    pub fn new(folder: &dyn Folder, diagnostics: &mut Diagnostics) -> Option<Self> {
        Some(Self {
            templates: Templates::load(folder, diagnostics)?,
        })
    }

    /// `needed` holds the draft of each of the stack's needs.
    pub fn draft<'a>(
        &self,
        stack: &'a Stack,
        needed: Vec<Arc<Draft<'a>>>,
        diagnostics: &mut Diagnostics,
    ) -> Draft<'a> {
        diagnostics.in_stack(&stack.key, stack.span, stack.node.span, |diagnostics| {
            let mut draft = Draft::new(stack, needed);
            parts::render(&mut draft, &self.templates, diagnostics);
            raw::apply(&mut draft, diagnostics);
            settings::render(&mut draft, diagnostics);
            wires::connect(&mut draft, diagnostics);
            ansible::render(&mut draft, diagnostics);
            providers::render(&mut draft, &self.templates, diagnostics);
            wires::connect_providers(&mut draft, diagnostics);
            needed::check(&draft, diagnostics);
            graph::check(&mut draft, diagnostics);
            imports::resolve(&mut draft, diagnostics);
            draft
        })
    }

    /// The text of each file, by its path in the stack's folder. A removed stack has no draft.
    pub fn files(
        &self,
        project: &Model,
        name: &str,
        draft: Option<&Draft>,
        record: &StackRecord,
        diagnostics: &mut Diagnostics,
    ) -> BTreeMap<String, String> {
        root::files(project, name, draft, record, &self.templates, diagnostics)
    }
}

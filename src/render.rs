//! The model as Terraform, in two steps with the lock between them.
//!
//! [`Renderer::draft`] runs the templates and reads their output back as blocks. Regeneration
//! compares those with the lock. [`Renderer::files`] then adds what depends on the outcome
//! (lifecycle rules, history) and prints. So the lock always describes the code that is written.

mod credentials;
mod draft;
mod environment;
mod files;
mod graph;
mod history;
mod imports;
mod lifecycle;
mod module;
mod parts;
mod providers;
mod raw;
mod readme;
mod root;
mod routes;
mod settings;
mod templates;
mod value;
mod wires;

use std::collections::HashMap;

pub use credentials::endings as credential_endings;
pub use draft::{Draft, Part, Referent, Role};
pub use environment::environment;
pub use files::is_generated;
pub use lifecycle::ignored;
pub use templates::{TEMPLATE_FOLDER, built_in_templates};

use crate::diagnostic::Diagnostics;
use crate::folder::Folder;
use crate::model::Stack;
use crate::source::Span;
use templates::Templates;

/// Goes above a block that nothing refers to, but that is there on purpose.
const UNUSED: &str = "tflint-ignore: terraform_unused_declarations";

pub struct Renderer {
    templates: Templates,
    /// The objects imported so far, in any stack.
    imported: HashMap<String, (String, Span)>,
}

impl Renderer {
    /// `None` when a user's template does not load.
    pub fn new(folder: &dyn Folder, diagnostics: &mut Diagnostics) -> Option<Self> {
        Some(Self {
            templates: Templates::load(folder, diagnostics)?,
            imported: HashMap::new(),
        })
    }

    /// Broken items are left out, so a draft is whole only when nothing was reported.
    pub fn draft<'a>(&mut self, stack: &'a Stack, diagnostics: &mut Diagnostics) -> Draft<'a> {
        diagnostics.in_stack(&stack.key, stack.span, stack.node.span, |diagnostics| {
            let mut draft = Draft::new(stack);
            parts::render(&mut draft, &self.templates, diagnostics);
            raw::apply(&mut draft, diagnostics);
            settings::render(&mut draft, diagnostics);
            wires::connect(&mut draft, diagnostics);
            providers::render(&mut draft, &self.templates, diagnostics);
            graph::check(&mut draft, diagnostics);
            imports::resolve(&mut draft, &mut self.imported, diagnostics);
            draft
        })
    }
}

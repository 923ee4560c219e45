//! The steps from the inventory to the model, in their order.

use std::collections::HashMap;
use std::sync::Arc;

use super::accounts;
use super::files::Files;
use super::project::Model;
use super::resolver::Resolver;
use super::stack::Stack;
use super::{needs, provider_schemas, values};
use crate::diagnostic::{Code, Diagnostics, error};
use crate::folder::{self, Folder};
use crate::inventory::Inventory;
use crate::names::Engine;
use crate::source::{Sources, Span};
use crate::yaml::{Node, Pair};

/// A project that is past a limit, or has a schema file that cannot be used, gets no stacks.
pub fn resolve(
    inventory: &Inventory,
    folder: &dyn Folder,
    sources: &Sources,
    diagnostics: &mut Diagnostics,
) -> Model {
    let accounts = inventory
        .accounts
        .iter()
        .filter_map(|pair| accounts::resolve(pair, diagnostics))
        .map(Arc::new)
        .collect();
    let name = inventory.root.text_of("name").unwrap_or_default();
    let mut model = Model {
        name: name.to_owned(),
        engine: Engine::named(inventory.root.text_of("engine")),
        guard: inventory.root.flag("guard"),
        output: output_folder(&inventory.root, diagnostics),
        accounts,
        stacks: Vec::new(),
        shapes: Arc::default(),
    };
    match provider_schemas::shapes(&inventory.root, folder, diagnostics) {
        Some(shapes) => model.shapes = Arc::new(shapes),
        None => return model,
    }
    check_folders(&inventory.stacks, diagnostics);
    let files = Files::new(folder, sources);
    model.stacks = stacks(inventory, &model, files, diagnostics).unwrap_or_default();
    model
}

/// `None` past a limit.
fn stacks(
    inventory: &Inventory,
    model: &Model,
    mut files: Files,
    diagnostics: &mut Diagnostics,
) -> Option<Vec<Stack>> {
    // Everything is placed, and counted against the limits, before any value is worked out.
    let mut resolver = Resolver::new(inventory, model, diagnostics);
    let mut stacks = Vec::new();
    for pair in &inventory.stacks {
        stacks.push(resolver.stack(pair, diagnostics)?);
    }
    needs::resolve(&mut stacks, diagnostics);
    values::evaluate(&mut stacks, &mut files, diagnostics)?;
    (!files.are_too_large()).then_some(stacks)
}

fn output_folder(root: &Node, diagnostics: &mut Diagnostics) -> String {
    let output = folder::beside("", root.text_of("output").unwrap_or("terraform"));
    let top = output.split('/').next().unwrap_or_default();
    let is_taken = top.eq_ignore_ascii_case(".git") || top.eq_ignore_ascii_case("templates");
    if is_taken || !folder::stays_inside(&output) {
        let message = "`output` must be a folder of its own inside the project";
        let problem = error(Code::UnsafePath, message)
            .at(root.span_of("output"))
            .help("use a relative path such as `terraform`");
        diagnostics.push(problem);
    }
    output
}

/// Stacks become folders, and some file systems ignore letter case.
fn check_folders(stacks: &[Pair], diagnostics: &mut Diagnostics) {
    let mut seen: HashMap<String, Span> = HashMap::new();
    for stack in stacks {
        if let Some(earlier) = seen.insert(stack.key.to_ascii_lowercase(), stack.span) {
            let problem = error(Code::NameClash, "two stacks differ only in letter case")
                .at(stack.span)
                .label(earlier, "the other one")
                .help("rename one of them");
            diagnostics.push(problem);
        }
    }
}

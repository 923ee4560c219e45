//! The files of a stack's root, and through its calls, those of its modules.

use std::collections::{BTreeMap, BTreeSet};

use super::draft::Draft;
use super::environment::needed_variables;
use super::files::{Files, UNUSED};
use super::guard;
use super::module::{self, Outputs};
use super::templates::Templates;
use super::{history, readme, remote_state};
use crate::diagnostic::{Code, Diagnostics, error};
use crate::hcl::{self, Block};
use crate::lock::{self, StackRecord};
use crate::model::Model;

pub(super) fn files(
    model: &Model,
    name: &str,
    draft: Option<&Draft>,
    record: &StackRecord,
    templates: &Templates,
    diagnostics: &mut Diagnostics,
) -> BTreeMap<String, String> {
    let project = &model.name;
    let mut files = Files::new(record);
    let mut main = Vec::new();
    let mut outputs = Vec::new();
    if let Some(draft) = draft {
        main.clone_from(&draft.checks);
        let mut gathered = Outputs::default();
        for (place, module) in draft.stack.places.iter().zip(&draft.modules) {
            // An empty site still has its module, for the user's own files.
            if place.region.is_some() || !module.parts.is_empty() {
                main.push(module::write(
                    draft,
                    place,
                    module,
                    record,
                    &mut files,
                    &mut gathered,
                    diagnostics,
                ));
            }
        }
        outputs = gathered.into_blocks();
        add_own_outputs(draft, &mut outputs, diagnostics);
        outputs.extend(draft.ansible.clone());
        files.add_if_any("imports.tf", &import_blocks(draft));
    }
    let marker = record.marker(project, name);
    if let Some(marker) = &marker {
        outputs.push(marker_output(marker));
    }
    let providers = provider_blocks(record, &main);
    let variables = variable_blocks(draft, record, &[&providers, &main, &outputs]);
    let required = record.providers.keys().map(|address| address.provider());

    files.add("versions.tf", [&files.versions(required.collect())]);
    files.add("providers.tf", &providers);
    files.add("variables.tf", &variables);
    files.add("main.tf", &main);
    files.add("outputs.tf", &outputs);
    if let Some(backend) = hcl::parse_block(&record.backend) {
        files.add(
            "backend.tf",
            [&Block::new("terraform", &[]).with_block(backend)],
        );
    }
    files.add_if_any("guard.tf", &guard::blocks(record));
    files.add_if_any("needs.tf", &remote_state::data_sources(record));
    files.add_if_any("moved.tf", &history::moved(record));
    files.add_if_any("removed.tf", &history::removed(record));
    let mut context = readme::context(project, name, draft, record, marker.is_some());
    context.insert("engine", model.engine.program());
    match templates.text("stack/README.md.tera", &context) {
        Ok(text) => files.add_readme(&text),
        Err(problem) => diagnostics.push(*problem),
    }
    files.into_texts()
}

fn import_blocks(draft: &Draft) -> Vec<Block> {
    let mut blocks = Vec::new();
    for part in &draft.parts {
        if let Some(id) = &part.import {
            let block = Block::new("import", &[])
                .with("to", draft.address_of(part).as_str())
                .with("id", hcl::quote(id));
            blocks.push(block);
        }
    }
    blocks
}

/// Adds the outputs that the stack declares to those gathered from its modules.
fn add_own_outputs(draft: &Draft, outputs: &mut Vec<Block>, diagnostics: &mut Diagnostics) {
    let written: BTreeSet<&str> = outputs.iter().map(Block::name).collect();
    for (own, pair) in draft.outputs.iter().zip(&draft.stack.outputs) {
        let name = own.name();
        if name == lock::MARKER || written.contains(name) {
            let message = format!("scaffold already writes an output `{name}`");
            diagnostics.push(
                error(Code::NameClash, message)
                    .at(pair.span)
                    .help("rename it"),
            );
        }
    }
    outputs.extend_from_slice(&draft.outputs);
}

fn marker_output(marker: &str) -> Block {
    let description = "Shows `scaffold prune` that a state has been through this stack's history.";
    Block::new("output", &[lock::MARKER])
        .with("description", hcl::quote(description))
        .with("value", hcl::quote(marker))
}

/// Those in use by place, then those of no account, and then the same for the retired ones.
fn provider_blocks(record: &StackRecord, main: &[Block]) -> Vec<Block> {
    let passed = main
        .iter()
        .filter_map(|block| block.get("providers").or(block.get("provider")));
    let used: BTreeSet<&str> = passed.flat_map(str::split_whitespace).collect();
    let mut providers: Vec<_> = record.providers.iter().collect();
    providers.sort_by_key(|(_, provider)| {
        (
            provider.retired,
            provider.place.is_nowhere(),
            &provider.place,
        )
    });
    let mut blocks = Vec::new();
    for (address, provider) in providers {
        let Some(mut block) = hcl::parse_block(&provider.code) else {
            continue;
        };
        if provider.retired {
            block.comments.clear();
            block.explain("Kept for what the state may still hold here, until `scaffold prune`.");
        }
        if address.alias().is_some() && !used.contains(address.as_str()) {
            block.explain(UNUSED);
        }
        blocks.push(block);
    }
    blocks
}

/// The stack's variables, and those that retired providers still read. `files` holds every other block of the root.
fn variable_blocks(draft: Option<&Draft>, record: &StackRecord, files: &[&[Block]]) -> Vec<Block> {
    let mut variables = draft
        .map(|draft| draft.variables.clone())
        .unwrap_or_default();
    for (name, code) in &record.variables {
        if !variables.contains_key(name)
            && let Some(block) = hcl::parse_block(code)
        {
            variables.insert(name.clone(), block);
        }
    }
    let mut used: BTreeSet<&str> = BTreeSet::new();
    for block in files.iter().copied().flatten() {
        block.each_code(&mut |code| used.extend(hcl::variables(code)));
    }
    let needed = needed_variables(draft, record);
    for (name, block) in &mut variables {
        // Nobody has to find credentials for a provider that has nothing to do.
        if !needed.contains(name.as_str()) && block.get("nullable").is_some() {
            block.take("nullable");
            block.set("default", "null");
        }
        if !used.contains(name.as_str()) {
            block.explain(UNUSED);
        }
    }
    variables.into_values().collect()
}

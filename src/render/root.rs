//! The files of a stack's root, and through its calls, those of its modules.

use std::collections::{BTreeMap, BTreeSet};

use super::environment::needed_variables;
use super::files::{Files, versions};
use super::module::{self, Outputs};
use super::{Draft, Renderer, UNUSED, history, readme};
use crate::diagnostic::{Code, Diagnostics, error};
use crate::hcl::{self, Block};
use crate::lock::{self, StackRecord};
use crate::names::ProviderAddress;

impl Renderer {
    /// The text of each file, by its path in the stack's folder. A removed stack has no draft.
    pub fn files(
        &self,
        project: &str,
        name: &str,
        draft: Option<&Draft>,
        record: &StackRecord,
        diagnostics: &mut Diagnostics,
    ) -> BTreeMap<String, String> {
        let mut files = Files::default();
        let mut main = draft.map_or(Vec::new(), |draft| draft.checks.clone());
        let mut outputs = Outputs::default();
        let mut imports = Vec::new();
        if let Some(draft) = draft {
            for (place, module) in draft.stack.places.iter().zip(&draft.modules) {
                if place.region.is_some() || !module.parts.is_empty() {
                    main.push(module::write(
                        draft,
                        place,
                        module,
                        record,
                        &mut files,
                        &mut outputs,
                        diagnostics,
                    ));
                }
            }
            let imported = draft
                .parts
                .iter()
                .filter_map(|part| Some((part, part.import.as_ref()?)));
            imports.extend(imported.map(|(part, id)| {
                Block::new("import", &[])
                    .with("to", &draft.address_of(part))
                    .with("id", hcl::quote(id))
            }));
        }
        let marker = record.marker(project, name);
        let outputs = root_outputs(outputs.into_blocks(), draft, marker.as_deref(), diagnostics);

        let providers = provider_blocks(record, &main);
        let variables = root_variables(draft, record, &providers, [&main, &outputs]);
        files.add(
            "versions.tf",
            [&versions(
                record
                    .providers
                    .keys()
                    .map(|address| address.provider())
                    .collect(),
                record,
            )],
        );
        files.add("providers.tf", &providers);
        files.add("variables.tf", &variables);
        files.add("main.tf", &main);
        files.add("outputs.tf", &outputs);
        let backend = Block::read(&record.backend)
            .map(|backend| Block::new("terraform", &[]).with_block(backend));
        files.add_if_any("backend.tf", backend.as_slice());
        files.add_if_any("imports.tf", &imports);
        files.add_if_any("moved.tf", &history::moved(record));
        files.add_if_any("removed.tf", &history::removed(record));
        match self.templates.text(
            "stack/README.md.tera",
            &readme::context(project, name, draft, record, marker.is_some()),
        ) {
            Ok(text) => files.add_readme(&text),
            Err(problem) => diagnostics.push(*problem),
        }
        files.0
    }
}

/// Adds the stack's own outputs and the marker to those gathered from its modules.
fn root_outputs(
    mut outputs: Vec<Block>,
    draft: Option<&Draft>,
    marker: Option<&str>,
    diagnostics: &mut Diagnostics,
) -> Vec<Block> {
    for (own, pair) in draft
        .iter()
        .flat_map(|draft| draft.outputs.iter().zip(&draft.stack.outputs))
    {
        if own.name() == lock::MARKER || outputs.iter().any(|other| other.name() == own.name()) {
            diagnostics.push(
                error(
                    Code::NameClash,
                    format!("scaffold already writes an output `{}`", own.name()),
                )
                .at(pair.span)
                .help("rename it"),
            );
        }
        outputs.push(own.clone());
    }
    outputs.extend(marker.map(|marker| {
        let description = hcl::quote(
            "Shows `scaffold prune` that a state has been through this stack's history.",
        );
        Block::new("output", &[lock::MARKER])
            .with("description", description)
            .with("value", hcl::quote(marker))
    }));
    outputs
}

fn provider_blocks(record: &StackRecord, main: &[Block]) -> Vec<Block> {
    let used: BTreeSet<&str> = main
        .iter()
        .flat_map(|block| block.get("providers").or(block.get("provider")))
        .flat_map(str::split_whitespace)
        .collect();
    let mut providers: Vec<_> = record.providers.iter().collect();
    providers.sort_by_key(|(address, provider)| {
        (
            provider.retired,
            provider.place.is_empty(),
            &provider.place,
            *address,
        )
    });
    let block = |(address, provider): (&ProviderAddress, &lock::Provider)| {
        let mut block = Block::read(&provider.code)?;
        if provider.retired {
            block.comments.clear();
            block = block
                .explained("Kept for what the state may still hold here, until `scaffold prune`.");
        }
        Some(
            if used.contains(address.as_str()) || !address.contains('.') {
                block
            } else {
                block.explained(UNUSED)
            },
        )
    };
    providers.into_iter().filter_map(block).collect()
}

fn root_variables(
    draft: Option<&Draft>,
    record: &StackRecord,
    providers: &[Block],
    users: [&[Block]; 2],
) -> Vec<Block> {
    let mut variables: BTreeMap<&str, Block> = record
        .variables
        .iter()
        .filter_map(|(name, code)| Some((name.as_str(), Block::read(code)?)))
        .collect();
    variables.extend(
        draft
            .iter()
            .flat_map(|draft| &draft.variables)
            .map(|(name, block)| (name.as_str(), block.clone())),
    );
    let mut used: BTreeSet<&str> = BTreeSet::new();
    for block in providers.iter().chain(users.into_iter().flatten()) {
        block.each_code(&mut |code| used.extend(hcl::variables(code)));
    }
    let needed = needed_variables(draft, record);
    let finish = |(name, mut block): (&str, Block)| {
        // Nobody has to find credentials for a provider that has nothing to do.
        if !needed.contains(name) && !block.take("nullable").is_empty() {
            block.set("default", "null".to_owned());
        }
        if used.contains(name) {
            block
        } else {
            block.explained(UNUSED)
        }
    };
    variables.into_iter().map(finish).collect()
}

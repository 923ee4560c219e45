//! The files of one place's module, and its call.

use std::collections::{BTreeMap, BTreeSet};

use super::draft::Module;
use super::files::{Files, versions};
use super::{Draft, Role, lifecycle, value};
use crate::diagnostic::{Code, Diagnostics, error};
use crate::hcl::{self, Block};
use crate::lock::StackRecord;
use crate::model::{Cloud, Place};

/// Writes a module's files, and returns its call.
pub(super) fn write(
    draft: &Draft,
    place: &Place,
    module: &Module,
    record: &StackRecord,
    files: &mut Files,
    root: &mut Outputs,
    diagnostics: &mut Diagnostics,
) -> Block {
    let (mut blocks, mut outputs) = (Vec::new(), Outputs::default());
    for part in module.parts.iter().map(|&index| &draft.parts[index]) {
        match part.role {
            Role::Managed => blocks.extend(
                record
                    .resources
                    .get(&draft.address_of(part))
                    .map(|resource| lifecycle::finished(part, resource)),
            ),
            Role::Lookup => blocks.push(lifecycle::lookup(draft, part, record)),
            Role::Output => outputs.add(
                &part.block,
                &draft.item_of(part).label,
                part.block.get("value").unwrap_or("null").to_owned(),
            ),
        }
    }
    let mut outputs = outputs.into_blocks();
    for output in &outputs {
        root.add(
            output,
            &place.id,
            format!("module.{}.{}", place.module, output.name()),
        );
    }
    for (name, code) in &module.exports {
        if outputs.iter().any(|other| other.name() == name) {
            diagnostics.push(
                error(
                    Code::NameClash,
                    format!("module `{}` would have two outputs `{name}`", place.module),
                )
                .at(place.span()),
            );
        }
        outputs.push(
            Block::new("output", &[name])
                .with("description", hcl::quote("For use outside this module."))
                .with("value", code),
        );
    }

    // A site always gets its alias, so that a user's own files there work from the start.
    let mut names: BTreeSet<&str> = module.providers.iter().map(String::as_str).collect();
    names.extend(
        place
            .region
            .as_ref()
            .map(|_| place.account.cloud.site_provider()),
    );
    let alias = |name: &str| match name {
        "ovh" => format!("ovh.{}", place.account.prefix()),
        _ if Cloud::has_provider(name) => format!("{name}.{}", place.module),
        _ => name.to_owned(),
    };
    let call = Block::new("module", &[&place.module])
        .with("source", hcl::quote(&format!("./modules/{}", place.module)));
    let mut call = call
        .with_blank()
        .with(
            "providers",
            value::object(names.iter().map(|name| (name, alias(name)))),
        )
        .with_blank();
    let mut variables = Vec::new();
    for (name, wire) in &module.inputs {
        let source = &draft.stack.places[wire.place];
        call.set(name, format!("module.{}.{}", source.module, wire.output));
        let description = format!(
            "{} at {}.",
            draft.modules[wire.place].exports[&wire.output], source.id
        );
        variables.push(
            Block::new("variable", &[name])
                .with("description", hcl::quote(&description))
                .with("type", "any"),
        );
    }
    for name in &module.variables {
        call.set(name, format!("var.{name}"));
        let mut variable = draft.variables[name].clone();
        variable.take("default");
        variables.push(variable);
    }
    let folder = format!("modules/{}", place.module);
    files.add(format!("{folder}/versions.tf"), [&versions(names, record)]);
    files.add(format!("{folder}/main.tf"), &blocks);
    files.add_if_any(format!("{folder}/variables.tf"), &variables);
    files.add_if_any(format!("{folder}/outputs.tf"), &outputs);
    call
}

/// Outputs of one name, gathered into one map: by label in a module, by place in the root.
#[derive(Default)]
pub(super) struct Outputs(BTreeMap<String, (Block, Vec<(String, String)>)>);

impl Outputs {
    fn add(&mut self, output: &Block, key: &str, code: String) {
        let (_, values) = self
            .0
            .entry(output.name().to_owned())
            .or_insert_with(|| (output.clone(), Vec::new()));
        values.push((key.to_owned(), code));
    }

    pub fn into_blocks(self) -> Vec<Block> {
        self.0
            .into_values()
            .map(|(block, values)| block.with("value", value::object(values)))
            .collect()
    }
}

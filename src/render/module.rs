//! The files of one place's module, and its call.

use std::collections::{BTreeMap, BTreeSet};

use super::draft::{Draft, Module, Role};
use super::files::Files;
use super::{lifecycle, remote_state, value};
use crate::catalog;
use crate::diagnostic::{Code, Diagnostics, error};
use crate::hcl::{self, Block};
use crate::lock::StackRecord;
use crate::model::Place;
use crate::names::Address;

/// Writes a module's files, adds its outputs to the root's, and returns its call.
pub(super) fn write(
    draft: &Draft,
    place: &Place,
    module: &Module,
    record: &StackRecord,
    files: &mut Files,
    root: &mut Outputs,
    diagnostics: &mut Diagnostics,
) -> Block {
    let mut main = Vec::with_capacity(module.parts.len());
    let mut outputs = Outputs::default();
    for part in module.parts.iter().map(|&index| &draft.parts[index]) {
        match part.role {
            Role::Managed => {
                if let Some(resource) = record.resources.get(&draft.address_of(part)) {
                    main.push(lifecycle::finished(part, resource));
                }
            }
            Role::Lookup => main.push(lifecycle::lookup(draft, part, record)),
            Role::Output => {
                let code = part.block.get("value").unwrap_or("null");
                outputs.add(&part.block, &draft.item_of(part).label, code.to_owned());
            }
        }
    }
    let mut outputs = outputs.into_blocks();
    for output in &outputs {
        let code = format!("module.{}.{}", place.module, output.name());
        root.add(output, place.id.as_str(), code);
    }
    let exports = exports(place, module, record, root);
    add_exports(place, module, &exports, &mut outputs, diagnostics);

    let providers = provider_names(place, module);
    let mut call = call(place, &providers);
    let variables = pass_variables(draft, module, &mut call);
    files.add_to_module(
        &place.module,
        "versions.tf",
        vec![files.versions(providers)],
    );
    files.add_to_module(&place.module, "main.tf", main);
    for (name, blocks) in [("variables.tf", variables), ("outputs.tf", outputs)] {
        if !blocks.is_empty() {
            files.add_to_module(&place.module, name, blocks);
        }
    }
    call
}

/// What leaves the module, by output: for other modules, and through the root for other stacks.
fn exports(
    place: &Place,
    module: &Module,
    record: &StackRecord,
    root: &mut Outputs,
) -> BTreeMap<String, String> {
    let mut exports = module.exports.clone();
    let address = Address::of_module(&place.module);
    for (name, offer) in &record.offers {
        let Some(local) = offer.address.inside(&address) else {
            continue;
        };
        let code = format!("{local}{}", offer.attributes);
        let short = name.strip_prefix(&format!("{}_", place.module));
        let is_free = short.filter(|short| exports.get(*short).is_none_or(|other| *other == code));
        let export = is_free.unwrap_or(name);
        exports.insert(export.to_owned(), code);
        let output = remote_state::output(name, offer, format!("{address}.{export}"));
        root.offered.push(output);
    }
    exports
}

fn add_exports(
    place: &Place,
    module: &Module,
    exports: &BTreeMap<String, String>,
    outputs: &mut Vec<Block>,
    diagnostics: &mut Diagnostics,
) {
    for name in outputs.iter().map(Block::name) {
        if exports.contains_key(name) {
            let message = format!("module `{}` would have two outputs `{name}`", place.module);
            diagnostics.push(error(Code::NameClash, message).at(place.span()));
        }
    }
    for (name, code) in exports {
        let mut output = Block::new("output", &[name])
            .with("description", hcl::quote("For use outside this module."))
            .with("value", code);
        if module.secret_exports.contains(name) {
            output.set("sensitive", "true");
        }
        outputs.push(output);
    }
}

fn provider_names<'a>(place: &Place, module: &'a Module) -> BTreeSet<&'a str> {
    let mut names: BTreeSet<&str> = module.providers.iter().map(String::as_str).collect();
    // A site always gets its alias, so that a user's own files there work from the start.
    if place.region.is_some() {
        names.insert(place.account.cloud.site_provider());
    }
    names
}

/// The module's call, still without its variables.
fn call(place: &Place, providers: &BTreeSet<&str>) -> Block {
    let passed = providers
        .iter()
        .map(|name| (name, configuration(name, place)));
    Block::new("module", &[&place.module])
        .with("source", hcl::quote(&format!("./modules/{}", place.module)))
        .with_blank()
        .with("providers", value::object(passed))
        .with_blank()
}

/// Which of a provider's configurations a place's module gets.
fn configuration(provider: &str, place: &Place) -> String {
    if !catalog::is_cloud_provider(provider) {
        provider.to_owned()
    } else if provider == place.account.cloud.site_provider() {
        format!("{provider}.{}", place.module)
    } else {
        format!("{provider}.{}", place.account.prefix())
    }
}

/// Sets each of the module's variables in its call, and returns their blocks.
fn pass_variables(draft: &Draft, module: &Module, call: &mut Block) -> Vec<Block> {
    let mut variables = Vec::new();
    for (name, wire) in &module.inputs {
        let source = &draft.stack.places[wire.place];
        call.set(name, format!("module.{}.{}", source.module, wire.output));
        let code = &draft.modules[wire.place].exports[&wire.output];
        let description = hcl::quote(&format!("{code} at {}.", source.id));
        variables.push(
            Block::new("variable", &[name])
                .with("description", description)
                .with("type", "any"),
        );
    }
    for name in &module.remotes {
        let remote = &draft.remotes[name];
        let stack = &draft.stack.needs[remote.need].key;
        call.set(
            name,
            remote_state::code_of_read(stack, &remote.output, &remote.offer),
        );
        let description = hcl::quote(&format!("{} in stack {stack}.", remote.code));
        let mut variable = Block::new("variable", &[name])
            .with("description", description)
            .with("type", "any");
        if remote.offer.secret {
            variable.set("sensitive", "true");
        }
        variables.push(variable);
    }
    for name in &module.variables {
        call.set(name, format!("var.{name}"));
        let mut variable = draft.variables[name].clone();
        variable.take("default");
        variables.push(variable);
    }
    variables
}

/// Outputs by name. All of one name become one map: by label in a module, by place in the root.
#[derive(Default)]
pub(super) struct Outputs {
    gathered: BTreeMap<String, Gathered>,
    /// For other stacks. Each stands alone.
    offered: Vec<Block>,
}

struct Gathered {
    /// The first of them, which gives the description.
    block: Block,
    /// The map's keys, each with its code.
    values: Vec<(String, String)>,
}

impl Outputs {
    fn add(&mut self, output: &Block, key: &str, code: String) {
        let gathered = self.gathered.entry(output.name().to_owned());
        let gathered = gathered.or_insert_with(|| Gathered {
            block: output.clone(),
            values: Vec::new(),
        });
        gathered.values.push((key.to_owned(), code));
    }

    pub fn into_blocks(self) -> Vec<Block> {
        let all = self.gathered.into_values();
        all.map(|Gathered { block, values }| block.with("value", value::object(values)))
            .chain(self.offered)
            .collect()
    }
}

//! Runs each item's template, and files the blocks under their modules.

use tera::{Context, Value};

use super::templates::Templates;
use super::{Draft, Part, Role, value};
use crate::diagnostic::{Code, Diagnostics, error};
use crate::hcl::{self, Block};
use crate::model::{Stack, link_code};

pub(super) fn render(draft: &mut Draft, templates: &Templates, diagnostics: &mut Diagnostics) {
    let stack = draft.stack;
    for (index, item) in stack
        .items
        .iter()
        .enumerate()
        .filter(|(_, item)| !item.is_broken)
    {
        let template = format!("kinds/{}.tf.tera", item.kind.name);
        match templates.blocks(
            &template,
            &context(stack, index),
            &["resource", "data", "module", "output"],
        ) {
            Ok(blocks) => blocks
                .into_iter()
                .for_each(|block| add(draft, index, block, diagnostics)),
            Err(problem) => diagnostics.push(problem.label(item.span, "for this entry")),
        }
    }
}

/// `docs/templates.md` lists these. Users' templates rely on them, so none may go.
fn context(stack: &Stack, index: usize) -> Context {
    let item = &stack.items[index];
    let place = &stack.places[item.place];
    let (account, region) = (&place.account, place.region.as_deref());
    let mut context = Context::new();
    let subsidiary = account.subsidiary();
    let known = [
        ("stack", Some(&*stack.key)),
        ("account", Some(&*account.key)),
        ("project", account.project()),
        ("subsidiary", subsidiary.as_deref()),
        ("external_network", account.external_network()),
        ("region", place.region_name()),
        (
            "storage_region",
            region.and_then(|region| region.storage.as_deref()),
        ),
        ("key", Some(&*item.key)),
        ("copy", item.copy.as_deref()),
    ];
    for (name, text) in known {
        if let Some(text) = text {
            context.insert_value(name, Value::normal_string(text));
        }
    }
    for pair in item.fields.pairs() {
        context.insert_value(pair.key.to_string(), value::from_node(&pair.value));
    }
    context.insert_value("name", Value::normal_string(&item.name));
    context.insert_value("label", Value::safe_string(&item.label));
    context.insert_value("this", Value::safe_string(&link_code(index, "")));
    for (name, node) in &item.derived {
        context.insert_value(*name, value::from_node(node));
    }
    context
}

fn add(draft: &mut Draft, index: usize, block: Block, diagnostics: &mut Diagnostics) {
    let item = &draft.stack.items[index];
    let (role, prefix) = match block.kind.as_str() {
        "resource" => (Role::Managed, ""),
        "module" => (Role::Managed, "module."),
        "data" => (Role::Lookup, "data."),
        _ => (Role::Output, "output."),
    };
    let address = format!("{prefix}{}", block.labels.join("."));
    let suffix = block
        .name()
        .strip_prefix(&item.label)
        .filter(|rest| rest.is_empty() || rest.starts_with('_'));
    let name = suffix
        .map_or(block.name(), |suffix| suffix.trim_start_matches('_'))
        .to_owned();
    let module = &mut draft.modules[item.place];
    // Entries that make the same lookup share it.
    let is_same = |&other: &usize| hcl::print([&draft.parts[other].block]) == hcl::print([&block]);
    if role == Role::Lookup
        && !name.is_empty()
        && module.by_address.get(&address).is_some_and(is_same)
    {
        return;
    }
    if role != Role::Output
        && let Some(other) = module.by_address.insert(address.clone(), draft.parts.len())
    {
        let other = &draft.stack.items[draft.parts[other].item];
        let problem = error(
            Code::NameClash,
            format!(
                "`{}` and `{}` would both make `{address}`",
                other.entry(),
                item.entry()
            ),
        );
        diagnostics.push(
            problem
                .at(item.span)
                .label(other.span, "the other one")
                .help("rename one of them"),
        );
    }
    module.parts.push(draft.parts.len());
    draft.parts.push(Part {
        item: index,
        name,
        role,
        address,
        block,
        protect: None,
        ignore_changes: Vec::new(),
        import: None,
        rule: Default::default(),
    });
}

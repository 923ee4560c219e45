//! Runs each item's template, and files the blocks under their modules.

use tera::{Context, Value};

use super::draft::{Draft, Part, Role};
use super::templates::Templates;
use super::value;
use crate::diagnostic::{Code, Diagnostics, error};
use crate::hcl;
use crate::model::{Item, Stack, link_code};

/// The blocks that a kind's template may render.
const ALLOWED: [&str; 4] = ["resource", "data", "module", "output"];

pub(super) fn render(draft: &mut Draft, templates: &Templates, diagnostics: &mut Diagnostics) {
    let stack = draft.stack;
    let has_mistakes = diagnostics.has_errors();
    for (index, item) in stack.items.iter().enumerate() {
        if item.is_broken {
            continue;
        }
        let template = ["kinds/", &item.kind.name, ".tf.tera"].concat();
        match templates.blocks(&template, &context(stack, index), &ALLOWED) {
            Ok(blocks) => {
                for block in blocks {
                    add(draft, Part::new(index, item, block), diagnostics);
                }
            }
            // An account whose project is missing or wrong was reported already.
            Err(_) if has_mistakes && lacks_project(stack, item) => {}
            Err(problem) => diagnostics.push(problem.label(item.span, "for this entry")),
        }
    }
}

fn lacks_project(stack: &Stack, item: &Item) -> bool {
    let project = stack.project_of(&stack.places[item.place].account);
    project.is_none_or(|project| project.holds_invalid())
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
    if let Some(project) = stack.project_of(account) {
        context.insert_value("project", value::from_node(&project));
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

fn add(draft: &mut Draft, part: Part, diagnostics: &mut Diagnostics) {
    let item = draft.item_of(&part);
    let index = draft.parts.len();
    if part.role != Role::Output {
        if let Some(&other) = draft.modules[item.place].by_address.get(&part.address) {
            let other = &draft.parts[other];
            if is_shared_lookup(&part, other) {
                return;
            }
            let other = draft.item_of(other);
            let message = format!(
                "`{}` and `{}` would both make `{}`",
                other.entry(),
                item.entry(),
                part.address
            );
            let problem = error(Code::NameClash, message)
                .at(item.span)
                .label(other.span, "the other one")
                .help("rename one of them");
            diagnostics.push(problem);
        }
        draft.modules[item.place]
            .by_address
            .insert(part.address.clone(), index);
    }
    draft.modules[item.place].parts.push(index);
    draft.parts.push(part);
}

/// Entries that make the same lookup on the side, such as that of an image, share it.
fn is_shared_lookup(part: &Part, other: &Part) -> bool {
    part.role == Role::Lookup
        && !part.is_main()
        && hcl::print([&other.block]) == hcl::print([&part.block])
}

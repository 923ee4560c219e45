//! `args`, `blocks`, `ignore_changes` and `parts`, laid over what the templates rendered.

use super::draft::{Draft, Part, Role};
use super::part_names::{self, PartNames};
use super::{json_arguments, value};
use crate::diagnostic::{Code, Diagnostics, error};
use crate::hcl::{self, Block, Statement};
use crate::model::{Item, json};
use crate::providers::Shapes;
use crate::yaml::{Node, Pair};

pub(super) fn apply(draft: &mut Draft, diagnostics: &mut Diagnostics) {
    let is_stack_unprotected = draft.stack.node.flag("protect") == Some(false);
    let shapes = &draft.stack.shapes;
    let mut names = PartNames::default();
    for (index, item) in draft.stack.items.iter().enumerate() {
        let range = draft.parts_of(index);
        let parts = &mut draft.parts[range];
        if let Some(main) = part_names::find(parts, item, "") {
            overlay(&mut parts[main], &item.fields, shapes, diagnostics);
        }
        for input in item.fields.pairs_of("inputs") {
            json::warn_of_maps(&input.value, diagnostics);
        }
        for pair in item.fields.pairs_of("parts") {
            if let Some(part) = names.find(parts, item, pair) {
                overlay(&mut parts[part], &pair.value, shapes, diagnostics);
            }
        }
        for part in parts.iter_mut().filter(|part| part.role == Role::Managed) {
            take_lifecycle(part);
            part.stated = stated_arguments(item, &part.name);
            if is_stack_unprotected {
                part.protect = Some(false);
            } else if let Some(protect) = item.fields.flag("protect") {
                part.protect = Some(protect);
            }
        }
    }
    names.report(diagnostics);
}

/// What the item's kind has worked out under that name, for this part.
fn stated_arguments(item: &Item, part: &str) -> Vec<String> {
    let by_part = item.derived_as("stated_arguments");
    let names = by_part.flat_map(|by_part| by_part.items_of(part));
    names.filter_map(Node::text).map(str::to_owned).collect()
}

fn overlay(part: &mut Part, raw: &Node, shapes: &Shapes, diagnostics: &mut Diagnostics) {
    let raw = &json_arguments::encode(raw, part, shapes, diagnostics);
    check_meta_arguments(raw, diagnostics);
    let is_raw_entry = raw.text_of("type") == Some(part.resource_type().as_str());
    if is_raw_entry
        || ["args", "blocks", "ignore_changes"]
            .iter()
            .any(|key| raw.has(key))
    {
        part.raw.push(raw.clone());
    }
    set_arguments(&mut part.block, raw.all_pairs_of("args"));
    set_blocks(&mut part.block, raw.all_pairs_of("blocks"), diagnostics);
    let unknown = raw.items_of("unknown").iter().filter_map(Node::text);
    part.unknown.extend(unknown.map(str::to_owned));
    let ignored = raw.one_or_many_of("ignore_changes");
    part.ignore_changes
        .extend(ignored.iter().filter_map(Node::text).map(str::to_owned));
}

/// These would hide a resource's address, provider or protection from the lock.
fn check_meta_arguments(raw: &Node, diagnostics: &mut Diagnostics) {
    for pair in raw.pairs_of("args").chain(raw.pairs_of("blocks")) {
        let instead = match &*pair.key {
            "count" | "for_each" => "use `copies`",
            "provider" | "providers" => "the provider follows from `in`",
            "lifecycle" if raw.get("args").is_some_and(|args| args.has("lifecycle")) => {
                "use `protect`, `ignore_changes` or `blocks`"
            }
            _ => continue,
        };
        let message = format!("`{}` cannot be set here", pair.key);
        diagnostics.push(
            error(Code::ReservedName, message)
                .at(pair.span)
                .help(instead),
        );
    }
}

/// Each replaces the argument or the blocks of its name. Null only takes them out.
pub(super) fn set_arguments(block: &mut Block, arguments: &[Pair]) {
    for pair in arguments {
        // An argument that is there already keeps its line.
        if pair.value.is_null() || block.get(&pair.key).is_none() {
            block.take(&pair.key);
        }
        if !pair.value.is_null() {
            block.set(&pair.key, value::code(&pair.value));
        }
    }
}

/// Each is one map or a list of them, and replaces the argument or the blocks of its name.
pub(super) fn set_blocks(block: &mut Block, blocks: &[Pair], diagnostics: &mut Diagnostics) {
    for pair in blocks {
        block.take(&pair.key);
        for body in pair.value.one_or_many() {
            if body.is_null() {
                continue;
            }
            let mut keys = body.pairs().chain([pair]);
            if let Some(odd) = keys.find(|key| !body.is_map() || !hcl::is_identifier(&key.key)) {
                let message = "a block is a map from names of arguments to values";
                let problem = error(Code::InvalidName, message).at(odd.span);
                diagnostics.push(problem.help("a map with other keys belongs under `args`"));
                continue;
            }
            let mut nested = Block::new(&pair.key, &[]);
            set_arguments(&mut nested, body.without(&["blocks"]).all_pairs());
            set_blocks(&mut nested, body.all_pairs_of("blocks"), diagnostics);
            block.body.push(Statement::Block(nested));
        }
    }
}

/// Moves what a user's own `lifecycle` ignores and protects to where the lock sees it.
fn take_lifecycle(part: &mut Part) {
    let Some(lifecycle) = part.block.block_mut("lifecycle") else {
        return;
    };
    if let Some(ignored) = lifecycle.get("ignore_changes") {
        for path in hcl::list_items(ignored) {
            part.ignore_changes
                .push(hcl::unquote(&path).unwrap_or(path));
        }
    }
    part.protect = lifecycle.get("prevent_destroy").map(|code| code == "true");
    lifecycle.take("ignore_changes");
    lifecycle.take("prevent_destroy");
}

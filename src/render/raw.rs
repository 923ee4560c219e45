//! `args`, `blocks`, `ignore_changes` and `parts`, laid over what the templates rendered.

use std::collections::{BTreeSet, HashMap};

use heck::ToSnakeCase;

use super::{Draft, Part, Role, value};
use crate::diagnostic::{Code, Diagnostics, error};
use crate::hcl::{self, Block, Statement};
use crate::model::Item;
use crate::source::Span;
use crate::yaml::{Node, Pair};

pub(super) fn apply(draft: &mut Draft, diagnostics: &mut Diagnostics) {
    let mut names = PartNames::default();
    for (index, item) in draft.stack.items.iter().enumerate() {
        let range = draft.parts_of(index);
        let parts = &mut draft.parts[range];
        if let Some(main) = find(parts, item, "") {
            overlay(&mut parts[main], &item.fields, diagnostics);
        }
        for pair in item.fields.pairs_of("parts") {
            if let Some(part) = names.find(parts, item, pair) {
                overlay(&mut parts[part], &pair.value, diagnostics);
            }
        }
        for part in parts.iter_mut().filter(|part| part.role == Role::Managed) {
            let stack = Some(false).filter(|_| draft.stack.node.flag("protect") == Some(false));
            let in_code = take_lifecycle(part);
            part.protect = stack.or(item.fields.flag("protect")).or(in_code);
        }
    }
    names.report(diagnostics);
}

/// The position of a part, preferring a resource to a data source.
pub(super) fn find(parts: &[Part], item: &Item, name: &str) -> Option<usize> {
    let name = name.to_snake_case();
    let with = |name: &str, role: Role| {
        parts
            .iter()
            .position(|part| part.role == role && part.name == name)
    };
    let named = |name: &str| with(name, Role::Managed).or_else(|| with(name, Role::Lookup));
    named(&name).or_else(|| named("").filter(|_| name == item.kind.part))
}

/// A part may exist at only some sites, so a name is unknown only if no item has it.
#[derive(Default)]
pub(super) struct PartNames {
    /// `None` once found; until then, the name and the parts that there are.
    wanted: HashMap<Span, Option<(String, BTreeSet<String>)>>,
}

impl PartNames {
    pub fn find(&mut self, parts: &[Part], item: &Item, pair: &Pair) -> Option<usize> {
        let found = find(parts, item, &pair.key);
        let wanted = self
            .wanted
            .entry(pair.span)
            .or_insert_with(|| Some((pair.key.to_string(), BTreeSet::new())));
        match wanted {
            Some((_, known)) if found.is_none() && !item.is_broken => {
                let managed = parts.iter().filter(|part| part.role == Role::Managed);
                known.extend(managed.map(|part| {
                    if part.name.is_empty() {
                        item.kind.part.clone()
                    } else {
                        part.name.clone()
                    }
                }));
            }
            _ => *wanted = None,
        }
        found
    }

    pub fn report(self, diagnostics: &mut Diagnostics) {
        for (span, (name, known)) in self
            .wanted
            .into_iter()
            .filter_map(|(span, wanted)| Some((span, wanted?)))
        {
            let problem = error(
                Code::UnknownPart,
                format!("this entry has no part `{name}`"),
            )
            .at(span);
            diagnostics.push(problem.suggest(&name, known.iter().map(String::as_str)));
        }
    }
}

fn overlay(part: &mut Part, raw: &Node, diagnostics: &mut Diagnostics) {
    for pair in raw.pairs_of("args").chain(raw.pairs_of("blocks")) {
        let instead = match &*pair.key {
            "count" | "for_each" => "use `copies`",
            "provider" | "providers" => "the provider follows from `in`",
            "lifecycle" if raw.get("args").is_some_and(|args| args.has("lifecycle")) => {
                "use `protect`, `ignore_changes` or `blocks`"
            }
            _ => continue,
        };
        diagnostics.push(
            error(
                Code::ReservedName,
                format!("`{}` cannot be set here", pair.key),
            )
            .at(pair.span)
            .help(instead),
        );
    }
    set_arguments(&mut part.block, raw.all_pairs_of("args"));
    set_blocks(&mut part.block, raw.all_pairs_of("blocks"), diagnostics);
    let ignored = raw.get("ignore_changes").map_or(&[][..], Node::one_or_many);
    part.ignore_changes
        .extend(ignored.iter().filter_map(Node::text).map(str::to_owned));
}

pub(super) fn set_arguments(block: &mut Block, arguments: &[Pair]) {
    for pair in arguments {
        if pair.value.is_null() || block.get(&pair.key).is_none() {
            block.take(&pair.key);
        }
        if !pair.value.is_null() {
            block.set(&pair.key, value::code(&pair.value));
        }
    }
}

pub(super) fn set_blocks(block: &mut Block, blocks: &[Pair], diagnostics: &mut Diagnostics) {
    for pair in blocks {
        block.take(&pair.key);
        for body in pair
            .value
            .one_or_many()
            .iter()
            .filter(|body| !body.is_null())
        {
            let mut names = body.pairs().chain([pair]);
            if let Some(odd) = names.find(|pair| !hcl::is_identifier(&pair.key) || !body.is_map()) {
                let problem = error(
                    Code::InvalidName,
                    "a block is a map from names of arguments to values",
                );
                diagnostics.push(
                    problem
                        .at(odd.span)
                        .help("a map with other keys belongs under `args`"),
                );
                continue;
            }
            let mut nested = Block::new(&pair.key, &[]);
            set_arguments(&mut nested, body.without(&["blocks"]).all_pairs());
            set_blocks(&mut nested, body.all_pairs_of("blocks"), diagnostics);
            block.body.push(Statement::Block(nested));
        }
    }
}

/// Moves what a user's own `lifecycle` ignores to where the lock sees it, and returns its protection.
fn take_lifecycle(part: &mut Part) -> Option<bool> {
    let lifecycle = part
        .block
        .body
        .iter_mut()
        .find_map(|statement| match statement {
            Statement::Block(block) if block.kind == "lifecycle" => Some(block),
            _ => None,
        })?;
    let ignored = lifecycle
        .get("ignore_changes")
        .map(hcl::list_items)
        .unwrap_or_default();
    part.ignore_changes.extend(
        ignored
            .into_iter()
            .map(|item| hcl::unquote(&item).unwrap_or(item)),
    );
    let protect = lifecycle.get("prevent_destroy").map(|code| code == "true");
    lifecycle.take("ignore_changes");
    lifecycle.take("prevent_destroy");
    protect
}

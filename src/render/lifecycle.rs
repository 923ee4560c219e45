//! A resource's `lifecycle` block, from the rule table and the lock.

use super::draft::{Draft, Part};
use super::value;
use crate::hcl::{self, Block, Statement};
use crate::lock::{Resource, StackRecord};
use crate::providers::Ignore;

/// Every argument whose changes Terraform is told to ignore.
pub fn ignored(part: &Part, is_imported: bool) -> Vec<String> {
    let mut paths: Vec<String> = Vec::new();
    for path in rules(part, is_imported)
        .flat_map(|rule| arguments(part, rule))
        .chain(&part.ignore_changes)
    {
        if !paths.contains(path) {
            paths.push(path.clone());
        }
    }
    paths
}

fn rules(part: &Part, is_imported: bool) -> impl Iterator<Item = &'static Ignore> {
    let rule = part.rule();
    let all = rule
        .ignore
        .iter()
        .chain(rule.ignore_imported.iter().filter(move |_| is_imported));
    all.filter(|ignore| {
        ignore
            .when
            .as_ref()
            .is_none_or(|name| part.block.get(name).is_some_and(|code| code != "false"))
            && arguments(part, ignore).next().is_some()
    })
}

fn arguments<'a>(part: &'a Part, ignore: &'a Ignore) -> impl Iterator<Item = &'a String> {
    let is_set = |name: &str| {
        part.block.get(name).is_some() || part.block.blocks().any(|block| block.kind == name)
    };
    ignore
        .args
        .iter()
        .filter(move |name| !(ignore.unset && is_set(name)))
}

/// A lookup as it is written. That of an imported private network may find only the regions that the
/// network keeps, and those that it was approved to lose.
pub(super) fn lookup(draft: &Draft, part: &Part, record: &StackRecord) -> Block {
    let network = || {
        draft.parts[draft.parts_of(part.item)]
            .iter()
            .find_map(|own| record.resources.get(&draft.address_of(own)))
    };
    let Some(check) = &part.rule().region_check else {
        return part.block.clone();
    };
    let Some(network) = (part.name == check.part).then(network).flatten() else {
        return part.block.clone();
    };
    let known = value::list(
        network
            .regions
            .iter()
            .chain(&network.leaving)
            .map(|name| hcl::quote(name))
            .collect(),
    );
    let message = format!(
        "{} is in a region that inventory.yaml does not give it, and would be deleted there. Add that region.",
        network.entry
    );
    let check = Block::new("postcondition", &[])
        .with(
            "condition",
            format!("length(setsubtract({}, {known})) == 0", check.regions),
        )
        .with("error_message", hcl::quote(&message));
    part.block
        .clone()
        .with_block(Block::new("lifecycle", &[]).with_block(check))
}

/// The block with its lifecycle, and then `depends_on`, last.
pub(super) fn finished(part: &Part, record: &Resource) -> Block {
    let mut block = part.block.clone();
    if block.kind == "module" {
        return block;
    }
    let mut lifecycle = match block.take("lifecycle").pop() {
        Some(Statement::Block(own)) => own,
        _ => Block::new("lifecycle", &[]),
    };
    let (rule, is_imported) = (part.rule(), record.imported.is_some());
    let own_order = lifecycle.get("create_before_destroy").is_some();
    let mut add = |comments: Vec<String>, argument: Option<(&str, String)>| {
        lifecycle.body.push(Statement::Blank);
        lifecycle.body.extend(
            comments
                .into_iter()
                .map(|comment| Statement::Comment(format!("# {comment}"))),
        );
        lifecycle
            .body
            .extend(argument.map(|(name, code)| Statement::Argument {
                name: name.to_owned(),
                code,
            }));
    };
    if record.protected && record.replacing {
        add(
            vec![
                "A replacement was approved. `scaffold prune` brings the protection back."
                    .to_owned(),
            ],
            None,
        );
    } else if record.protected {
        let reason = rule.protect.as_deref().unwrap_or(if is_imported {
            "it was imported"
        } else {
            "the inventory says so"
        });
        add(
            vec![format!("Protected: {reason}.")],
            Some(("prevent_destroy", "true".to_owned())),
        );
    }
    if let Some(why) = rule.destroy_last.clone().filter(|_| !own_order) {
        add(
            vec![why],
            Some(("create_before_destroy", "true".to_owned())),
        );
    }
    let paths = ignored(part, is_imported);
    if !paths.is_empty() {
        let code = if paths.iter().any(|path| path == "all") {
            "all".to_owned()
        } else {
            value::list(paths)
        };
        add(
            rules(part, is_imported)
                .map(|rule| rule.why.clone())
                .collect(),
            Some(("ignore_changes", code)),
        );
    }
    let depends_on = block.body.iter().position(
        |statement| matches!(statement, Statement::Argument { name, .. } if name == "depends_on"),
    );
    let last: Vec<Statement> = depends_on.map_or(Vec::new(), |at| {
        let comments = block.body[..at]
            .iter()
            .rev()
            .take_while(|above| matches!(above, Statement::Comment(_)))
            .count();
        block.body.drain(at - comments..=at).collect()
    });
    if !lifecycle.body.is_empty() {
        block.body.push(Statement::Block(lifecycle));
    }
    block.body.push(Statement::Blank);
    block.body.extend(last);
    block
}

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

/// The arguments that the table has it ignore in one of several like blocks, as `BLOCK[N].NAME`.
pub fn ignored_in_one_block(part: &Part) -> Vec<&str> {
    let all = rules(part, false).flat_map(|rule| arguments(part, rule));
    let paths = all.map(String::as_str);
    paths.filter(|path| path.contains("].")).collect()
}

/// The table's reasons to ignore arguments that hold for this part.
fn rules(part: &Part, is_imported: bool) -> impl Iterator<Item = &'static Ignore> {
    let rule = part.rule();
    let once_imported = rule.ignore_imported.iter().filter(move |_| is_imported);
    let all = rule.ignore.iter().chain(once_imported);
    all.filter(|ignore| is_switched_on(part, ignore) && arguments(part, ignore).next().is_some())
}

fn is_switched_on(part: &Part, ignore: &Ignore) -> bool {
    let is_on = |switch: &String| part.block.get(switch).is_some_and(|code| code != "false");
    let is_named = |name: &String| part.block.literal("name").as_ref() == Some(name);
    let is_given = |name: &String| part.derived.contains(&name.as_str());
    ignore.when.as_ref().is_none_or(is_on)
        && ignore.given.as_ref().is_none_or(is_given)
        && ignore.named.as_ref().is_none_or(is_named)
        && ignore
            .unless
            .as_ref()
            .is_none_or(|path| part.block.codes_at(path).is_empty())
}

fn arguments<'a>(part: &'a Part, ignore: &'a Ignore) -> impl Iterator<Item = &'a String> {
    let all = ignore.args.iter();
    all.filter(move |name| !(ignore.unset && part.sets(name)))
        .filter(move |name| !(ignore.unwritten && part.written(name).is_some()))
        .filter(move |name| !part.stated.contains(name))
}

/// A lookup as it is written. That of an imported private network may find only the regions that the
/// network keeps, and those that it was approved to lose.
pub(super) fn lookup(draft: &Draft, part: &Part, record: &StackRecord) -> Block {
    let block = part.block.clone();
    match region_check(draft, part, record) {
        Some(check) => block.with_block(Block::new("lifecycle", &[]).with_block(check)),
        None => block,
    }
}

fn region_check(draft: &Draft, lookup: &Part, record: &StackRecord) -> Option<Block> {
    let check = lookup.rule().region_check.as_ref();
    let check = check.filter(|check| check.part == lookup.name)?;
    let mut siblings = draft.parts[draft.parts_of(lookup.item)].iter();
    let network = siblings.find_map(|part| record.resources.get(&draft.address_of(part)))?;
    let known = network.regions.iter().chain(&network.leaving);
    let known = value::list(known.map(|name| hcl::quote(name)).collect());
    let condition = format!("length(setsubtract({}, {known})) == 0", check.regions);
    let message = format!(
        "{} is in a region that inventory.yaml does not give it, and would be deleted there. Add that region.",
        network.entry
    );
    Some(
        Block::new("postcondition", &[])
            .with("condition", condition)
            .with("error_message", hcl::quote(&message)),
    )
}

/// The block with its lifecycle, and then `depends_on`, last.
pub(super) fn finished(part: &Part, resource: &Resource) -> Block {
    let mut block = part.block.clone();
    if part.is_module_call() {
        return block;
    }
    let mut lifecycle = match block.take("lifecycle").pop() {
        Some(Statement::Block(own)) => own,
        _ => Block::new("lifecycle", &[]),
    };
    add_protection(&mut lifecycle, part, resource);
    add_order(&mut lifecycle, part);
    add_ignored(&mut lifecycle, part, resource.imported.is_some());
    let depends_on = take_depends_on(&mut block);
    if !lifecycle.body.is_empty() {
        block.body.push(Statement::Block(lifecycle));
    }
    block.body.push(Statement::Blank);
    block.body.extend(depends_on);
    block
}

fn add_protection(lifecycle: &mut Block, part: &Part, resource: &Resource) {
    if !resource.protected {
        return;
    }
    if resource.replacing {
        let comment = "A replacement was approved. `scaffold prune` brings the protection back.";
        return start_paragraph(lifecycle, [comment]);
    }
    let reason = match &part.rule().protect {
        Some(loss) => loss,
        None if resource.imported.is_some() => "it was imported",
        None => "the inventory says so",
    };
    start_paragraph(lifecycle, [["Protected: ", reason, "."].concat().as_str()]);
    add_argument(lifecycle, "prevent_destroy", "true");
}

fn add_order(lifecycle: &mut Block, part: &Part) {
    if let Some(why) = &part.rule().destroy_last
        && lifecycle.get("create_before_destroy").is_none()
    {
        start_paragraph(lifecycle, [why.as_str()]);
        add_argument(lifecycle, "create_before_destroy", "true");
    }
}

fn add_ignored(lifecycle: &mut Block, part: &Part, is_imported: bool) {
    let paths = ignored(part, is_imported);
    if paths.is_empty() {
        return;
    }
    let code = if paths.iter().any(|path| path == "all") {
        "all".to_owned()
    } else {
        value::list(paths)
    };
    let reasons = rules(part, is_imported).map(|rule| rule.why.as_str());
    start_paragraph(lifecycle, reasons);
    add_argument(lifecycle, "ignore_changes", &code);
}

fn start_paragraph<'a>(block: &mut Block, comments: impl IntoIterator<Item = &'a str>) {
    block.body.push(Statement::Blank);
    for comment in comments {
        block
            .body
            .push(Statement::Comment(["# ", comment].concat().into()));
    }
}

/// At the very end, below its comment. `Block::set` would put it above a user's nested blocks.
fn add_argument(block: &mut Block, name: &str, code: &str) {
    block.body.push(Statement::argument(name, code));
}

/// Takes out `depends_on` with the comments above it.
fn take_depends_on(block: &mut Block) -> Vec<Statement> {
    let mut names = block.body.iter().map(Statement::name);
    let Some(at) = names.position(|name| name == Some("depends_on")) else {
        return Vec::new();
    };
    let above = block.body[..at].iter().rev();
    let comments = above.take_while(|statement| matches!(statement, Statement::Comment(_)));
    let first = at - comments.count();
    block.body.drain(first..=at).collect()
}

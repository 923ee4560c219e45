//! Which of a state's objects are to be adopted.

use std::collections::HashSet;

use super::Choices;
use crate::diagnostic::{Code, Diagnostics, error, list, shell_word};
use crate::estate::Object;
use crate::folder::Folder;
use crate::lock::{Lock, StackRecord};
use crate::model::Stack;
use crate::names::Address;
use crate::{hcl, limits, render};

/// Leaves out what is managed already, by the stack or by the user's own files in it, and what `--only` does not name.
pub(super) fn narrow(
    objects: &mut Vec<Object>,
    folder: &dyn Folder,
    stack: &Stack,
    lock: &Lock,
    choices: &Choices,
    diagnostics: &mut Diagnostics,
) {
    for pattern in &choices.only {
        if !objects
            .iter()
            .any(|object| object.is_managed && is_named_by(object, pattern))
        {
            let addresses = objects
                .iter()
                .filter(|object| object.is_managed)
                .map(|object| &*object.address);
            let problem = error(
                Code::UnknownReference,
                format!("the state has nothing at `{pattern}`"),
            );
            diagnostics.push(problem.suggest(pattern, addresses));
        }
    }
    let nothing = StackRecord::default();
    let record = lock.stacks.get(&*stack.key).unwrap_or(&nothing);
    let known = record.resources.iter().chain(&record.removed);
    let known: HashSet<&Address> = known
        .flat_map(|(address, known)| known.formerly.iter().chain([address]))
        .collect();
    // These stand for everything under them.
    let mut covering = own_addresses(folder, stack);
    let calls = record
        .resources
        .keys()
        .filter(|address| address.resource_type() == "module");
    covering.extend(
        calls
            .chain(record.removed.keys())
            .chain(&record.forgotten_modules)
            .cloned(),
    );
    let is_wanted = |object: &Object| {
        let keyless = object.address.without_keys();
        let is_taken = match choices.import {
            true => is_imported(object, record),
            false => {
                known.contains(&object.address)
                    || covering.iter().any(|address| keyless.is_within(address))
            }
        };
        !is_taken
            && (choices.only.is_empty()
                || choices.only.iter().any(|only| is_named_by(object, only)))
    };
    objects.retain(|object| !object.is_managed || is_wanted(object));

    let doomed = objects
        .iter()
        .filter(|object| object.is_managed && object.is_doomed);
    let doomed: Vec<&str> = doomed.map(|object| &*object.address).collect();
    if let Some(first) = doomed.first() {
        let problem = error(
            Code::AdoptUnsettled,
            "the state holds objects that any plan would destroy",
        );
        let help = format!(
            "apply the old code first, or run `tofu untaint {}`",
            shell_word(first)
        );
        diagnostics.push(
            problem
                .note(format!("tainted or deposed: {}", list(&doomed)))
                .help(help),
        );
    }
}

fn is_imported(object: &Object, record: &StackRecord) -> bool {
    let own_part = |id: &'_ str| id.rsplit('/').next().map(str::to_owned);
    record.resources.iter().any(|(address, known)| {
        // A keypair's ID is its name, which other regions have too.
        let is_here = !known.place.contains('/')
            || !object.resource_type.starts_with("openstack_")
            || known.place.ends_with(object.text("region"));
        address.resource_type() == object.resource_type
            && is_here
            && known.imported.as_deref().and_then(own_part) == own_part(object.id())
    })
}

fn is_named_by(object: &Object, pattern: &str) -> bool {
    let is_under = |address: &str| {
        address
            .strip_prefix(pattern)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
    };
    object.resource_type == pattern
        || is_under(&object.address)
        || is_under(&object.address.without_keys())
}

/// What the user's own files in the stack's root declare, move or remove.
fn own_addresses(folder: &dyn Folder, stack: &Stack) -> Vec<Address> {
    let paths = folder.find(&stack.folder, "*.tf").unwrap_or_default();
    let texts = paths
        .iter()
        .filter_map(|path| folder.text(path, limits::FILE_BYTES).ok());
    let blocks = texts
        .filter(|text| !render::is_generated(text))
        .filter_map(|text| hcl::parse(&text).ok());
    let address = |block: hcl::Block| match block.kind.as_str() {
        "resource" => Some(block.labels.join(".").into()),
        "module" => Some(Address::of_module(block.name())),
        "moved" | "removed" => block
            .get("from")
            .map(|from| Address::from(from).without_keys()),
        _ => None,
    };
    blocks.flatten().filter_map(address).collect()
}

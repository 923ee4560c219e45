//! Which of a state's objects are to be adopted.

use std::collections::{HashMap, HashSet};

use super::choices::Choices;
use super::own_files;
use crate::diagnostic::{Code, Diagnostics, error, list, shell_word};
use crate::estate::Object;
use crate::folder::Folder;
use crate::lock::{GUARD, Located, Lock, StackRecord};
use crate::model::Stack;
use crate::names::{Address, PlaceId};
use crate::providers::{self, RegionSource};

/// Leaves out what is managed already, by the stack or by the user's own files in it, and what
/// `--only` does not name. Data sources stay, since they tell the names of what they looked up.
pub(super) fn narrow(
    objects: &mut Vec<Object>,
    folder: &dyn Folder,
    stack: &Stack,
    lock: &Lock,
    choices: &Choices,
    diagnostics: &mut Diagnostics,
) {
    for pattern in &choices.only {
        check_pattern(pattern, objects, diagnostics);
    }
    let nothing = StackRecord::default();
    let record = lock.stacks.get(&*stack.key).unwrap_or(&nothing);
    let taken = TakenAddresses::new(record, own_files::addresses(folder, stack));
    let imported = imports_by_id(record);
    objects.retain(|object| {
        let is_taken = if choices.import {
            is_imported(object, &imported)
        } else {
            taken.has(&object.address)
        };
        // The guard stands for no object, and follows what it lists.
        let is_guard = object.address.without_keys() == GUARD;
        !object.is_managed || (!is_taken && !is_guard && is_chosen(object, &choices.only))
    });
    check_settled(objects, diagnostics);
}

/// The addresses that a stack's code already declares, moves or removes.
struct TakenAddresses<'a> {
    exact: HashSet<&'a Address>,
    /// Each stands for all its instances, and for everything under it.
    enclosing: HashSet<Address>,
}

impl<'a> TakenAddresses<'a> {
    fn new(record: &'a StackRecord, in_own_files: Vec<Address>) -> Self {
        let mut exact = HashSet::new();
        for (address, resource) in record.resources.iter().chain(&record.removed) {
            exact.insert(address);
            exact.extend(&resource.formerly);
        }
        let mut enclosing = HashSet::from_iter(in_own_files);
        for address in record.resources.keys() {
            if address.is_module_call() {
                enclosing.insert(address.clone());
            }
        }
        enclosing.extend(record.removed.keys().cloned());
        enclosing.extend(record.forgotten_modules.iter().cloned());
        Self { exact, enclosing }
    }

    fn has(&self, address: &Address) -> bool {
        let keyless = address.without_keys();
        self.exact.contains(address)
            || keyless
                .with_enclosing()
                .any(|outer| self.enclosing.contains(&outer))
    }
}

fn check_pattern(pattern: &str, objects: &[Object], diagnostics: &mut Diagnostics) {
    let managed = objects.iter().filter(|object| object.is_managed);
    if !managed.clone().any(|object| is_named_by(object, pattern)) {
        let message = format!("the state has nothing at `{pattern}`");
        let addresses = managed.map(|object| object.address.as_str());
        diagnostics.push(error(Code::UnknownReference, message).suggest(pattern, addresses));
    }
}

fn check_settled(objects: &[Object], diagnostics: &mut Diagnostics) {
    let doomed: Vec<&Address> = objects
        .iter()
        .filter(|object| object.is_managed && object.is_doomed)
        .map(|object| &object.address)
        .collect();
    let Some(first) = doomed.first() else {
        return;
    };
    let message = "the state holds objects that any plan would destroy";
    let problem = error(Code::AdoptUnsettled, message)
        .note(format!("tainted or deposed: {}", list(&doomed)))
        .help(format!(
            "apply the old code first, or run `tofu untaint {}`",
            shell_word(first.as_str())
        ));
    diagnostics.push(problem);
}

fn is_chosen(object: &Object, only: &[String]) -> bool {
    only.is_empty() || only.iter().any(|pattern| is_named_by(object, pattern))
}

/// A pattern is a type, or an address with or without its instance keys.
fn is_named_by(object: &Object, pattern: &str) -> bool {
    let keyless = object.address.without_keys();
    let mut addresses = (object.address.with_enclosing()).chain(keyless.with_enclosing());
    object.resource_type == pattern || addresses.any(|address| address == pattern)
}

fn imports_by_id(record: &StackRecord) -> HashMap<&str, Vec<Located<'_>>> {
    let mut by_id: HashMap<&str, Vec<Located>> = HashMap::new();
    for found in record.live() {
        if let Some(id) = &found.resource.imported {
            by_id.entry(own_id(id)).or_default().push(found);
        }
    }
    by_id
}

/// Whether one of the stack's resources imports the object already.
fn is_imported(object: &Object, imports: &HashMap<&str, Vec<Located>>) -> bool {
    let mut with_id = imports.get(own_id(object.id())).into_iter().flatten();
    with_id.any(|it| {
        it.address.resource_type() == object.resource_type && may_be_at(object, &it.place)
    })
}

/// An ID may be a name, which other regions have too.
fn may_be_at(object: &Object, place: &PlaceId) -> bool {
    let conventions = providers::conventions(object.resource_type.provider());
    match place.region() {
        Some(region) if conventions.region == RegionSource::Argument => {
            ["", region].contains(&object.text("region"))
        }
        _ => true,
    }
}

/// An import ID without the IDs of what the object belongs to.
fn own_id(id: &str) -> &str {
    id.rsplit('/').next().unwrap_or(id)
}

//! Settles the errors that are only warnings for what a project has already generated.
//!
//! Resources, the backend and providers are compared with the lock. It has no record of lookups,
//! outputs and ignore lists, so those are compared with the generated files that it names.

mod generated;

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use smol_str::SmolStr;

use crate::diagnostic::{Diagnostics, Held};
use crate::folder::Folder;
use crate::lock::{self, Lock, StackRecord};
use crate::model::Stack;
use crate::names::Address;
use crate::render::{Draft, Part, Role};
use crate::{limits, providers, regen};
use generated::Generated;

/// The lock as the run found it. Few projects have anything to settle, so it is read only then.
pub struct Precedents<'a> {
    folder: &'a dyn Folder,
    lock: OnceCell<Lock>,
}

impl<'a> Precedents<'a> {
    pub fn new(folder: &'a dyn Folder) -> Self {
        Self {
            folder,
            lock: OnceCell::new(),
        }
    }

    /// Settles what has been reported so far about the draft's stack, or about no stack.
    pub fn settle(&self, draft: &Draft, diagnostics: &mut Diagnostics) {
        if !diagnostics.has_unsettled(&draft.stack.key) {
            return;
        }
        let nothing = StackRecord::default();
        let old = self.record_of(draft.stack).unwrap_or(&nothing);
        let versions = Versions::new(draft, old, self.folder);
        diagnostics.settle(&draft.stack.key, |held| versions.is_held(held));
    }

    fn record_of(&self, stack: &Stack) -> Option<&StackRecord> {
        let stacks = &self.lock.get_or_init(|| self.read_lock()).stacks;
        let former = || stacks.get(stack.node.text_of("renamed_from")?);
        stacks.get(&*stack.key).or_else(former)
    }

    /// A lock that cannot be read holds nothing. `generate` says what is wrong with it.
    fn read_lock(&self) -> Lock {
        let text = self.folder.text(lock::FILE, limits::RECORD_BYTES).ok();
        let Some(text) = text else {
            return Lock::default();
        };
        if !lock::has_conflict(&text) {
            return Lock::parse(&text).unwrap_or_default();
        }
        // After a merge, what either side holds was generated before.
        let [ours, mut merged] = lock::both_sides(&text).unwrap_or_default();
        for (name, record) in ours.stacks {
            let resources = record.resources.clone();
            merged
                .stacks
                .entry(name)
                .or_insert(record)
                .resources
                .extend(resources);
        }
        merged
    }
}

/// One stack, as it was generated last and as it would be now.
struct Versions<'a> {
    draft: &'a Draft<'a>,
    old: &'a StackRecord,
    new: StackRecord,
    /// Old resources that the stack no longer has at their address. They may have been renamed.
    gone: Vec<&'a Address>,
    generated: Generated<'a>,
}

impl<'a> Versions<'a> {
    fn new(draft: &'a Draft<'a>, old: &'a StackRecord, folder: &'a dyn Folder) -> Self {
        let new = regen::observe(draft, &regen::Found::new()).record;
        let mut gone: Vec<&Address> = old.resources.keys().collect();
        gone.retain(|address| !new.resources.contains_key(*address));
        Self {
            draft,
            old,
            new,
            gone,
            generated: Generated::new(folder, old),
        }
    }

    /// `None` when the stack has nothing to do with it.
    fn is_held(&self, held: &Held) -> Option<bool> {
        Some(match held {
            Held::Item {
                index,
                part,
                arguments,
            } => self.holds_item(*index, part.as_deref(), arguments.as_deref()),
            Held::Backend => !self.old.folder.is_empty() && self.old.backend == self.new.backend,
            Held::Account(key) => return self.holds_account(key),
            Held::Code(code) => self.generated.has_code(code),
            Held::Ignored { address, path } => self.generated.ignores(address, path),
        })
    }

    fn holds_item(&self, index: usize, name: Option<&str>, paths: Option<&[String]>) -> bool {
        let mut parts: Vec<&Part> = self.draft.parts[self.draft.parts_of(index)]
            .iter()
            .collect();
        parts.retain(|part| part.role != Role::Output && name.is_none_or(|name| name == part.name));
        // What an item looks up on the side shows in the fingerprints of its resources.
        if parts.iter().any(|part| part.role == Role::Managed) {
            parts.retain(|part| part.role == Role::Managed);
        }
        !parts.is_empty() && parts.iter().all(|part| self.holds_part(part, paths))
    }

    fn holds_part(&self, part: &Part, paths: Option<&[String]>) -> bool {
        if part.role == Role::Lookup {
            return self.generated.has_lookup(&part.block, paths);
        }
        let address = self.draft.address_of(part);
        let new = selected(&self.new.resources[&address].args, paths);
        if let Some(old) = self.old.resources.get(&address) {
            return selected(&old.args, paths) == new;
        }
        self.gone.iter().any(|former| {
            former.resource_type() == address.resource_type()
                && selected(&self.old.resources[*former].args, paths) == new
        })
    }

    fn holds_account(&self, key: &str) -> Option<bool> {
        let new = configurations(&self.new, key);
        (!new.is_empty()).then(|| new.is_subset(&configurations(self.old, key)))
    }
}

/// The fingerprints of these arguments, or of all.
fn selected<'a, T>(
    arguments: &'a BTreeMap<SmolStr, T>,
    paths: Option<&[String]>,
) -> Vec<(&'a SmolStr, &'a T)> {
    let all = arguments.iter();
    all.filter(|(path, _)| paths.is_none_or(|paths| providers::covers(paths, path)))
        .collect()
}

/// The code of an account's provider blocks.
fn configurations<'a>(record: &'a StackRecord, account: &str) -> BTreeSet<&'a str> {
    let all = record.providers.values();
    all.filter(|provider| provider.place.account() == account)
        .map(|provider| provider.code.as_str())
        .collect()
}

//! Finds the old resource behind a new address: a renamed entry or account, a first copy, or a
//! move that is undone. A resource never moves across sites, since the object would stay where it is.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::matched::{Matching, REUSE_HELP};
use crate::diagnostic::{Code, Diagnostic, error, warning};
use crate::lock::{Located, StackRecord};
use crate::names::{Address, EntryName, PlaceId, ResourceType};
use crate::regen::former::Former;
use crate::source::Span;

#[derive(Default)]
pub(super) struct Renames {
    /// Old addresses by new ones.
    pub sources: BTreeMap<Address, Address>,
    pub mistakes: Vec<Diagnostic>,
}

pub(super) fn find(matching: &Matching) -> Renames {
    let mut search = RenameSearch::new(matching);
    let mut renames = Renames::default();
    for new in matching.new.live() {
        let said = search.said_source(new);
        if let Some((source, span)) = said {
            renames.mistakes.extend(search.clash(new, source, span));
        }
        if matching.sources.contains_key(new.address) {
            continue;
        }
        let candidates = [
            said.map(|(source, _)| source),
            search.in_slot(new, Slot::of(new)),
            search.undone_move(new),
            search.moved_on_branch(new),
        ];
        if let Some(source) = candidates
            .into_iter()
            .flatten()
            .find(|it| search.is_free(it))
        {
            search.taken.insert(source);
            renames.sources.insert(new.address.clone(), source.clone());
        }
    }
    renames.mistakes.extend(misspelt(matching));
    renames
}

/// What a resource is in the inventory, whatever its address.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Slot<'a> {
    place: &'a PlaceId,
    resource_type: ResourceType,
    entry: &'a EntryName,
    copy: &'a str,
    part: &'a str,
}

impl<'a> Slot<'a> {
    fn of(Located { address, resource }: Located<'a>) -> Self {
        Self {
            place: &resource.place,
            resource_type: address.resource_type(),
            entry: &resource.entry,
            copy: &resource.copy,
            part: &resource.part,
        }
    }
}

struct RenameSearch<'a> {
    matching: &'a Matching<'a>,
    old_slots: HashMap<Slot<'a>, &'a Address>,
    old_entries: BTreeSet<&'a EntryName>,
    /// Each old resource that is gone from its address, by the addresses that it had before that.
    by_former_address: HashMap<&'a Address, Located<'a>>,
    taken: BTreeSet<&'a Address>,
}

impl<'a> RenameSearch<'a> {
    fn new(matching: &'a Matching) -> Self {
        let mut by_former_address = HashMap::new();
        for old in matching.gone() {
            by_former_address.extend(old.resource.formerly.iter().map(|former| (former, old)));
        }
        Self {
            matching,
            old_slots: matching
                .old
                .live()
                .map(|old| (Slot::of(old), old.address))
                .collect(),
            old_entries: entries(&matching.old),
            by_former_address,
            taken: BTreeSet::new(),
        }
    }

    fn is_free(&self, source: &Address) -> bool {
        !self.matching.new.resources.contains_key(source) && !self.taken.contains(source)
    }

    /// The old resource in a slot that has the copy of `new`.
    fn in_slot(&self, new: Located<'a>, slot: Slot<'a>) -> Option<&'a Address> {
        if let Some(source) = self.old_slots.get(&slot) {
            return Some(source);
        }
        if !self.matching.declared_at(new.address).is_first_copy {
            return None;
        }
        // Adding `copies` makes the resource the first copy, and taking it out does the reverse.
        let copy = if new.copy.is_empty() { "1" } else { "" };
        self.old_slots.get(&Slot { copy, ..slot }).copied()
    }

    /// What `renamed_from` points at, and where that is said.
    fn said_source(&self, new: Located<'a>) -> Option<(&'a Address, Span)> {
        let mut formers = self.matching.declared_at(new.address).renamed_from.iter();
        let (source, span) = formers.find_map(|it| Some((self.named_by(it, new)?, it.span)))?;
        (source != new.address).then_some((source, span))
    }

    /// A part of the former entry can become only the main resource of the new one.
    fn named_by(&self, former: &'a Former, new: Located<'a>) -> Option<&'a Address> {
        let own = Slot {
            entry: &former.entry,
            ..Slot::of(new)
        };
        let of_copy = |copy, part| {
            let slot = Slot {
                copy,
                part,
                ..own.clone()
            };
            self.old_slots.get(&slot).copied()
        };
        let of_part = |part| {
            let slot = Slot {
                part,
                ..own.clone()
            };
            self.in_slot(new, slot)
        };
        let is_main = new.part.is_empty();
        match &former.within[..] {
            [] if former.is_of_one_copy => of_copy("", own.part),
            [] => of_part(own.part),
            [name] if is_main => of_copy(name, "").or_else(|| of_part(name)),
            [copy] => of_copy(copy, own.part),
            [copy, part] if is_main => of_copy(copy, part),
            _ => None,
        }
    }

    fn undone_move(&self, new: Located) -> Option<&'a Address> {
        let old = self.by_former_address.get(new.address)?;
        (old.place == new.place).then_some(old.address)
    }

    fn moved_on_branch(&self, new: Located) -> Option<&'a Address> {
        let on_branch = self.matching.branch?.resources.get(new.address)?;
        let mut formerly = on_branch.formerly.iter().rev();
        formerly.find(|former| self.matching.old.resources.contains_key(*former))
    }

    /// A `renamed_from` that would put two objects at one address, or one object at two.
    fn clash(&self, new: Located, source: &Address, span: Span) -> Option<Diagnostic> {
        let Matching { old, sources, .. } = self.matching;
        let entry = &new.entry;
        let is_source_gone = !self.matching.new.resources.contains_key(source);
        let (message, help) = if sources.contains_key(new.address) && is_source_gone {
            (
                format!("`{entry}` already exists, so nothing can be renamed to it"),
                "remove the old one, apply and prune first; or drop a stale `renamed_from`",
            )
        } else if !self.old_entries.contains(entry) && !self.is_free(source) {
            let former = &old.resources[source];
            let (former, help) = if (&former.copy, &former.part) == (&new.copy, &new.part) {
                (former.entry.to_string(), REUSE_HELP)
            } else {
                (
                    former.name(),
                    "take it out of its old entry in the same edit",
                )
            };
            (
                format!("`{former}` is still in use, so it cannot become `{entry}`"),
                help,
            )
        } else {
            return None;
        };
        Some(error(Code::AddressReused, message).at(span).help(help))
    }
}

/// A `renamed_from` may outlive its rename, so it is doubted only when something of its kind is gone.
fn misspelt(matching: &Matching) -> Vec<Diagnostic> {
    let (mut known, present) = (entries(&matching.old), entries(&matching.new));
    let gone: Vec<&EntryName> = known.difference(&present).copied().collect();
    known.extend(matching.branch.into_iter().flat_map(entries));
    let mut doubts = Vec::new();
    for new in matching.new.live() {
        let Some(said) = matching.declared_at(new.address).renamed_from.first() else {
            continue;
        };
        let former = &said.entry;
        if known.contains(&new.entry) || known.contains(former) {
            continue;
        }
        let gone_keys: Vec<&str> = gone
            .iter()
            .filter(|entry| entry.kind() == former.kind())
            .map(|entry| entry.key())
            .collect();
        if !gone_keys.is_empty() {
            let message = format!("`{former}` was never generated, so nothing moves");
            let doubt = warning(Code::UnknownReference, message).at(said.span);
            doubts.push(doubt.suggest(former.key(), gone_keys));
        }
    }
    doubts
}

fn entries(record: &StackRecord) -> BTreeSet<&EntryName> {
    record
        .resources
        .values()
        .map(|resource| &resource.entry)
        .collect()
}

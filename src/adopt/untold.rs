//! What the state could not tell, and what to do about each before the first edit.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::pairing::{PairedPart, Pairing};
use super::{fold, links, reconcile, user_data};
use crate::diagnostic::{Code, Diagnostic, list, warning};
use crate::estate::{Row, is_blank};
use crate::names::EntryName;

/// One such thing, with all the entries that it holds for.
pub struct Note {
    pub what: String,
    pub entries: BTreeSet<EntryName>,
    pub advice: String,
}

impl Note {
    pub fn as_warning(&self) -> Diagnostic {
        warning(
            Code::AdoptIgnored,
            format!("the state does not tell {}", self.what),
        )
        .note(format!("this concerns {}", list(&self.entries)))
        .help(&self.advice)
    }
}

/// In the order in which each was first added.
#[derive(Default)]
struct Notes(Vec<Note>);

impl Notes {
    fn add(&mut self, entry: EntryName, what: &str, advice: &str) {
        match self.0.iter_mut().find(|note| note.what == what) {
            Some(note) => _ = note.entries.insert(entry),
            None => self.0.push(Note {
                what: what.to_owned(),
                entries: BTreeSet::from([entry]),
                advice: advice.to_owned(),
            }),
        }
    }
}

pub(super) fn notes(pairing: &Pairing) -> Vec<Note> {
    let mut notes = Notes::default();
    let entry = |row: &Row| EntryName::new(row.kind, &row.key);
    for pair in pairing.pairs.values() {
        of_arguments(pair, &entry(&pairing.rows[pair.rows[0]]), &mut notes);
    }
    for row in pairing.rows {
        for untold in &row.untold {
            notes.add(entry(row), untold.what, untold.advice);
        }
        if links::uuids(row).next().is_some() {
            let advice = "Write its name, or look it up with `existing`: a UUID holds only in its own region.";
            notes.add(entry(row), "the name behind a UUID", advice);
        }
    }
    for (kind, key, folded) in fold::entries(pairing.rows, pairing.draft.stack) {
        for field in only_by_copy(&folded) {
            let what = format!("what a new copy's `{field}` should be");
            let advice =
                "It differs by copy. Give the entry one, or the new copy under `per_copy`.";
            notes.add(EntryName::new(kind, key), &what, advice);
        }
    }
    notes.0
}

fn of_arguments(pair: &PairedPart, entry: &EntryName, notes: &mut Notes) {
    let object = pair.object;
    for path in reconcile::unreadable(pair) {
        let advice = match (pair.part.sets(path), path) {
            (true, user_data::ARGUMENT) => continue,
            (true, _) => {
                "It is a secret. What runs keeps its value, and a new one gets the entry's."
            }
            (false, user_data::ARGUMENT) => {
                "Add it to the entry, or take it out of `unknown`. Until then none is created or replaced."
            }
            (false, _) => {
                "Give it, as a variable if it is a secret, or take it out of `unknown`. Until then none is created or replaced."
            }
        };
        notes.add(entry.clone(), &format!("`{path}`"), advice);
    }
    for name in &object.adopt_rule().drifting {
        if !is_blank(object.get(name)) {
            let advice = "It is written, and ignored. Take out what was added while it ran; to manage the rest, take it out of `ignore_changes`.";
            notes.add(entry.clone(), &format!("who set `{name}`"), advice);
        }
    }
    let arguments = object.arguments();
    let undecided = arguments.iter().flat_map(|arguments| arguments.undecided());
    let undecided: Vec<_> = undecided
        .filter(|name| !is_blank(object.get(name)))
        .collect();
    if !undecided.is_empty() {
        let what = format!("whether the old code chose {}", list(undecided));
        let advice = "What runs keeps them. Add those that it did choose to `args`.";
        notes.add(entry.clone(), &what, advice);
    }
}

/// The fields that several copies have, and that the entry would not give a new one.
fn only_by_copy(entry: &Value) -> Vec<&str> {
    let regions = entry["per_region"]
        .as_object()
        .into_iter()
        .flat_map(|it| it.values());
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for owner in [entry].into_iter().chain(regions) {
        let copies = owner["per_copy"]
            .as_object()
            .into_iter()
            .flat_map(|it| it.values());
        for name in copies
            .filter_map(Value::as_object)
            .flat_map(|own| own.keys())
        {
            if name != "name" && owner.get(name).or(entry.get(name)).is_none() {
                *counts.entry(name).or_default() += 1;
            }
        }
    }
    counts.retain(|_, count| *count > 1);
    counts.into_keys().collect()
}

//! Edits to any of an inventory's files, gathered so that they are made at once.

use std::collections::{BTreeMap, HashSet};

use serde_json::Value as Json;

use super::written::Spot;
use super::{Reading, Refusable};
use crate::schema;
use crate::yaml::edit::{self, Action, Edit};

#[derive(Default)]
pub struct Changes(BTreeMap<u32, Vec<Edit>>);

impl Changes {
    pub fn push(&mut self, file: u32, edit: Edit) {
        let edits = self.0.entry(file).or_default();
        if !edits.contains(&edit) {
            edits.push(edit);
        }
    }

    pub fn at(&mut self, spot: &Spot, action: Action) {
        self.below(spot, &[], action);
    }

    pub fn below(&mut self, spot: &Spot, steps: &[&str], action: Action) {
        let path = spot
            .path
            .iter()
            .map(String::as_str)
            .chain(steps.iter().copied());
        self.push(spot.file, Edit::new(&path.collect::<Vec<_>>(), action));
    }

    pub fn set(&mut self, spot: &Spot, steps: &[&str], value: impl Into<Json>) {
        self.below(spot, steps, Action::Set(value.into()));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The new text of each file, by path.
    pub fn into_texts(self, reading: &Reading) -> Refusable<Vec<(String, String)>> {
        let sources = self
            .0
            .into_iter()
            .filter_map(|(file, edits)| Some((file, reading.sources.get(file)?, edits)));
        let edited = sources.map(|(file, source, edits)| {
            Ok((
                source.path.clone(),
                edit::apply(&source.text, file, &tidied(edits, reading))?,
            ))
        });
        edited.collect()
    }
}

/// Removes what removals leave empty, such as `per_region`, and drops the edits inside what goes.
fn tidied(mut edits: Vec<Edit>, reading: &Reading) -> Vec<Edit> {
    let mut removed: HashSet<Vec<String>> = edits
        .iter()
        .filter(|edit| edit.action == Action::Remove)
        .map(|edit| edit.path.clone())
        .collect();
    let mut parents: Vec<Vec<String>> = removed
        .iter()
        .map(|path| path[..path.len() - 1].to_vec())
        .collect();
    parents.sort();
    parents.dedup();
    while let Some(parent) = parents.pop() {
        let gains = |edit: &Edit| {
            edit.path.starts_with(&parent)
                && !removed.contains(edit.path.get(..=parent.len()).unwrap_or_default())
        };
        let is_emptied = |spot: Spot| spot.children().all(|child| removed.contains(&child.path));
        if is_optional(&parent)
            && reading.spot(&parent).is_some_and(is_emptied)
            && !edits.iter().any(gains)
        {
            edits.push(Edit::new(&parent, Action::Remove));
            parents.push(parent[..parent.len() - 1].to_vec());
            removed.insert(parent);
        }
    }
    edits.retain(|edit| (1..edit.path.len()).all(|length| !removed.contains(&edit.path[..length])));
    edits
}

/// An account's regions, a stack and an entry each mean something even when empty.
fn is_optional(path: &[String]) -> bool {
    match path {
        [section, ..] if section == "accounts" => false,
        [_, _, kind, _] => schema::kind(kind).is_none(),
        _ => path.len() > 2,
    }
}

//! Edits to any of an inventory's files, gathered so that they are made at once.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde_json::Value as Json;

use super::outline::Entry;
use super::reading::{Reading, Refusable};
use super::spot::Spot;
use crate::inventory::Inventory;
use crate::schema;
use crate::yaml::edit::{self, Edit, Tree, YamlEdit};
use crate::yaml::{Node, Value};

#[derive(Default)]
pub struct Changes {
    by_file: BTreeMap<u32, Vec<Edit>>,
    /// Several stacks may ask for the same edit to a blueprint.
    seen: HashSet<Edit>,
    /// Whether what removals leave empty is written as it was before anything was added to it.
    restores_emptied: bool,
}

type Path = Vec<String>;

impl Changes {
    pub fn push(&mut self, file: u32, edit: Edit) {
        if self.seen.insert(edit.clone()) {
            self.by_file.entry(file).or_default().push(edit);
        }
    }

    pub fn at(&mut self, spot: &Spot, action: YamlEdit) {
        self.push(spot.file, Edit::new(&spot.path, action));
    }

    pub fn below(&mut self, spot: &Spot, steps: &[impl AsRef<str>], action: YamlEdit) {
        self.push(
            spot.file,
            Edit {
                path: joined(&spot.path, steps),
                action,
            },
        );
    }

    /// Edits what the entry's own stack says of it, so that no other stack changes.
    pub fn in_own_layer(&mut self, entry: &Entry, steps: &[impl AsRef<str>], action: YamlEdit) {
        self.push(
            entry.stack.span.file,
            Edit {
                path: joined(&entry.own_path(), steps),
                action,
            },
        );
    }

    pub fn replace(&mut self, spot: &Spot, value: impl Into<Json>) {
        self.at(spot, YamlEdit::Set(value.into()));
    }

    pub fn set(&mut self, spot: &Spot, key: &str, value: impl Into<Json>) {
        self.below(spot, &[key], YamlEdit::Set(value.into()));
    }

    pub fn remove(&mut self, spot: &Spot) {
        self.at(spot, YamlEdit::Remove);
    }

    pub fn rename(&mut self, spot: &Spot, key: impl Into<String>) {
        self.at(spot, YamlEdit::RenameKey(key.into()));
    }

    /// For the removal of what `add` may have written: it fills a `{}` in flow style, and a bare key in
    /// block style, so the style tells which was there.
    pub fn restore_emptied(&mut self) {
        self.restores_emptied = true;
    }

    pub fn is_empty(&self) -> bool {
        self.by_file.is_empty()
    }

    /// The new text of each file, by its path.
    pub fn into_texts(self, reading: &Reading) -> Refusable<BTreeMap<String, String>> {
        let whole = as_one_document(&reading.inventory);
        let mut texts = BTreeMap::new();
        for (file, edits) in self.by_file {
            if let Some(source) = reading.sources.get(file) {
                let style = self.restores_emptied.then_some(source.text.as_str());
                let edits = tidied(edits, &whole, style);
                texts.insert(
                    source.path.clone(),
                    edit::apply(&source.text, file, &edits)?,
                );
            }
        }
        Ok(texts)
    }
}

fn joined(path: &[impl AsRef<str>], steps: &[impl AsRef<str>]) -> Path {
    let steps = path
        .iter()
        .map(AsRef::as_ref)
        .chain(steps.iter().map(AsRef::as_ref));
    steps.map(str::to_owned).collect()
}

fn as_one_document(inventory: &Inventory) -> Tree {
    let sections = [
        ("accounts", &inventory.accounts),
        ("stacks", &inventory.stacks),
        ("blueprints", &inventory.blueprints),
    ];
    Tree::new(Node::map(sections.map(|(name, pairs)| {
        (name, Node::new(Value::Map(pairs[..].into())))
    })))
}

/// Removes what removals leave empty, such as `per_region`, and drops the edits inside what goes.
/// With the file's `text`, it keeps what was there before a first entry was added.
fn tidied(mut edits: Vec<Edit>, whole: &Tree, text: Option<&str>) -> Vec<Edit> {
    let edited: BTreeSet<Path> = edits.iter().map(|edit| edit.path.clone()).collect();
    let removals = edits.iter().filter(|edit| edit.action == YamlEdit::Remove);
    let mut removed: HashSet<Path> = removals.map(|edit| edit.path.clone()).collect();
    let mut parents: BTreeSet<Path> = removed.iter().map(|path| parent_of(path)).collect();
    // The last path is the deepest, so a parent is judged after its children.
    while let Some(parent) = parents.pop_last() {
        if !loses_all(&parent, whole, &removed) || gains(&parent, &edited, &removed) {
            continue;
        }
        let is_flow = |path: &[String]| text.map(|text| is_in_flow_style(path, whole, text));
        let action = match &parent[..] {
            [_, _] if is_flow(&parent) == Some(false) => YamlEdit::Clear,
            [owner @ .., _]
                if owner.len() == 2
                    && is_flow(&parent) == Some(true)
                    && is_flow(owner) == Some(false) =>
            {
                continue;
            }
            _ if may_go_when_empty(&parent) => YamlEdit::Remove,
            _ => continue,
        };
        if action == YamlEdit::Remove {
            parents.insert(parent_of(&parent));
        }
        edits.push(Edit::new(&parent, action));
        removed.insert(parent);
    }
    edits.retain(|edit| (1..edit.path.len()).all(|length| !removed.contains(&edit.path[..length])));
    edits
}

fn is_in_flow_style(path: &[String], whole: &Tree, text: &str) -> bool {
    let found = whole.follow(path).pop();
    found.is_some_and(|found| {
        text.get(found.node.span.range())
            .is_some_and(|it| it.starts_with('{'))
    })
}

fn parent_of(path: &[String]) -> Path {
    path[..path.len() - 1].to_vec()
}

/// An account's regions, a stack and an entry each mean something even when empty.
fn may_go_when_empty(path: &[String]) -> bool {
    match path {
        [section, ..] if section == "accounts" => false,
        [_section, _owner, kind, _key] => schema::kind(kind).is_none(),
        _ => path.len() > 2,
    }
}

fn loses_all(path: &[String], whole: &Tree, removed: &HashSet<Path>) -> bool {
    let Some(found) = whole.follow(path).get(path.len().wrapping_sub(1)).copied() else {
        return false;
    };
    let children = Spot::unwritten(found.node).children();
    children
        .iter()
        .all(|child| removed.contains(&joined(path, &child.path)))
}

/// Whether some edit is to the value itself, or to a child of it that stays.
fn gains(path: &Path, edited: &BTreeSet<Path>, removed: &HashSet<Path>) -> bool {
    let mut inside = edited
        .range(path.clone()..)
        .take_while(|other| other.starts_with(path));
    inside.any(|other| {
        other
            .get(..=path.len())
            .is_none_or(|child| !removed.contains(child))
    })
}

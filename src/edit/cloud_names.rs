//! Keeps names in the cloud as they are through a rename, since a new name replaces many things.

use super::changes::Changes;
use super::editor::Editor;
use super::outline::{Entry, Outline, with_overrides};
use super::reading::Refusable;
use super::spot::Spot;
use crate::model::Place;
use crate::yaml::edit::YamlEdit;

pub const KEPT: &str = "These get a `name`, and keep their names in the cloud";

/// A `name` or an `existing` that held a placeholder.
struct FilledName {
    /// Within the entry.
    path: Vec<String>,
    name: String,
}

/// Returns whether the name had to be written.
pub fn keep_for_entry(entry: &Entry, new_key: &str, changes: &mut Changes) -> bool {
    let Some(declaration) = &entry.declaration else {
        return false;
    };
    if entry.kind.unnamed {
        return false;
    }
    // When a rename is undone, the name that it wrote is the default again.
    let layers_with_name = entry
        .layers
        .iter()
        .filter(|layer| layer.node.has("name"))
        .count();
    if let Some(name) = declaration.get("name")
        && layers_with_name == 1
        && name.node.text() == Some(new_key)
    {
        changes.remove(&name);
    }
    let is_looked_up_by_name = entry
        .fields
        .get("existing")
        .is_some_and(|name| name.boolean().is_none());
    if entry.fields.has("name") || is_looked_up_by_name {
        return false;
    }
    changes.set(declaration, "name", entry.key);
    true
}

pub fn keep_for_stack(editor: &mut Editor, key: &str) -> Refusable {
    let mut changes = Changes::default();
    let mut kept = Vec::new();
    for entry in Outline::of(&editor.now)
        .entries
        .iter()
        .filter(|entry| &*entry.stack.key == key)
    {
        for FilledName { path, name } in filled_names(entry, "{stack}", key) {
            changes.in_own_layer(entry, &path, YamlEdit::Set(name.into()));
            kept.push(entry.name());
        }
    }
    editor.apply(changes)?;
    editor.note_of(KEPT, kept);
    Ok(())
}

pub fn keep_for_account(editor: &mut Editor, key: &str) -> Refusable {
    let mut changes = Changes::default();
    let mut kept = Vec::new();
    for entry in &Outline::of(&editor.now).entries {
        for FilledName { path, name } in filled_names(entry, "{account}", key) {
            for path in paths_for_account(entry, path, key) {
                changes.in_own_layer(entry, &path, YamlEdit::Set(name.as_str().into()));
                kept.push(entry.name());
            }
        }
    }
    editor.apply(changes)?;
    editor.note_of(KEPT, kept);
    Ok(())
}

/// Where to write the name that stands at `path`, so that only this account's places get it.
fn paths_for_account(entry: &Entry, path: Vec<String>, account: &str) -> Vec<Vec<String>> {
    let (selector, inner) = match &path[..] {
        [overrides, selector, inner @ ..] if overrides == "per_region" => (Some(selector), inner),
        whole => (None, whole),
    };
    let reached = entry
        .places
        .iter()
        .filter(|place| selector.is_none_or(|selector| place.is_named_by(selector)));
    let (ours, others): (Vec<&Place>, Vec<&Place>) =
        reached.partition(|place| place.id.account() == account);
    if ours.is_empty() {
        return Vec::new();
    }
    if others.is_empty() {
        return vec![path];
    }
    // Other accounts share the pattern, and an override leaves it to them.
    if selector.is_some() {
        return ours
            .iter()
            .map(|place| in_override(place.id.as_str(), inner))
            .collect();
    }
    let for_account = in_override(account, inner);
    if Spot::unwritten(entry.fields).follow(&for_account).is_some() {
        Vec::new()
    } else {
        vec![for_account]
    }
}

fn in_override(selector: &str, path: &[String]) -> Vec<String> {
    [&["per_region".to_owned(), selector.to_owned()], path].concat()
}

/// Each name of an entry that holds the placeholder, with `value` in its place.
fn filled_names(entry: &Entry, placeholder: &str, value: &str) -> Vec<FilledName> {
    let mut filled = Vec::new();
    for layer in with_overrides(&Spot::unwritten(entry.fields)) {
        for spot in ["name", "existing"].iter().filter_map(|key| layer.get(key)) {
            if let Some(pattern) = spot.node.text().filter(|text| text.contains(placeholder)) {
                filled.push(FilledName {
                    path: spot.path,
                    name: pattern.replace(placeholder, value),
                });
            }
        }
    }
    filled
}

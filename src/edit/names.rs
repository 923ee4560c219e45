//! Keeps names in the cloud as they are through a rename, since a new name replaces many things.

use super::changes::Changes;
use super::placing::places;
use super::written::{Spot, merged, own};
use super::{Draft, Reading, Refusable};
use crate::model::{Placed, Stack};
use crate::yaml::edit::Action;

pub const KEPT: &str = "These get a `name`, and keep their names in the cloud";

impl Draft<'_> {
    pub(super) fn keep_names(
        &mut self,
        write: impl Fn(&Reading, &mut Changes) -> Vec<String>,
    ) -> Refusable {
        let mut changes = Changes::default();
        let kept = write(&self.now, &mut changes);
        self.apply(changes)?;
        self.note(kept, KEPT);
        Ok(())
    }
}

/// Returns whether the name had to be written.
pub fn of_entry(
    reading: &Reading,
    stack: &Stack,
    entry: &Placed,
    new: &str,
    changes: &mut Changes,
) -> bool {
    let (fields, Some(declaration)) = (&entry.pair.value, reading.declaration(stack, entry)) else {
        return false;
    };
    // A rename is being undone, and the default name is right again.
    let names = reading
        .layers_of(stack, entry)
        .iter()
        .filter(|layer| layer.node.has("name"))
        .count();
    let key_would_name_it = names == 1 && !entry.kind.unnamed;
    if let Some(name) = declaration
        .get("name")
        .filter(|name| key_would_name_it && name.node.text() == Some(new))
    {
        changes.at(&name, Action::Remove);
    }
    let is_looked_up = fields
        .get("existing")
        .is_some_and(|name| name.boolean().is_none());
    let takes_key = !fields.has("name") && !is_looked_up && !entry.kind.unnamed;
    if takes_key {
        changes.set(&declaration, &["name"], &*entry.pair.key);
    }
    takes_key
}

pub fn of_stack(reading: &Reading, key: &str, changes: &mut Changes) -> Vec<String> {
    let mut kept = Vec::new();
    for stack in reading
        .model
        .stacks
        .iter()
        .filter(|stack| &*stack.key == key)
    {
        for entry in &stack.entries {
            for (steps, name) in filled_names(entry, "{stack}", key) {
                write(changes, stack, entry, &steps, name);
                kept.push(entry.name().to_string());
            }
        }
    }
    kept
}

pub fn of_account(reading: &Reading, key: &str, changes: &mut Changes) -> Vec<String> {
    let mut kept = Vec::new();
    for stack in &reading.model.stacks {
        for entry in &stack.entries {
            for (steps, name) in filled_names(entry, "{account}", key) {
                let mut reached = places(stack, entry);
                let regional = steps.get(1).filter(|_| steps[0] == "per_region");
                reached.retain(|place| regional.is_none_or(|selector| place.is_named_by(selector)));
                let (ours, others): (Vec<_>, Vec<_>) = reached
                    .into_iter()
                    .partition(|place| &*place.account.key == key);
                // Where other accounts share the pattern, an override keeps it from them.
                let inner = &steps[if regional.is_some() { 2 } else { 0 }..];
                let under = |selector: &str| {
                    [&["per_region".to_owned(), selector.to_owned()], inner].concat()
                };
                match (&ours[..], &others[..], regional) {
                    ([], ..) => continue,
                    (_, [], _) => write(changes, stack, entry, &steps, name),
                    (.., None) if has(entry, &under(key)) => continue,
                    (.., None) => write(changes, stack, entry, &under(key), name),
                    _ => ours.iter().for_each(|place| {
                        write(changes, stack, entry, &under(&place.id), name.clone())
                    }),
                }
                kept.push(entry.name().to_string());
            }
        }
    }
    kept
}

/// Each name of an entry that holds the placeholder: its path in the entry, and the name filled in.
fn filled_names(entry: &Placed, placeholder: &str, value: &str) -> Vec<(Vec<String>, String)> {
    let mut layers = vec![merged(entry)];
    for overrides in ["per_region", "per_copy"] {
        layers.extend(
            layers
                .iter()
                .flat_map(|layer| layer.children_of(overrides))
                .collect::<Vec<_>>(),
        );
    }
    let names = layers
        .iter()
        .flat_map(|layer| layer.get("name").into_iter().chain(layer.get("existing")));
    let filled = |name: Spot| {
        let pattern = name.node.text().filter(|text| text.contains(placeholder))?;
        Some((name.path, pattern.replace(placeholder, value)))
    };
    names.filter_map(filled).collect()
}

fn has(entry: &Placed, steps: &[String]) -> bool {
    steps
        .iter()
        .try_fold(merged(entry), |spot, step| spot.get(step))
        .is_some()
}

fn write(changes: &mut Changes, stack: &Stack, entry: &Placed, steps: &[String], name: String) {
    let path = [&*entry.kind.name, &entry.pair.key]
        .into_iter()
        .chain(steps.iter().map(String::as_str));
    changes.set(&own(stack), &path.collect::<Vec<_>>(), name);
}

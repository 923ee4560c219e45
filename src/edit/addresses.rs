//! A rename changes Terraform addresses, and the names of parts such as `data_attachment`. Only
//! rendering tells which, so the code before and after is compared, block by block.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::changes::Changes;
use super::editor::Editor;
use super::outline::{Layer, Outline, Owner};
use super::reading::Refusable;
use crate::diagnostic::Diagnostics;
use crate::model::Model;
use crate::model::Stack;
use crate::names::{Address, EntryName, Reference};
use crate::render::Drafts;
use crate::render::{Renderer, Role};

/// What a rename did to the code of one stack.
#[derive(Default)]
struct NewNames {
    /// Each new address by the old one, as code writes them.
    addresses: BTreeMap<String, String>,
    /// For each entry, under its new name: each part's new name by its old one.
    parts: HashMap<EntryName, BTreeMap<String, String>>,
}

/// Makes a rename, then updates each `{hcl}` and each part's name that it left behind.
pub fn rename_and_follow(editor: &mut Editor, rename: Changes) -> Refusable {
    let before = editor.apply_and_look_back(rename)?;
    let Some(renderer) = Renderer::new(editor.folder, &mut Diagnostics::default()) else {
        return Ok(());
    };
    let outline = Outline::of(&editor.now);
    let former: HashMap<&str, &Stack> = before
        .model
        .stacks
        .iter()
        .map(|stack| (&*stack.key, stack))
        .collect();
    let mut by_stack: HashMap<&str, NewNames> = HashMap::new();
    let mut changes = Changes::default();
    // Rendering costs, so it is left out for the stacks that name no address and no part.
    for owner in outline.owners.iter().filter(|owner| may_name_code(owner)) {
        for stack in &owner.stacks {
            if let Some(old) = former.get(&*stack.key) {
                let names = by_stack.entry(&stack.key).or_insert_with(|| {
                    NewNames::between(&renderer, (&before.model, old), (&editor.now.model, stack))
                });
                names.follow(owner, &mut changes);
            }
        }
    }
    editor.apply(changes)
}

fn may_name_code(owner: &Owner) -> bool {
    let keys = ["hcl", "ref", "parts", "import"];
    owner
        .spot
        .node
        .find(&mut |node| keys.iter().any(|key| node.has(key)))
        .is_some()
}

impl NewNames {
    fn between(
        renderer: &Renderer,
        (old_model, old): (&Model, &Stack),
        (new_model, new): (&Model, &Stack),
    ) -> Self {
        let mut names = Self::default();
        for (old, new) in old.places.iter().zip(&new.places) {
            let [old, new] = [old, new].map(|place| Address::of_module(&place.module).to_string());
            names.addresses.insert(old, new);
        }
        let before = Drafts::new(old_model).of(old, renderer, &mut Diagnostics::default());
        let after = Drafts::new(new_model).of(new, renderer, &mut Diagnostics::default());
        // A rename keeps the order of blocks. With a mistake in the inventory, some may be missing.
        if before.parts.len() == after.parts.len() {
            for (old, new) in before
                .parts
                .iter()
                .zip(&after.parts)
                .filter(|(old, _)| old.role != Role::Output)
            {
                names
                    .addresses
                    .insert(old.address.clone(), new.address.clone());
                let parts = names.parts.entry(after.item_of(new).entry()).or_default();
                parts.insert(old.name.clone(), new.name.clone());
            }
        }
        keep_vanished(&mut names.addresses);
        names.parts.values_mut().for_each(keep_vanished);
        names
    }

    fn part(&self, entry: &EntryName, old: &str) -> Option<&String> {
        self.parts.get(entry)?.get(&old.replace('-', "_"))
    }

    fn follow(&self, owner: &Owner, changes: &mut Changes) {
        for (spot, written) in owner.spot.computed("hcl") {
            let mut code = written.to_owned();
            for (old, new) in &self.addresses {
                code = with_address(&code, old, new);
            }
            if code != written {
                changes.replace(&spot, code);
            }
        }
        for (spot, reference) in owner.spot.references() {
            let entry = EntryName::new(&reference.kind, &reference.key);
            let path: Vec<String> = reference
                .path
                .iter()
                .map(|name| self.part(&entry, name).unwrap_or(name).clone())
                .collect();
            if path != reference.path {
                changes.replace(&spot, Reference { path, ..reference }.to_string());
            }
        }
        for layer in &owner.layers {
            self.rename_part_keys(layer, changes);
        }
    }

    /// Parts are named by the keys below `parts` and `import`.
    fn rename_part_keys(&self, layer: &Layer, changes: &mut Changes) {
        for spot in layer.spot.descendants() {
            let above = &spot.path[layer.spot.path.len()..spot.path.len() - 1];
            if above.iter().any(|step| step == "parts" || step == "import")
                && let Some(new) = layer
                    .entries
                    .iter()
                    .find_map(|entry| self.part(&entry.name(), spot.key()))
            {
                changes.rename(&spot, new);
            }
        }
    }
}

/// A name that is still in use was not renamed. At most, its block has moved in the order.
fn keep_vanished(new_by_old: &mut BTreeMap<String, String>) {
    let in_use: BTreeSet<String> = new_by_old.values().cloned().collect();
    new_by_old.retain(|old, _| !in_use.contains(old));
}

/// Replaces an address only where it stands whole.
pub fn with_address(code: &str, old: &str, new: &str) -> String {
    let mut moved = code.to_owned();
    for (start, _) in code.rmatch_indices(old) {
        let end = start + old.len();
        let continues_before = code[..start].ends_with(|c| is_in_name(c) || c == '.');
        if !continues_before && !code[end..].starts_with(is_in_name) {
            moved.replace_range(start..end, new);
        }
    }
    moved
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '-'
}

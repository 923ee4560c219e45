//! A rename changes Terraform addresses, and the names of parts such as `data_attachment`. Only
//! rendering tells which, so the code before and after is compared, block by block.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::changes::Changes;
use super::editor::Editor;
use super::outline::{Layer, Outline, Owner};
use super::reading::Refusable;
use crate::diagnostic::Diagnostics;
use crate::names::{Address, EntryName, Reference};
use crate::render::{Draft, Drafts, Renderer, Role};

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
    let unheard = &mut Diagnostics::default();
    let Some(renderer) = Renderer::new(editor.folder, unheard) else {
        return Ok(());
    };
    let (model, outline) = (&editor.now.model, Outline::of(&editor.now));
    // Rendering costs, so it is left out for the stacks of which no address and no part is named.
    let owners: Vec<&Owner> = outline
        .owners
        .iter()
        .filter(|it| may_name_code(it))
        .collect();
    let users = owners.iter().flat_map(|owner| &owner.stacks);
    let named: HashSet<&str> = users
        .flat_map(|user| model.in_reach(user))
        .map(|stack| &*stack.key)
        .collect();

    let (mut old_drafts, mut new_drafts) = (Drafts::new(&before.model), Drafts::new(model));
    let mut by_stack: HashMap<&str, NewNames> = HashMap::new();
    let stacks = before.model.stacks.iter().zip(&model.stacks);
    for (old, new) in stacks.filter(|(_, new)| named.contains(&*new.key)) {
        let old_draft = old_drafts.of(old, &renderer, unheard);
        let new_draft = new_drafts.of(new, &renderer, unheard);
        by_stack.insert(&new.key, NewNames::between(&old_draft, &new_draft));
    }

    let mut changes = Changes::default();
    for owner in owners {
        for names in owner.stacks.iter().filter_map(|it| by_stack.get(&*it.key)) {
            names.follow(owner, &mut changes);
        }
        follow_references(owner, &outline, &by_stack, &mut changes);
    }
    editor.apply(changes)
}

/// A `{ref}` may name a part of a needed stack's entry.
fn follow_references(
    owner: &Owner,
    outline: &Outline,
    by_stack: &HashMap<&str, NewNames>,
    changes: &mut Changes,
) {
    for (spot, reference) in owner.spot.references() {
        for target in owner
            .stacks
            .iter()
            .flat_map(|user| outline.referents(user, &reference))
        {
            let Some(names) = by_stack.get(&*target.stack.key) else {
                continue;
            };
            let entry = target.name();
            let steps = reference.path.iter();
            let path: Vec<String> = steps
                .map(|name| names.part(&entry, name).unwrap_or(name).clone())
                .collect();
            if path != reference.path {
                let renamed = Reference {
                    path,
                    ..reference.clone()
                };
                changes.replace(&spot, renamed.to_string());
            }
        }
    }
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
    fn between(before: &Draft, after: &Draft) -> Self {
        let mut names = Self::default();
        for (old, new) in before.stack.places.iter().zip(&after.stack.places) {
            let [old, new] = [old, new].map(|place| Address::of_module(&place.module).to_string());
            names.addresses.insert(old, new);
        }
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

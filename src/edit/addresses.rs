//! A rename changes Terraform addresses, and the names of parts such as `data_attachment`. Only
//! rendering tells which, so the code before and after is compared, block by block.

use std::collections::BTreeSet;

use super::changes::Changes;
use super::written::{Owner, Spot};
use super::{Draft, Refusable};
use crate::diagnostic::Diagnostics;
use crate::model::Stack;
use crate::names::Reference;
use crate::render::{Renderer, Role};
use crate::yaml::Value;
use crate::yaml::edit::Action;

#[derive(Default)]
struct Moves {
    /// Old and new, as code names them.
    addresses: BTreeSet<(String, String)>,
    /// The entry as `KIND.KEY`, and its part's old and new names.
    parts: BTreeSet<(String, String, String)>,
}

impl Draft<'_> {
    /// Makes a rename, then updates each `{hcl}` and each part's name that it left behind.
    pub(super) fn apply_rename(&mut self, rename: Changes) -> Refusable {
        let before = self.replace(rename)?;
        let Some(mut renderer) = Renderer::new(self.folder, &mut Diagnostics::default()) else {
            return Ok(());
        };
        let mut changes = Changes::default();
        let owners = self.now.owners();
        for (old, new) in before.model.stacks.iter().zip(&self.now.model.stacks) {
            let moves = Moves::between(&mut renderer, old, new);
            let reaching = owners
                .iter()
                .filter(|owner| owner.stacks.iter().any(|stack| stack.key == new.key));
            reaching.for_each(|owner| moves.follow(owner, &mut changes));
        }
        self.apply(changes)
    }
}

impl Moves {
    fn between(renderer: &mut Renderer, old: &Stack, new: &Stack) -> Self {
        let mut moves = Self::default();
        let modules = old.places.iter().zip(&new.places);
        moves.addresses.extend(modules.map(|(old, new)| {
            (
                format!("module.{}", old.module),
                format!("module.{}", new.module),
            )
        }));
        let [before, after] =
            [old, new].map(|stack| renderer.draft(stack, &mut Diagnostics::default()));
        let pairs = before
            .parts
            .iter()
            .zip(&after.parts)
            .filter(|_| before.parts.len() == after.parts.len());
        for (old, new) in pairs.filter(|(old, _)| old.role != Role::Output) {
            moves
                .addresses
                .insert((old.address.clone(), new.address.clone()));
            moves.parts.insert((
                after.item_of(new).entry().to_string(),
                old.name.clone(),
                new.name.clone(),
            ));
        }
        // A name that is still there has at most changed its turn.
        let addresses: BTreeSet<String> =
            moves.addresses.iter().map(|(_, new)| new.clone()).collect();
        let parts: BTreeSet<(String, String)> = moves
            .parts
            .iter()
            .map(|(entry, _, new)| (entry.clone(), new.clone()))
            .collect();
        moves.addresses.retain(|(old, _)| !addresses.contains(old));
        moves
            .parts
            .retain(|(entry, old, _)| !parts.contains(&(entry.clone(), old.clone())));
        moves
    }

    fn part(&self, entry: &str, name: &str) -> Option<&String> {
        let name = name.replace('-', "_");
        self.parts
            .iter()
            .find(|(owner, old, _)| owner == entry && *old == name)
            .map(|(.., new)| new)
    }

    fn follow(&self, owner: &Owner, changes: &mut Changes) {
        let computed = owner
            .spot
            .descendants()
            .into_iter()
            .filter(|spot| matches!(spot.node.value, Value::Computed(_)));
        for (spot, code) in
            computed.filter_map(|spot| Some((spot.get("hcl")?, spot.node.text_of("hcl")?)))
        {
            let moved = self
                .addresses
                .iter()
                .fold(code.to_owned(), |code, (old, new)| {
                    with_address(&code, old, new)
                });
            if moved != code {
                changes.set(&spot, &[], moved);
            }
        }
        for (spot, reference) in owner.spot.references() {
            let entry = format!("{}.{}", reference.kind, reference.key);
            let path: Vec<String> = reference
                .path
                .iter()
                .map(|name| self.part(&entry, name).unwrap_or(name).clone())
                .collect();
            if path != reference.path {
                changes.set(&spot, &[], Reference { path, ..reference }.to_string());
            }
        }
        let names_part = |spot: &Spot| {
            spot.path[4..spot.path.len() - 1]
                .iter()
                .any(|step| step == "parts" || step == "import")
        };
        for layer in owner.layers() {
            for spot in layer.spot.descendants().into_iter().filter(names_part) {
                if let Some(new) = layer
                    .entries
                    .iter()
                    .find_map(|(_, entry)| self.part(&entry.name(), spot.key()))
                {
                    changes.at(&spot, Action::RenameKey(new.clone()));
                }
            }
        }
    }
}

/// Replaces an address only where it stands whole.
fn with_address(code: &str, old: &str, new: &str) -> String {
    let in_name = |c: char| c.is_alphanumeric() || c == '_' || c == '-';
    let is_whole = |&(at, _): &(usize, &str)| {
        !code[..at].ends_with(|c| in_name(c) || c == '.')
            && !code[at + old.len()..].starts_with(in_name)
    };
    let mut moved = code.to_owned();
    for (at, _) in code.rmatch_indices(old).filter(is_whole) {
        moved.replace_range(at..at + old.len(), new);
    }
    moved
}

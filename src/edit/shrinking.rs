//! Takes a site out of the stacks and blueprints: the entries that are only there, and all that names it.

use std::collections::HashSet;

use super::changes::Changes;
use super::editor::Editor;
use super::outline::{Entry, Layer, Origin, Outline};
use super::placing;
use super::reading::{Reading, Refusable};
use super::spot::Spot;
use crate::model::Place;
use crate::names::{EntryName, PlaceId};
use crate::yaml::edit::{Edit, YamlEdit};

/// Removes the entries that are at the site and nowhere else.
pub fn remove_entries(editor: &mut Editor, site: &PlaceId) -> Refusable {
    let outline = Outline::of(&editor.now);
    let mut changes = Changes::default();
    let gone = drop_entries(
        &outline,
        &mut changes,
        |entry| matches!(entry.places[..], [only] if only.id == *site),
    );
    editor.apply(changes)?;
    editor.note_of("These are nowhere else, and leave the inventory", gone);
    Ok(())
}

/// Takes the chosen entries out of their stacks, and returns their names.
pub fn drop_entries(
    outline: &Outline,
    changes: &mut Changes,
    is_chosen: impl Fn(&Entry) -> bool,
) -> Vec<EntryName> {
    // The blueprints' layers that other stacks still need.
    let mut shared = HashSet::new();
    for owner in &outline.owners {
        for layer in owner
            .layers
            .iter()
            .filter(|layer| layer.origin == Origin::Blueprint)
        {
            let chosen = layer
                .entries
                .iter()
                .filter(|entry| is_chosen(entry))
                .count();
            if chosen < layer.entries.len() {
                shared.insert(&layer.spot.path);
            } else if chosen > 0 {
                changes.remove(&layer.spot);
                // With nothing left to drop, a stack's null would declare an empty entry.
                for stack in &owner.stacks {
                    let own = Spot::of_stack(stack).follow(&[&layer.kind.name, layer.spot.key()]);
                    if let Some(null) = own.filter(|spot| spot.node.is_null()) {
                        changes.remove(&null);
                    }
                }
            }
        }
    }
    let mut dropped = Vec::new();
    for entry in outline.entries.iter().filter(|entry| is_chosen(entry)) {
        if entry
            .layers
            .iter()
            .any(|layer| shared.contains(&layer.path))
        {
            // A null drops the blueprint's entry from this stack alone.
            changes.push(
                entry.stack.span.file,
                Edit::new(&entry.own_path(), YamlEdit::Set(().into())),
            );
        } else if let Some(own) = entry.own_layer() {
            changes.remove(own);
        }
        dropped.push(entry.name());
    }
    dropped
}

/// The changes that take the site out of every `in`, override and import.
pub fn without_mentions(reading: &Reading, site: &PlaceId) -> Changes {
    let outline = Outline::of(reading);
    let mut changes = Changes::default();
    placing::rewrite(&outline, &mut changes, |entry| {
        let mut selectors = placing::selectors(entry.fields);
        selectors.retain(|selector| !names_only(selector, site, entry.places.iter().copied()));
        selectors
    });
    for owner in &outline.owners {
        let reached: Vec<&Place> = owner
            .stacks
            .iter()
            .flat_map(|stack| &stack.places)
            .collect();
        for layer in &owner.layers {
            let leaving = Leaving {
                site,
                outline: &outline,
                reached: &reached,
                layer,
            };
            leaving.remove_mentions(&mut changes);
        }
    }
    changes
}

/// A site that leaves, as one layer sees it.
struct Leaving<'a> {
    site: &'a PlaceId,
    outline: &'a Outline<'a>,
    /// The places of the stacks that the layer goes into.
    reached: &'a [&'a Place],
    layer: &'a Layer<'a>,
}

impl Leaving<'_> {
    fn remove_mentions(&self, changes: &mut Changes) {
        for key in self.layer.place_keys() {
            if self.names_nothing_else(key.key()) {
                changes.remove(&key);
            }
        }
        // An `in` that later layers override places no entry, so rewriting has passed it over.
        if placing::placed_by(self.layer).is_empty() {
            let mut selectors = placing::selectors(self.layer.spot.node);
            selectors.retain(|selector| !self.names_nothing_else(selector));
            placing::write(changes, &self.layer.spot, &selectors);
        }
    }

    /// Whether a selector in this layer has nothing left to name once the site is gone.
    fn names_nothing_else(&self, selector: &str) -> bool {
        if !self.site.is_named_by(selector) {
            return false;
        }
        let named = self.outline.places_named_by(selector);
        if selector == self.site.account() {
            // An account's key outlives its last site, but then names no place of this entry.
            let placed = self
                .layer
                .entries
                .iter()
                .flat_map(|entry| entry.places.iter().copied());
            return names_only(
                selector,
                self.site,
                named.filter(|place| place.region.is_some()),
            ) && names_only(selector, self.site, placed);
        }
        names_only(selector, self.site, self.reached.iter().copied())
            || names_only(selector, self.site, named)
    }
}

/// Whether a selector names the site, and no other of the places.
fn names_only<'a>(selector: &str, site: &PlaceId, places: impl Iterator<Item = &'a Place>) -> bool {
    let mut named = places
        .filter(|place| place.is_named_by(selector))
        .peekable();
    named.peek().is_some() && named.all(|place| place.id == *site)
}

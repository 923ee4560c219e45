//! Adds places, and keeps the rest of the inventory meaning what it did.

use serde_json::{Map, Value as Json};

use super::changes::Changes;
use super::editor::Editor;
use super::outline::{Entry, Outline, Owner};
use super::placing;
use super::reading::Refusable;
use super::spot::Spot;
use crate::model::{Place, Stack};
use crate::names::{EntryName, Reference};
use crate::schema::Scope;
use crate::yaml::edit::{Action, plain};

/// The inventory before and after it gained places.
struct Growth<'a> {
    before: &'a Outline<'a>,
    now: Outline<'a>,
}

/// Only an `in` that says `all` or names the account takes an entry to the new places.
pub fn add_places(editor: &mut Editor, addition: Changes) -> Refusable {
    let before = editor.apply_and_look_back(addition)?;
    let before = &Outline::of(&before);

    let growth = Growth {
        before,
        now: Outline::of(&editor.now),
    };
    let mut changes = Changes::default();
    let pinned = placing::rewrite(&growth.now, &mut changes, |entry| {
        growth.pinned_selectors(entry)
    });
    editor.apply(changes)?;

    let growth = Growth {
        before,
        now: Outline::of(&editor.now),
    };
    let mut changes = Changes::default();
    let narrowed = growth.narrow_imports(&mut changes);
    for owner in &growth.now.owners {
        growth.pin_references(owner, &mut changes);
    }
    let spread = growth.spread_entries();
    editor.apply(changes)?;

    editor.note_of("These get an `in`, and stay where they are", pinned);
    editor.note_of("These go there too, as their `in` says", spread);
    editor.note_of("These now give `import` by site", narrowed);
    Ok(())
}

impl Growth<'_> {
    fn former_places<'s>(&'s self, entry: &'s Entry) -> &'s [&'s Place] {
        self.before
            .counterpart(entry)
            .map_or(&[], |old| &old.places)
    }

    fn spread_entries(&self) -> Vec<EntryName> {
        let entries = self.now.entries.iter();
        let spread = entries.filter(|entry| entry.places.len() > self.former_places(entry).len());
        spread.map(|entry| entry.name()).collect()
    }

    /// The `in` that keeps an entry from spreading unasked.
    fn pinned_selectors(&self, entry: &Entry) -> Vec<String> {
        let former = self.former_places(entry);
        let written = placing::selectors(entry.fields);
        if written.is_empty() && former.len() == 1 && entry.places.len() > 1 {
            return vec![self.now.selector(former[0])];
        }
        let mut pinned = Vec::new();
        for selector in written {
            // A region's name alone would take in the same region of another account.
            let meant = sites_in_region(former, &selector);
            if meant.is_empty() || meant == sites_in_region(&entry.places, &selector) {
                pinned.push(selector);
            } else {
                pinned.extend(meant);
            }
        }
        pinned
    }

    /// An ID names an object at the old place, so it must not reach the new one.
    fn narrow_imports(&self, changes: &mut Changes) -> Vec<EntryName> {
        let mut narrowed = Vec::new();
        for entry in &self.now.entries {
            // An entry that spans sites has always given its sites' IDs by site.
            if entry.kind.scope == Scope::Spanning {
                continue;
            }
            let Some(old) = self.before.counterpart(entry) else {
                continue;
            };
            let mut imported = entry.items.iter().filter(|item| item.fields.has("import"));
            if imported.all(|item| has_place(old.stack, entry.place_of(item))) {
                continue;
            }
            let by_site = self.imports_by_site(old);
            if !by_site.is_empty() {
                changes.in_own_layer(entry, &["import"], Action::Set(by_site.into()));
                narrowed.push(entry.name());
            }
        }
        narrowed
    }

    fn imports_by_site(&self, entry: &Entry) -> Map<String, Json> {
        let mut by_site = Map::new();
        for item in &entry.items {
            let Some(id) = item.fields.get("import") else {
                continue;
            };
            let at_site = by_site
                .entry(self.now.selector(entry.place_of(item)))
                .or_insert(Json::Null);
            match &item.copy {
                Some(copy) => at_site[&**copy] = plain(id),
                None => *at_site = plain(id),
            }
        }
        by_site
    }

    /// A `{ref}` that had one place to mean, and would now have several, gets that place's name.
    fn pin_references(&self, owner: &Owner, changes: &mut Changes) {
        for layer in &owner.layers {
            let is_at_site = layer.entries.iter().any(|entry| entry.is_at_sites());
            self.pin_references_in(&layer.spot, is_at_site, owner, changes);
        }
        if let Some(outputs) = owner.spot.get("outputs") {
            self.pin_references_in(&outputs, false, owner, changes);
        }
    }

    fn pin_references_in(
        &self,
        holder: &Spot,
        is_at_site: bool,
        owner: &Owner,
        changes: &mut Changes,
    ) {
        for (spot, reference) in holder.references() {
            let mut sites = owner
                .stacks
                .iter()
                .map(|stack| self.site_to_pin(stack, &reference, is_at_site));
            // A blueprint's `{ref}` can name a site only if all its stacks mean that one.
            let site = sites.next().flatten();
            if site.is_some() && sites.all(|other| other == site) {
                changes.replace(&spot, Reference { site, ..reference }.to_string());
            }
        }
    }

    /// The selector of the one place that a reference meant, if it has become ambiguous.
    fn site_to_pin(
        &self,
        stack: &Stack,
        reference: &Reference,
        is_at_site: bool,
    ) -> Option<String> {
        let target = self
            .now
            .entry(&stack.key, &reference.kind, &reference.key)?;
        // With no site named, it means its own site, or the whole of an entry that spans sites.
        if reference.site.is_none() && (is_at_site || target.kind.scope == Scope::Spanning) {
            return None;
        }
        let [only] = within_reach(reference, self.former_places(target))[..] else {
            return None;
        };
        (within_reach(reference, &target.places).len() > 1).then(|| self.now.selector(only))
    }
}

fn within_reach<'a>(reference: &Reference, places: &[&'a Place]) -> Vec<&'a Place> {
    let mut places = places.to_vec();
    if let Some(site) = &reference.site {
        places.retain(|place| place.is_named_by(site));
    }
    places
}

fn sites_in_region(places: &[&Place], region: &str) -> Vec<String> {
    let sites = places.iter().filter(|place| {
        place
            .region_name()
            .is_some_and(|name| name.eq_ignore_ascii_case(region))
    });
    sites.map(|site| site.id.to_string()).collect()
}

fn has_place(stack: &Stack, place: &Place) -> bool {
    stack.places.iter().any(|known| known.id == place.id)
}

//! Adds places, and keeps the rest of the inventory meaning what it did.

use std::collections::BTreeSet;

use serde_json::{Map, Value as Json};

use super::assignment::{value_at, with_value};
use super::changes::Changes;
use super::editor::Editor;
use super::outline::{Entry, EntryId, Outline, Owner};
use super::paths::NewFile;
use super::placing;
use super::reading::{Reading, Refusable};
use super::spot::Spot;
use crate::model::{Place, Stack};
use crate::names::{EntryName, PlaceId, Reference};
use crate::schema::Scope;
use crate::source::Sources;
use crate::yaml::Node;
use crate::yaml::edit::{YamlEdit, plain};

/// The inventory before and after it gained places.
struct Growth<'a> {
    before: &'a Outline<'a>,
    now: Outline<'a>,
    sources: &'a Sources,
}

/// A new site that gets the entries of an old one.
pub struct Twin<'a> {
    pub old: &'a PlaceId,
    pub new: &'a PlaceId,
    pub left_out: BTreeSet<EntryId>,
}

/// Only an `in` that says `all` or names the account takes an entry to the new places, unless one
/// of them is a twin.
pub fn add_places(editor: &mut Editor, addition: Changes, twin: Option<&Twin>) -> Refusable {
    let before = editor.apply_and_look_back(addition)?;
    let before = &Outline::of(&before);

    let growth = Growth::of(before, &editor.now);
    let mut changes = Changes::default();
    let pinned = placing::rewrite(&growth.now, &mut changes, |entry| match twin {
        Some(twin) => growth.twinned_selectors(entry, twin),
        None => growth.pinned_selectors(entry),
    });
    editor.apply(changes)?;

    let growth = Growth::of(before, &editor.now);
    let mut changes = Changes::default();
    let narrowed = growth.narrow_imports(&mut changes);
    for owner in &growth.now.owners {
        growth.pin_references(owner, &mut changes);
    }
    let spread = growth.spread_entries();
    editor.apply(changes)?;

    if let Some(twin) = twin {
        editor.note_of(&format!("These go to {} too", twin.new), spread);
    } else {
        editor.note_of("These get an `in`, and stay where they are", pinned);
        editor.note_of("These go there too, as their `in` says", spread);
    }
    editor.note_of("These now give `import` by site", narrowed);
    Ok(())
}

impl<'a> Growth<'a> {
    fn of(before: &'a Outline<'a>, now: &'a Reading) -> Self {
        Self {
            before,
            now: Outline::of(now),
            sources: &now.sources,
        }
    }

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

    /// The `in` that takes an entry to the twin if it is at the old site, and not if it is left out.
    fn twinned_selectors(&self, entry: &Entry, twin: &Twin) -> Vec<String> {
        let mut selectors = self.pinned_selectors(entry);
        if twin.left_out.contains(&entry.id()) {
            return placing::without(&self.now, entry, selectors, |place| place.id == *twin.new);
        }
        let was_at_old = self
            .former_places(entry)
            .iter()
            .any(|it| it.id == *twin.old);
        let goes_anyway = selectors
            .iter()
            .any(|it| it == "all" || twin.new.is_named_by(it));
        if was_at_old && !goes_anyway {
            selectors.extend(self.now.place(twin.new).map(|new| self.now.selector(new)));
        }
        selectors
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
                changes.in_own_layer(entry, &["import"], YamlEdit::Set(by_site.into()));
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
        // By stack: each reference as it must be there, and the paths at which the holder differs.
        let mut own = vec![(Vec::new(), BTreeSet::new()); owner.stacks.len()];
        for (spot, reference) in holder.references() {
            let stacks = owner.stacks.iter();
            let sites: Vec<Option<String>> = stacks
                .map(|stack| self.site_to_pin(stack, &reference, is_at_site))
                .collect();
            let is_agreed = sites.iter().all(|site| *site == sites[0]);
            let path = &spot.path[holder.path.len()..];
            for (site, (pins, paths)) in sites.into_iter().zip(&mut own) {
                if site.is_none() {
                    continue;
                }
                let pinned = Reference {
                    site,
                    ..reference.clone()
                }
                .to_string();
                if is_agreed {
                    changes.replace(&spot, pinned.as_str());
                } else {
                    paths.insert(overridable(holder.node, path).to_vec());
                }
                pins.push((path.to_vec(), Node::from(pinned)));
            }
        }
        // A blueprint's `{ref}` can name a site only if all its stacks mean that one.
        let stacks = owner.stacks.iter().zip(own);
        for (stack, (pins, paths)) in stacks.filter(|(_, (_, paths))| !paths.is_empty()) {
            let mut node = holder.node.clone();
            for (path, pinned) in pins {
                node = with_value(&node, &path, &pinned).unwrap_or(node);
            }
            for path in paths {
                self.override_in(stack, holder, &path, &node, changes);
            }
        }
    }

    /// Gives a stack its own value for part of a blueprint's, unless it has one or drops it.
    fn override_in(
        &self,
        stack: &Stack,
        holder: &Spot,
        path: &[String],
        node: &Node,
        changes: &mut Changes,
    ) {
        let own = Spot::of_stack(stack);
        let steps = [&holder.path[own.path.len()..], path].concat();
        let is_dropped = (1..steps.len()).any(|length| {
            own.follow(&steps[..length])
                .is_some_and(|it| it.node.is_null())
        });
        if let Some(value) = value_at(node, path)
            && !is_dropped
            && own.follow(&steps).is_none()
        {
            let (file, sources) = (own.file, self.sources);
            let value = NewFile { file, sources }.value(value);
            changes.below(&own, &steps, YamlEdit::Set(plain(&value)));
        }
    }

    /// The selector of the one place that a reference meant, if it has become ambiguous.
    fn site_to_pin(
        &self,
        stack: &Stack,
        reference: &Reference,
        is_at_site: bool,
    ) -> Option<String> {
        let target = *self.now.referents(stack, reference).first()?;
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

/// The start of a path that leads through maps alone. Only there can an override replace a value.
fn overridable<'p>(node: &Node, path: &'p [String]) -> &'p [String] {
    let is_map = |length: &usize| value_at(node, &path[..*length]).is_some_and(Node::is_map);
    &path[..(0..path.len()).take_while(is_map).count()]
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

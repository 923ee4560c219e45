//! A new site or account must not change what the rest of the inventory means.

use serde_json::{Map, Value as Json};

use super::changes::Changes;
use super::placing::{self, places, selector};
use super::written::{Owner, own};
use super::{Draft, Reading, Refusable};
use crate::model::{Place, Placed, Stack};
use crate::names::Reference;
use crate::schema::Scope;
use crate::yaml::edit::plain;

impl Draft<'_> {
    /// Only an `in` that says `all` or names the account takes an entry to the new places.
    pub(super) fn add_places(&mut self, addition: Changes) -> Refusable {
        let before = self.replace(addition)?;
        let mut changes = Changes::default();
        let held = placing::rewrite(&self.now, &mut changes, |stack, entry| {
            holding(&before, &self.now, stack, entry)
        });
        self.apply(changes)?;
        self.note(held, "These get an `in`, and stay where they are");

        let mut changes = Changes::default();
        let narrowed = hold_imports(&before, &self.now, &mut changes);
        self.now
            .owners()
            .iter()
            .for_each(|owner| hold_references(&before, &self.now, owner, &mut changes));
        self.apply(changes)?;
        let spreading = self.now.entries().filter(|(stack, entry)| {
            places(stack, entry).len() > earlier_places(&before, stack, entry).len()
        });
        let spreading = spreading
            .map(|(_, entry)| entry.name().to_string())
            .collect();
        self.note(spreading, "These go there too, as their `in` says");
        self.note(narrowed, "These now give `import` by site");
        Ok(())
    }
}

/// The same entry in an earlier reading.
fn earlier<'a>(
    before: &'a Reading,
    stack: &Stack,
    entry: &Placed,
) -> Option<(&'a Stack, &'a Placed)> {
    let stack = before
        .model
        .stacks
        .iter()
        .find(|old| old.key == stack.key)?;
    Some((stack, stack.entry(&entry.kind.name, &entry.pair.key)?))
}

fn earlier_places<'a>(before: &'a Reading, stack: &Stack, entry: &Placed) -> Vec<&'a Place> {
    earlier(before, stack, entry).map_or(Vec::new(), |(stack, entry)| places(stack, entry))
}

/// The `in` that keeps an entry from spreading unasked.
fn holding(before: &Reading, now: &Reading, stack: &Stack, entry: &Placed) -> Vec<String> {
    let (old, new) = (earlier_places(before, stack, entry), places(stack, entry));
    let written = placing::selectors(&entry.pair.value);
    if let ([], [only], [_, _, ..]) = (&written[..], &old[..], &new[..]) {
        return vec![selector(now, only)];
    }
    // A region's name alone would take in the same region of another account.
    let qualified = |name: String| {
        let ids = |places: &[&Place]| -> Vec<String> {
            let is_there = |place: &&&Place| {
                place
                    .region_name()
                    .is_some_and(|region| region.eq_ignore_ascii_case(&name))
            };
            places
                .iter()
                .filter(is_there)
                .map(|place| place.id.to_string())
                .collect()
        };
        Some(ids(&old))
            .filter(|meant| !meant.is_empty() && *meant != ids(&new))
            .unwrap_or_else(|| vec![name.clone()])
    };
    written.into_iter().flat_map(qualified).collect()
}

/// An ID names an object at the old place, so it must not reach the new one.
fn hold_imports(before: &Reading, now: &Reading, changes: &mut Changes) -> Vec<String> {
    let mut narrowed = Vec::new();
    for (stack, entry) in now.entries() {
        let Some((old_stack, old)) = earlier(before, stack, entry) else {
            continue;
        };
        let is_new = |place: usize| {
            old_stack
                .places
                .iter()
                .all(|old| old.id != stack.places[place].id)
        };
        if entry.kind.scope == Scope::Spanning
            || !stack
                .items_of(entry)
                .any(|item| is_new(item.place) && item.fields.has("import"))
        {
            continue;
        }
        let mut by_site = Json::Object(Map::new());
        for (item, id) in old_stack
            .items_of(old)
            .filter_map(|item| Some((item, item.fields.get("import")?)))
        {
            let at_site = &mut by_site[selector(now, &old_stack.places[item.place])];
            *item
                .copy
                .iter()
                .fold(at_site, |at_site, copy| &mut at_site[&**copy]) = plain(id);
        }
        if by_site.as_object().is_some_and(|sites| !sites.is_empty()) {
            changes.set(
                &own(stack),
                &[&entry.kind.name, &entry.pair.key, "import"],
                by_site,
            );
            narrowed.push(entry.name().to_string());
        }
    }
    narrowed
}

/// A `{ref}` that had one place to mean, and would now have several, gets that place's name.
fn hold_references(before: &Reading, now: &Reading, owner: &Owner, changes: &mut Changes) {
    let at_sites = |(stack, entry): &(&Stack, &Placed)| {
        places(stack, entry)
            .iter()
            .any(|place| place.region.is_some())
    };
    let layers = owner
        .layers()
        .into_iter()
        .map(|layer| (layer.entries.iter().any(at_sites), layer.spot));
    for (is_at_site, spot) in
        layers.chain(owner.spot.get("outputs").map(|outputs| (false, outputs)))
    {
        for (spot, reference) in spot.references() {
            let meant = |stack: &&Stack| {
                let target = stack.entry(&reference.kind, &reference.key)?;
                let is_open = !is_at_site && target.kind.scope != Scope::Spanning;
                let fits = |place: &&Place| {
                    reference
                        .site
                        .as_ref()
                        .map_or(is_open, |site| place.is_named_by(site))
                };
                let old: Vec<&Place> = earlier_places(before, stack, target)
                    .into_iter()
                    .filter(fits)
                    .collect();
                let is_ambiguous =
                    old.len() == 1 && places(stack, target).into_iter().filter(fits).count() > 1;
                is_ambiguous.then(|| selector(now, old[0]))
            };
            let sites: Vec<Option<String>> = owner.stacks.iter().map(meant).collect();
            if let Some(site @ Some(_)) = sites
                .first()
                .filter(|first| sites.iter().all(|site| site == *first))
            {
                changes.set(
                    &spot,
                    &[],
                    Reference {
                        site: site.clone(),
                        ..reference
                    }
                    .to_string(),
                );
            }
        }
    }
}

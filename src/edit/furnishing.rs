//! Gives the entries that have come to a new site the values that they need there.

use std::collections::{BTreeMap, BTreeSet};

use super::arrival::{self, Arrival, NewRange};
use super::assignment::{FieldName, SiteValue};
use super::changes::Changes;
use super::editor::Editor;
use super::gaps::{self, Filling, Gap};
use super::outline::{EntryId, Outline};
use super::overrides;
use super::ranges::{self, Taken};
use super::reading::Refusable;
use super::twin::{self, Uncarried};
use crate::names::PlaceId;
use crate::yaml::edit::plain;
use crate::yaml::write;

pub struct Furnishing<'a> {
    pub site: &'a PlaceId,
    pub like: Option<&'a PlaceId>,
    pub values: &'a [SiteValue],
    /// The entries whose names would clash with their twins'.
    pub clashing: &'a BTreeSet<EntryId>,
}

/// What was decided for the user, and what could not be.
#[derive(Default)]
pub struct Furnished {
    pub ranges: Vec<NewRange>,
    pub gaps: Vec<Gap>,
    pub uncarried: Uncarried,
    names: Vec<(FieldName, String)>,
    looked_up: Vec<EntryId>,
    imported: Vec<EntryId>,
}

impl Furnishing<'_> {
    pub fn apply(&self, editor: &mut Editor) -> Refusable<Furnished> {
        let now = &editor.now;
        let outline = Outline::of(now);
        let mut arrivals = Arrival::all(&outline, self.site, self.values);
        let mut furnished = Furnished::default();
        let Some(site) = arrivals.first().map(|arrival| arrival.site) else {
            return Ok(furnished);
        };
        let by_place = ranges::by_place(&now.model);
        for arrival in &mut arrivals {
            if self.like.is_some() {
                self.copy(arrival, &outline, &mut furnished);
            } else {
                furnished.gaps.extend(gaps::fill(arrival, &by_place));
            }
        }
        let owners = outline.owners.iter().map(|owner| owner.spot.node);
        let taken = Taken::in_project(owners, &now.model);
        furnished.ranges = arrival::renumber(&mut arrivals, taken, &by_place, self.like.is_some())?;
        let mut wishes = Vec::new();
        for arrival in &arrivals {
            wishes.push((arrival.entry, arrival.to_override()?));
        }
        let mut changes = Changes::default();
        overrides::write(&outline, &now.sources, site, &wishes, &mut changes);
        editor.apply(changes)?;
        Ok(furnished)
    }

    fn copy(&self, arrival: &mut Arrival, outline: &Outline, furnished: &mut Furnished) {
        let entry = arrival.entry;
        let Some(old) = entry.places.iter().find(|it| Some(&it.id) == self.like) else {
            return;
        };
        twin::copy(arrival, old, outline, &mut furnished.uncarried);
        let name = ["name".to_owned()];
        if self.clashing.contains(&entry.id()) && !arrival.is_stated(&name) {
            twin::add_region_to_name(arrival);
            let written = arrival.wanted.text_of("name").unwrap_or_default();
            furnished
                .names
                .push((arrival.field(&name), written.to_owned()));
        }
        for item in entry
            .items
            .iter()
            .filter(|it| entry.place_of(it).id == old.id)
        {
            if item.is_existing() {
                furnished.looked_up.push(entry.id());
            } else if item.fields.has("import") {
                furnished.imported.push(entry.id());
            }
        }
    }
}

impl Furnished {
    pub fn tell(&self, editor: &mut Editor, site: &PlaceId) {
        let ranges = self.ranges.iter().map(|new| (&new.field, new.range));
        for (field, range) in without_needless_stacks(ranges) {
            let doubt = if ranges::is_private(range) {
                ""
            } else {
                " That is not a private range: make sure that it is yours."
            };
            editor.note(format!("`{field}` is {range} at {site}.{doubt}"));
        }
        for (field, (sibling, value)) in self.gaps_that_are(Filling::Agreed) {
            editor.note(format!("`{field}` is {value} at {site}, as at {sibling}."));
        }
        for (field, _) in self.gaps_that_are(Filling::Open) {
            editor.note(format!(
                "`{field}` is given by region, and is left to its default at {site}."
            ));
        }
        let names = self.names.iter().map(|(field, name)| (field, name));
        for (field, name) in without_needless_stacks(names) {
            editor.note(format!(
                "`{field}` must be unique, and is {name} at {site}."
            ));
        }
        let zones = without_needless_stacks(self.uncarried.zones.iter().map(|field| (field, ())));
        editor.note_of(
            &format!("{site} has no zones to choose from, so these are unset there"),
            zones.iter().map(|(field, _)| field.to_string()).collect(),
        );
        editor.note_of(
            &format!("Imports are not copied, so these are created at {site}"),
            self.imported.iter().map(|id| id.entry.clone()).collect(),
        );
        editor.note_of(
            &format!("These are looked up, and must exist at {site}"),
            self.looked_up.iter().map(|id| id.entry.clone()).collect(),
        );
    }

    /// Each with its sibling, and the sibling's value as YAML.
    pub fn gaps_that_are(&self, filling: Filling) -> Vec<(FieldName, (&PlaceId, String))> {
        let gaps = self.gaps.iter().filter(|gap| gap.filling == filling);
        without_needless_stacks(
            gaps.map(|gap| (&gap.field, (&gap.sibling, write::flow(&plain(&gap.value))))),
        )
    }
}

/// A field that has one value in all its stacks is named once, with no stack.
pub fn without_needless_stacks<'a, T: PartialEq>(
    values: impl Iterator<Item = (&'a FieldName, T)>,
) -> Vec<(FieldName, T)> {
    let mut by_field: BTreeMap<FieldName, Vec<(FieldName, T)>> = BTreeMap::new();
    for (field, value) in values {
        let anywhere = FieldName {
            stack: None,
            ..field.clone()
        };
        by_field
            .entry(anywhere)
            .or_default()
            .push((field.clone(), value));
    }
    let mut named = Vec::new();
    for (anywhere, mut values) in by_field {
        if values.iter().all(|(_, value)| *value == values[0].1) {
            named.push((anywhere, values.swap_remove(0).1));
        } else {
            named.extend(values);
        }
    }
    named
}

//! Adds a region to an account, or takes one out along with all that names it.

use serde_json::json;

use super::changes::Changes;
use super::placing::{self, places};
use super::written::{Owner, Spot, own};
use super::{Draft, Reading, Refusable};
use crate::diagnostic::{Code, Diagnostic, error};
use crate::model::{Account, Place, Placed, Stack};
use crate::yaml::edit::Action;
use crate::{catalog, select};

impl Draft<'_> {
    /// With a country, the region is declared, and need not be in the catalog.
    pub fn add_region(&mut self, key: &str, name: &str, country: Option<&str>) -> Refusable {
        let account = select::account(&self.now.model, key)?;
        if let Some(listed) = account
            .regions
            .iter()
            .find(|region| region.name.eq_ignore_ascii_case(name))
        {
            let message = format!("account `{}` already has {}", account.key, listed.name);
            return Err(error(Code::NameClash, message).at(listed.span).into());
        }
        let known = account
            .catalog()
            .and_then(|regions| catalog::region(regions, name));
        let name = known.map_or(name, |region| &region.name);
        let region = country.map_or(
            json!(name),
            |code| json!({"name": name, "country": code.to_ascii_uppercase()}),
        );
        let mut changes = Changes::default();
        changes.below(&spot_of(account), &["regions"], Action::Append(region));
        self.add_places(changes)?;
        // The inventory's own advice is to declare the region, which here takes a flag.
        let added = listed(select::account(&self.now.model, key)?, name)
            .map(|(item, _)| item.node.span)
            .ok();
        let is_unknown =
            |found: &&Diagnostic| found.code == Code::UnknownRegion && Some(found.span()) == added;
        let Some(mut unknown) = self.now.errors.iter().find(is_unknown).cloned() else {
            return Ok(());
        };
        unknown.help.pop();
        Err(unknown
            .help("if it is new, give its country: `--country CODE`")
            .into())
    }

    pub fn remove_region(&mut self, account: &str, name: &str) -> Refusable {
        let site = format!(
            "{account}/{}",
            listed(select::account(&self.now.model, account)?, name)?.1
        );
        let mut changes = Changes::default();
        let gone = remove_entries(&self.now, &site, &mut changes);
        self.apply(changes)?;
        self.note(gone, "These are nowhere else, and leave the inventory");

        let mut changes = Changes::default();
        placing::rewrite(&self.now, &mut changes, |stack, entry| {
            let mut selectors = placing::selectors(&entry.pair.value);
            selectors.retain(|selector| !names_only(selector, &site, places(stack, entry)));
            selectors
        });
        self.now
            .owners()
            .iter()
            .for_each(|owner| remove_mentions(&self.now, owner, &site, &mut changes));
        changes.at(
            &listed(select::account(&self.now.model, account)?, name)?.0,
            Action::Remove,
        );
        self.apply(changes)
    }
}

pub(super) fn spot_of(account: &Account) -> Spot<'_> {
    Spot {
        file: account.span.file,
        path: vec!["accounts".to_owned(), account.key.to_string()],
        node: &account.node,
    }
}

/// The region's item in the account's list, and its name as the catalog spells it.
fn listed<'a>(account: &'a Account, name: &str) -> Refusable<(Spot<'a>, &'a str)> {
    let region = account
        .regions
        .iter()
        .find(|region| region.name.eq_ignore_ascii_case(name));
    let found = region.and_then(|region| {
        let is_it = |item: &Spot| item.node.get("name").unwrap_or(item.node).span == region.span;
        Some((
            spot_of(account)
                .children_of("regions")
                .into_iter()
                .find(is_it)?,
            region.name.as_str(),
        ))
    });
    found.ok_or_else(|| {
        let problem = error(
            Code::UnknownTarget,
            format!("account `{}` has no region `{name}`", account.key),
        );
        let problem = problem.at(account.node.span_of("regions"));
        problem
            .suggest(
                name,
                account.regions.iter().map(|region| region.name.as_str()),
            )
            .into()
    })
}

/// Whether a selector names the site, and no other of the places.
fn names_only<'a>(selector: &str, site: &str, places: impl IntoIterator<Item = &'a Place>) -> bool {
    let mut named = places
        .into_iter()
        .filter(|place| place.is_named_by(selector))
        .peekable();
    named.peek().is_some() && named.all(|place| place.id == site)
}

/// Removes the entries that are only at the site, and returns their names.
fn remove_entries(reading: &Reading, site: &str, changes: &mut Changes) -> Vec<String> {
    let is_gone = |&(stack, entry): &(&Stack, &Placed)| matches!(places(stack, entry)[..], [only] if only.id == site);
    let mut gone = Vec::new();
    let owners = reading.owners();
    let layers = owners
        .iter()
        .flat_map(|owner| owner.layers().into_iter().map(move |layer| (owner, layer)));
    let (inherited, written): (Vec<_>, Vec<_>) = layers
        .filter(|(_, layer)| layer.spot.path[2] != "defaults" && layer.entries.iter().any(is_gone))
        .partition(|(_, layer)| layer.spot.path[0] == "blueprints");
    // Where a blueprint's entry lives on in other stacks, null drops it from this one.
    let mut dropped = Vec::new();
    for (owner, layer) in &inherited {
        if layer.entries.iter().all(is_gone) {
            changes.at(&layer.spot, Action::Remove);
            // With nothing left to drop, a null would declare an empty entry.
            let overrides = owner
                .stacks
                .iter()
                .filter_map(|stack| own(stack).get(&layer.kind.name)?.get(layer.spot.key()));
            overrides
                .filter(|spot| spot.node.is_null())
                .for_each(|spot| changes.at(&spot, Action::Remove));
        } else {
            for (stack, entry) in layer.entries.iter().copied().filter(is_gone) {
                changes.set(&own(stack), &[&entry.kind.name, &entry.pair.key], ());
                dropped.push((&stack.key, entry.name()));
            }
        }
    }
    for (_, layer) in &written {
        if !layer
            .entries
            .iter()
            .any(|(stack, entry)| dropped.contains(&(&stack.key, entry.name())))
        {
            changes.at(&layer.spot, Action::Remove);
        }
    }
    gone.extend(
        inherited
            .iter()
            .chain(&written)
            .map(|(_, layer)| format!("{}.{}", layer.kind.name, layer.spot.key())),
    );
    gone
}

/// Removes the site's overrides and imports, and its name from each `in` that no entry heeds.
fn remove_mentions(reading: &Reading, owner: &Owner, site: &str, changes: &mut Changes) {
    let everywhere: Vec<Place> = reading
        .model
        .accounts
        .iter()
        .flat_map(Place::all_of)
        .collect();
    let reached: Vec<&Place> = owner
        .stacks
        .iter()
        .flat_map(|stack| &stack.places)
        .collect();
    for layer in owner.layers() {
        let placed: Vec<&Place> = layer
            .entries
            .iter()
            .flat_map(|(stack, entry)| places(stack, entry))
            .collect();
        let is_dead = |selector: &str| {
            // An account's key outlives its last site, but no longer names a place of this entry.
            let is_last_site = site.split('/').next() == Some(selector)
                && names_only(
                    selector,
                    site,
                    everywhere.iter().filter(|place| place.region.is_some()),
                )
                && names_only(selector, site, placed.iter().copied());
            is_last_site
                || names_only(selector, site, reached.iter().copied())
                || names_only(selector, site, &everywhere)
        };
        for key in layer.place_keys().iter().filter(|key| is_dead(key.key())) {
            changes.at(key, Action::Remove);
        }
        if placing::heeding(reading, &layer).is_empty() {
            let mut selectors = placing::selectors(layer.spot.node);
            selectors.retain(|selector| !is_dead(selector));
            placing::write(changes, &layer.spot, &selectors);
        }
    }
}

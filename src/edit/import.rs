//! Writes an object's ID into `import`, under its site, copy and part where those are needed.

use serde_json::json;

use super::changes::Changes;
use super::placing::selector;
use super::written::{Spot, merged, own};
use super::{Draft, Reading, Refusable};
use crate::diagnostic::{Code, error};
use crate::model::{Item, Place, Stack};
use crate::names::Target;
use crate::schema::Scope;
use crate::select;
use crate::yaml::edit::Action;

impl Draft<'_> {
    /// A target for each object that this one could mean. There is at least one.
    pub fn import_targets(&self, target: &Target) -> Refusable<Vec<Target>> {
        let (mut items, part) = select::items(&self.now.model, target)?;
        // An entry that spans sites is one object for the account, with parts at each site.
        items.retain(|(stack, item)| {
            let is_main = part.is_none_or(|part| part == item.kind.part);
            item.kind.scope != Scope::Spanning
                || stack.places[item.place].region.is_none() == is_main
        });
        let exact = |(stack, item): (&Stack, &Item)| {
            let mut target = select::target_of(stack, item);
            target.path.extend(part.map(str::to_owned));
            target
        };
        let targets: Vec<Target> = items.into_iter().map(exact).collect();
        let help = "name a part at one site, as in `.subnet@SITE`, or the whole without `@SITE`";
        if targets.is_empty() {
            Err(
                error(Code::UnknownTarget, format!("`{target}` names no object"))
                    .help(help)
                    .into(),
            )
        } else {
            Ok(targets)
        }
    }

    /// The target is one of [`Self::import_targets`]. Without a part, the ID is the main resource's.
    pub fn import(&mut self, target: &Target, id: &str) -> Refusable {
        let (items, part) = select::items(&self.now.model, target)?;
        let (stack, item) = items[0];
        let (place, main) = (&stack.places[item.place], item.kind.part.as_str());
        let is_spanning = item.kind.scope == Scope::Spanning;
        let (mut path, written) = if is_spanning {
            spanning_slot(stack, item)
        } else {
            slot(&self.now, stack, item)
        };
        let site = (is_spanning && place.region.is_some()).then(|| {
            let mut keys = written
                .iter()
                .flat_map(Spot::children)
                .map(|child| child.key().to_owned());
            keys.find(|key| place.is_named_by(key))
                .unwrap_or_else(|| selector(&self.now, place))
        });
        let below: Vec<String> = site
            .into_iter()
            .chain(part.filter(|part| *part != main).map(str::to_owned))
            .collect();
        let mut value = json!(id);
        match written.as_ref().map(|spot| spot.node) {
            Some(parts) if parts.is_map() && below.is_empty() => path.push(main.to_owned()),
            Some(main_id) if main_id.text().is_some() && !below.is_empty() => {
                value = json!({main: main_id.text()});
                *below
                    .iter()
                    .fold(&mut value, |value, step| &mut value[step]) = json!(id);
            }
            _ => path.extend(below),
        }
        // An ID belongs to one stack, so it never goes into a blueprint.
        let (mut changes, entry) = (Changes::default(), [item.kind.name.as_str(), &item.key]);
        changes.set(
            &own(stack),
            &entry
                .into_iter()
                .chain(path.iter().map(String::as_str))
                .collect::<Vec<_>>(),
            value,
        );
        let own_entry = own(stack)
            .get(entry[0])
            .and_then(|entries| entries.get(entry[1]));
        // An object that is adopted is neither looked up nor ordered.
        let sole_entry = own_entry.filter(|_| siblings(stack, item).count() == 1);
        let obsolete: Vec<Spot> = ["existing", "order"]
            .iter()
            .filter_map(|key| sole_entry.as_ref()?.get(key))
            .collect();
        obsolete
            .iter()
            .for_each(|spot| changes.at(spot, Action::Remove));
        let obsolete = obsolete.iter().map(|spot| spot.key().to_owned()).collect();
        self.apply(changes)?;
        self.note(obsolete, "`import` takes the place of");
        Ok(())
    }
}

fn siblings<'a>(stack: &'a Stack, item: &Item) -> impl Iterator<Item = &'a Item> + Clone {
    stack
        .items
        .iter()
        .filter(|other| other.kind.name == item.kind.name && other.key == item.key)
}

/// Like [`slot`], for an entry that spans sites, whose own ID stands beside those of its sites.
fn spanning_slot<'a>(stack: &'a Stack, item: &Item) -> (Vec<String>, Option<Spot<'a>>) {
    let account_of = |item: &Item| &stack.places[item.place].account.key;
    let mut path = vec!["import".to_owned()];
    if siblings(stack, item).any(|other| account_of(other) != account_of(item)) {
        path.push(account_of(item).to_string());
    }
    let entry = stack.entry(&item.kind.name, &item.key).map(merged);
    let written = entry.and_then(|entry| path.iter().try_fold(entry, |spot, step| spot.get(step)));
    (path, written)
}

/// The path, within the entry, of this item's own ID or IDs by part, and what is written there.
/// It follows the nesting that the entry already has.
fn slot<'a>(reading: &Reading, stack: &'a Stack, item: &Item) -> (Vec<String>, Option<Spot<'a>>) {
    let place = &stack.places[item.place];
    let mut needs_site = siblings(stack, item).any(|other| other.place != item.place);
    let mut needs_copy = item.copy.as_deref();
    let Some(entry) = stack.entry(&item.kind.name, &item.key) else {
        return (Vec::new(), None);
    };
    let entry = merged(entry);
    let names_only_here = |key: &str| {
        place.is_named_by(key)
            && siblings(stack, item).all(|other| {
                other.place == item.place || !stack.places[other.place].is_named_by(key)
            })
    };

    let regional = entry
        .children_of("per_region")
        .into_iter()
        .find(|over| names_only_here(over.key()) && over.node.has("import"));
    needs_site &= regional.is_none();
    let layer = regional.unwrap_or(entry);
    let by_copy = needs_copy
        .and_then(|copy| layer.get("per_copy")?.get(copy))
        .filter(|over| over.node.has("import"));
    needs_copy = needs_copy.filter(|_| by_copy.is_none());
    let layer = by_copy.unwrap_or(layer);

    let mut path = [&layer.path[..], &["import".to_owned()]].concat();
    let mut written = layer.get("import");
    let is_copy = |key: &str| siblings(stack, item).any(|other| other.copy.as_deref() == Some(key));
    let is_place = |key: &str| {
        reading
            .model
            .accounts
            .iter()
            .flat_map(Place::all_of)
            .any(|place| place.is_named_by(key))
    };
    loop {
        let keys: Vec<String> = written
            .iter()
            .flat_map(Spot::children)
            .map(|child| child.key().to_owned())
            .collect();
        let is_by =
            |test: &dyn Fn(&str) -> bool| !keys.is_empty() && keys.iter().all(|key| test(key));
        let step = match needs_copy {
            Some(copy) if is_by(&is_copy) || !needs_site && !is_by(&is_place) => {
                needs_copy = None;
                copy.to_owned()
            }
            _ if needs_site || is_by(&is_place) => {
                needs_site = false;
                keys.iter()
                    .find(|key| names_only_here(key))
                    .cloned()
                    .unwrap_or_else(|| selector(reading, place))
            }
            _ => return (path, written),
        };
        written = written.and_then(|spot| spot.get(&step));
        path.push(step);
    }
}

//! Writes an object's ID into `import`, under its site, copy and part where those are needed.

use serde_json::json;

use super::changes::Changes;
use super::placing::selector;
use super::written::{Spot, own};
use super::{Draft, Reading, Refusable};
use crate::diagnostic::error;
use crate::model::{Item, Place, Stack};
use crate::regen::Target;
use crate::select;
use crate::yaml::edit::Action;

impl Draft<'_> {
    /// A target for each object that this one could mean. There is at least one.
    pub fn import_targets(&self, target: &Target) -> Refusable<Vec<Target>> {
        let (mut items, part) = select::items(&self.now.model, target)?;
        // An entry that spans sites is one object for the account, with parts at each site.
        let is_whole = |(stack, item): &(&Stack, &Item)| stack.places[item.place].region.is_none();
        if items.iter().any(is_whole) && !items.iter().all(is_whole) {
            items.retain(|item| is_whole(item) == part.is_none_or(|part| part == item.1.kind.part));
        }
        let exact = |(stack, item): (&Stack, &Item)| {
            let mut target = select::target_of(stack, item);
            target.path.extend(part.map(str::to_owned));
            target
        };
        let targets: Vec<Target> = items.into_iter().map(exact).collect();
        if targets.is_empty() {
            Err(error("unknown-target", format!("`{target}` is at no place")).into())
        } else {
            Ok(targets)
        }
    }

    /// The target is one of [`Self::import_targets`]. Without a part, the ID is the main resource's.
    pub fn import(&mut self, target: &Target, id: &str) -> Refusable {
        let (items, part) = select::items(&self.now.model, target)?;
        let (stack, item) = items[0];
        let (mut path, written) = slot(&self.now, stack, item);
        let main = item.kind.part.as_str();
        let mut value = json!(id);
        match (written.as_ref().filter(|spot| !spot.node.is_null()), part.filter(|part| *part != main)) {
            (Some(parts), part) if parts.node.is_map() => path.push(part.unwrap_or(main).to_owned()),
            (Some(main_id), Some(part)) => value = json!({main: main_id.node.text(), part: id}),
            (None, Some(part)) => path.push(part.to_owned()),
            (_, None) => {}
        }
        // An ID belongs to one stack, so it never goes into a blueprint.
        let (mut changes, entry) = (Changes::default(), [item.kind.name.as_str(), &item.key]);
        changes.set(
            &own(stack),
            &entry.into_iter().chain(path.iter().map(String::as_str)).collect::<Vec<_>>(),
            value,
        );
        let own_entry = own(stack).get(entry[0]).and_then(|entries| entries.get(entry[1]));
        // An object that is adopted is neither looked up nor ordered.
        let sole_entry = own_entry.filter(|_| siblings(stack, item).count() == 1);
        let obsolete: Vec<Spot> =
            ["existing", "order"].iter().filter_map(|key| sole_entry.as_ref()?.get(key)).collect();
        obsolete.iter().for_each(|spot| changes.at(spot, Action::Remove));
        let obsolete = obsolete.iter().map(|spot| spot.key().to_owned()).collect();
        self.apply(changes)?;
        self.note(obsolete, "`import` takes the place of");
        Ok(())
    }
}

fn siblings<'a>(stack: &'a Stack, item: &Item) -> impl Iterator<Item = &'a Item> + Clone {
    stack.items.iter().filter(|other| other.kind.name == item.kind.name && other.key == item.key)
}

/// The path, within the entry, of this item's own ID or IDs by part, and what is written there.
/// It follows the nesting that the entry already has.
fn slot<'a>(reading: &Reading, stack: &'a Stack, item: &Item) -> (Vec<String>, Option<Spot<'a>>) {
    let place = &stack.places[item.place];
    let mut needs_site = siblings(stack, item).any(|other| other.place != item.place);
    let mut needs_copy = item.copy.as_deref();
    let Some(entry) = stack.entry(&item.kind.name, &item.key) else { return (Vec::new(), None) };
    let entry = Spot { file: item.span.file, path: Vec::new(), node: &entry.pair.value };
    let names_only_here = |key: &str| {
        place.is_named_by(key)
            && siblings(stack, item)
                .all(|other| other.place == item.place || !stack.places[other.place].is_named_by(key))
    };

    let regional = entry
        .children_of("per_region")
        .into_iter()
        .find(|over| names_only_here(over.key()) && over.node.has("import"));
    needs_site &= regional.is_none();
    let layer = regional.unwrap_or(entry);
    let by_copy =
        needs_copy.and_then(|copy| layer.get("per_copy")?.get(copy)).filter(|over| over.node.has("import"));
    needs_copy = needs_copy.filter(|_| by_copy.is_none());
    let layer = by_copy.unwrap_or(layer);

    let mut path = [&layer.path[..], &["import".to_owned()]].concat();
    let mut written = layer.get("import");
    let is_copy = |key: &str| siblings(stack, item).any(|other| other.copy.as_deref() == Some(key));
    let is_place =
        |key: &str| reading.model.accounts.iter().flat_map(Place::all_of).any(|place| place.is_named_by(key));
    loop {
        let keys: Vec<String> =
            written.iter().flat_map(Spot::children).map(|child| child.key().to_owned()).collect();
        let is_by = |test: &dyn Fn(&str) -> bool| !keys.is_empty() && keys.iter().all(|key| test(key));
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

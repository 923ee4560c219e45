//! Writes an object's ID into `import`, under its site, copy and part where those are needed.

use std::collections::HashMap;

use serde_json::{Value as Json, json};

use smol_str::SmolStr;

use super::changes::Changes;
use super::editor::Editor;
use super::outline::{Entry, Outline};
use super::reading::Refusable;
use super::spot::Spot;
use crate::diagnostic::{Code, error};
use crate::model::{Item, Model};
use crate::names::{EntryName, PlaceId, Target};
use crate::schema::Scope;
use crate::select::{self, Chosen};
use crate::yaml::Node;
use crate::yaml::edit::YamlEdit;

/// A target for each object that this one could mean. There is at least one.
pub fn import_targets(model: &Model, target: &Target) -> Refusable<Vec<Target>> {
    let Chosen { items, part } = select::items(model, target)?;
    let mut targets = Vec::new();
    for (stack, item) in items {
        // An entry that spans sites is one object for the account, with parts at each site.
        let is_main = part.is_none_or(|part| part == item.kind.part);
        let is_account = stack.places[item.place].region.is_none();
        if item.kind.scope != Scope::Spanning || is_account == is_main {
            let mut exact = select::target_of(stack, item);
            exact.path.extend(part.map(str::to_owned));
            targets.push(exact);
        }
    }
    if targets.is_empty() {
        let problem = error(Code::UnknownTarget, format!("`{target}` names no object"))
            .help("name a part at one site, as in `.subnet@SITE`, or the whole without `@SITE`");
        return Err(problem.into());
    }
    Ok(targets)
}

/// The target is one of [`import_targets`]. Without a part, the ID is the main resource's.
pub fn import(editor: &mut Editor, target: &Target, id: &str) -> Refusable {
    let Chosen { items, part } = select::items(&editor.now.model, target)?;
    let (stack, item) = items[0];
    let outline = &Outline::of(&editor.now);
    let Some(entry) = outline.entry(&stack.key, &item.kind.name, &item.key) else {
        return Ok(());
    };
    let (path, value) = Imports {
        outline,
        entry,
        item,
    }
    .path_and_value(part, id);
    let mut changes = Changes::default();
    // An ID belongs to one stack, so it never goes into a blueprint.
    changes.in_own_layer(entry, &path, YamlEdit::Set(value));
    // An object that is adopted is neither looked up nor ordered. Other items may still need those keys.
    let mut obsolete = Vec::new();
    if let Some(own) = entry.own_layer().filter(|_| entry.items.len() == 1) {
        for key in ["existing", "order"] {
            if let Some(spot) = own.get(key) {
                changes.remove(&spot);
                obsolete.push(key);
            }
        }
    }
    editor.apply(changes)?;
    editor.note_of("`import` takes the place of", obsolete);
    Ok(())
}

/// The ID of one part of one item.
pub(super) struct PartId {
    pub place: PlaceId,
    pub copy: Option<SmolStr>,
    /// `None` for the main resource.
    pub part: Option<String>,
    pub id: String,
}

/// Gives an entry that has no `import` yet all its IDs, with one reading of the inventory.
pub(super) fn import_all<'a>(
    editor: &mut Editor,
    stack: &str,
    name: &EntryName,
    ids: impl Iterator<Item = &'a PartId>,
) -> Refusable {
    let outline = &Outline::of(&editor.now);
    let Some(entry) = outline.entry(stack, name.kind(), name.key()) else {
        return Ok(());
    };
    let items = entry.items.iter();
    let items: HashMap<_, _> = items
        .map(|item| ((&entry.place_of(item).id, &item.copy), *item))
        .collect();
    let mut fields = Json::Null;
    for PartId {
        place,
        copy,
        part,
        id,
    } in ids
    {
        if let Some(item) = items.get(&(place, copy)) {
            let imports = Imports {
                outline,
                entry,
                item,
            };
            let (path, id) = imports.path_and_value(part.as_deref(), id);
            put_id(&mut fields, &path, id, &entry.kind.part);
        }
    }
    let mut changes = Changes::default();
    if let Some(import) = fields.get_mut("import") {
        changes.in_own_layer(entry, &["import"], YamlEdit::Set(import.take()));
    }
    editor.apply(changes)
}

/// A lone ID is the main resource's, and goes under that part's name once others stand beside it.
fn put_id(mut slot: &mut Json, path: &[String], id: Json, main: &str) {
    for step in path {
        if slot.is_string() {
            *slot = json!({main: slot.take()});
        }
        slot = &mut slot[step];
    }
    if slot.is_object() {
        slot = &mut slot[main];
    }
    *slot = id;
}

/// The item that gets an ID.
struct Imports<'a> {
    outline: &'a Outline<'a>,
    entry: &'a Entry<'a>,
    item: &'a Item,
}

/// Where in an entry one item's ID, or its IDs by part, belong.
struct ImportSlot<'a> {
    path: Vec<String>,
    /// What is there now.
    written: Option<&'a Node>,
}

impl<'a> ImportSlot<'a> {
    fn import_of(layer: &Spot<'a>) -> Self {
        let mut slot = Self {
            path: layer.path.clone(),
            written: Some(layer.node),
        };
        slot.enter("import");
        slot
    }

    fn enter(&mut self, key: &str) {
        self.written = self.written.and_then(|map| map.get(key));
        self.path.push(key.to_owned());
    }

    fn keys(&self) -> Vec<&'a str> {
        self.written
            .iter()
            .flat_map(|map| map.all_pairs())
            .map(|pair| &*pair.key)
            .collect()
    }

    fn is_keyed_by(&self, test: impl Fn(&str) -> bool) -> bool {
        let keys = self.keys();
        !keys.is_empty() && keys.into_iter().all(test)
    }
}

impl<'a> Imports<'a> {
    /// What to set, and at which path within the entry.
    fn path_and_value(&self, part: Option<&str>, id: &str) -> (Vec<String>, Json) {
        let main = self.entry.kind.part.as_str();
        let is_spanning = self.entry.kind.scope == Scope::Spanning;
        let slot = if is_spanning {
            self.spanning_slot()
        } else {
            self.slot()
        };
        let place = self.entry.place_of(self.item);
        let mut below = Vec::new();
        if is_spanning && place.region.is_some() {
            let written = slot.keys().into_iter().find(|key| place.is_named_by(key));
            below.push(written.map_or_else(|| self.outline.selector(place), str::to_owned));
        }
        if let Some(part) = part.filter(|part| *part != main) {
            below.push(part.to_owned());
        }
        let mut path = slot.path;
        match slot.written {
            Some(parts) if parts.is_map() && below.is_empty() => path.push(main.to_owned()),
            Some(main_id) if main_id.text().is_some() && !below.is_empty() => {
                let mut parts = json!(main_id.text());
                put_id(&mut parts, &below, json!(id), main);
                return (path, parts);
            }
            _ => path.extend(below),
        }
        (path, json!(id))
    }

    /// An entry that spans sites has one ID an account, which stands beside those of its sites.
    fn spanning_slot(&self) -> ImportSlot<'a> {
        let account = self.entry.place_of(self.item).id.account();
        let mut slot = ImportSlot::import_of(&Spot::unwritten(self.entry.fields));
        if self
            .entry
            .items
            .iter()
            .any(|other| self.entry.place_of(other).id.account() != account)
        {
            slot.enter(account);
        }
        slot
    }

    /// Follows the nesting that the entry already has, and adds the levels that it lacks.
    fn slot(&self) -> ImportSlot<'a> {
        let mut layer = Spot::unwritten(self.entry.fields);
        let mut needs_site = self
            .entry
            .items
            .iter()
            .any(|other| other.place != self.item.place);
        let mut needed_copy = self.item.copy.as_deref();
        let mut by_region = layer.children_of("per_region").into_iter();
        if let Some(own) =
            by_region.find(|over| self.names_only_here(over.key()) && over.node.has("import"))
        {
            layer = own;
            needs_site = false;
        }
        if let Some(copy) = needed_copy
            && let Some(own) = layer
                .follow(&["per_copy", copy])
                .filter(|over| over.node.has("import"))
        {
            layer = own;
            needed_copy = None;
        }
        let mut slot = ImportSlot::import_of(&layer);
        loop {
            let is_by_copy = slot.is_keyed_by(|key| self.entry.has_copy(key));
            let is_by_place =
                slot.is_keyed_by(|key| self.outline.places_named_by(key).next().is_some());
            let site_is_next = needs_site || is_by_place;
            if let Some(copy) = needed_copy
                && (is_by_copy || !site_is_next)
            {
                slot.enter(copy);
                needed_copy = None;
            } else if site_is_next {
                match slot
                    .keys()
                    .into_iter()
                    .find(|key| self.names_only_here(key))
                {
                    Some(written) => slot.enter(written),
                    None => slot.enter(&self.outline.selector(self.entry.place_of(self.item))),
                }
                needs_site = false;
            } else {
                return slot;
            }
        }
    }

    /// Whether a selector names the item's place, and no other place of its entry.
    fn names_only_here(&self, selector: &str) -> bool {
        self.entry.items.iter().all(|other| {
            let is_here = other.place == self.item.place;
            self.entry.place_of(other).is_named_by(selector) == is_here
        })
    }
}

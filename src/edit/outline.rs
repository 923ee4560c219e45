//! Where each entry is written. The model has entries merged; an edit needs the layers that they
//! were merged from. All are indexed once here, so that an edit takes time linear in the inventory.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::reading::Reading;
use super::spot::Spot;
use crate::model::{Item, Model, Place, Placed, Stack};
use crate::names::{EntryName, PlaceId, Reference};
use crate::schema::{KINDS, Kind};
use crate::source::Span;
use crate::yaml::Node;

pub struct Outline<'a> {
    model: &'a Model,
    /// The blueprints, and then the stacks.
    pub owners: Vec<Owner<'a>>,
    /// Those of every stack, in order.
    pub entries: Vec<Rc<Entry<'a>>>,
    /// By stack, kind and key.
    by_name: HashMap<[&'a str; 3], Rc<Entry<'a>>>,
    /// The places of all accounts, by each selector that may name them, in lower case.
    places: HashMap<String, Vec<Place>>,
}

/// A stack or a blueprint.
pub struct Owner<'a> {
    pub spot: Spot<'a>,
    /// The stack itself, or those that use the blueprint.
    pub stacks: Vec<&'a Stack>,
    pub layers: Vec<Layer<'a>>,
}

/// What one owner says of one entry, or a stack's `defaults` for one kind.
pub struct Layer<'a> {
    pub spot: Spot<'a>,
    pub origin: Origin,
    pub kind: &'static Kind,
    /// The entries that it goes into.
    pub entries: Vec<Rc<Entry<'a>>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Blueprint,
    Defaults,
    Stack,
}

/// An entry of one stack.
pub struct Entry<'a> {
    pub stack: &'a Stack,
    pub kind: &'static Kind,
    pub key: &'a str,
    /// With its layers merged.
    pub fields: &'a Node,
    /// Where it is. For one that spans sites, those without their account.
    pub places: Vec<&'a Place>,
    pub items: Vec<&'a Item>,
    /// In the order of merging: blueprints, defaults, the stack's own.
    pub layers: Vec<Spot<'a>>,
    /// The layer that first declares it.
    pub declaration: Option<Spot<'a>>,
}

/// Names an entry from one reading to the next.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct EntryId {
    pub stack: String,
    pub entry: EntryName,
}

/// What an owner writes under its kinds, by kind and key.
type Written<'a> = HashMap<[&'a str; 2], Spot<'a>>;

impl<'a> Outline<'a> {
    pub fn of(reading: &'a Reading) -> Self {
        let mut outline = Self {
            model: &reading.model,
            owners: Vec::new(),
            entries: Vec::new(),
            by_name: HashMap::new(),
            places: HashMap::new(),
        };
        let mut blueprints: HashMap<&str, Written> = HashMap::new();
        for pair in &reading.inventory.blueprints {
            blueprints.insert(&pair.key, written_in(&Spot::of_blueprint(pair)));
        }
        let mut users: HashMap<&str, Vec<&Stack>> = HashMap::new();
        for stack in &reading.model.stacks {
            let mut used = Vec::new();
            for name in stack
                .node
                .one_or_many_of("use")
                .iter()
                .filter_map(Node::text)
            {
                used.extend(blueprints.get(name));
                users.entry(name).or_default().push(stack);
            }
            outline.add_entries(stack, &used);
        }
        for pair in &reading.inventory.blueprints {
            let stacks = users.remove(&*pair.key).unwrap_or_default();
            outline.add_owner(Spot::of_blueprint(pair), Origin::Blueprint, stacks);
        }
        for stack in &reading.model.stacks {
            outline.add_owner(Spot::of_stack(stack), Origin::Stack, vec![stack]);
        }
        for place in reading.model.accounts.iter().flat_map(Place::all_of) {
            outline.add_place(&place);
        }
        outline
    }

    pub fn layers(&self) -> impl Iterator<Item = &Layer<'a>> {
        self.owners.iter().flat_map(|owner| &owner.layers)
    }

    pub fn entry<'s>(
        &'s self,
        stack: &'s str,
        kind: &'s str,
        key: &'s str,
    ) -> Option<&'s Entry<'s>> {
        let by_name: &HashMap<[&str; 3], Rc<Entry>> = &self.by_name;
        by_name.get(&[stack, kind, key]).map(|entry| &**entry)
    }

    /// An entry of another reading, as this one has it.
    pub fn counterpart<'s>(&'s self, entry: &'s Entry) -> Option<&'s Entry<'s>> {
        self.entry(&entry.stack.key, &entry.kind.name, entry.key)
    }

    /// What a `{ref}` means in a stack that holds it. Several needed stacks may have the entry, at
    /// different places.
    pub fn referents<'s>(
        &'s self,
        user: &'s Stack,
        reference: &'s Reference,
    ) -> Vec<&'s Entry<'s>> {
        let Reference { kind, key, .. } = reference;
        let has_key = |home: &Stack| home.entry(kind, key).is_some();
        let homes = self.model.homes(user, reference.stack.as_deref(), has_key);
        homes
            .into_iter()
            .filter_map(|home| self.entry(&home.key, kind, key))
            .collect()
    }

    /// The places, of any account, that a selector takes in.
    pub fn places_named_by(&self, selector: &str) -> impl Iterator<Item = &Place> {
        let candidates = self.places.get(&selector.to_ascii_lowercase());
        candidates
            .into_iter()
            .flatten()
            .filter(move |place| place.is_named_by(selector))
    }

    pub fn place(&self, id: &PlaceId) -> Option<&Place> {
        let candidates = self.places.get(&id.as_str().to_ascii_lowercase())?;
        candidates.iter().find(|place| place.id == *id)
    }

    /// The shortest selector for a place that names no other in any stack.
    pub fn selector(&self, place: &Place) -> String {
        match place.region_name() {
            Some(region)
                if self
                    .places_named_by(region)
                    .all(|other| other.id == place.id) =>
            {
                region.to_owned()
            }
            _ => place.id.to_string(),
        }
    }

    fn add_entries(&mut self, stack: &'a Stack, blueprints: &[&Written<'a>]) {
        let spot = Spot::of_stack(stack);
        let own = written_in(&spot);
        let mut items: HashMap<[&str; 2], Vec<&Item>> = HashMap::new();
        for item in &stack.items {
            items
                .entry([&item.kind.name, &item.key])
                .or_default()
                .push(item);
        }
        for placed in &stack.entries {
            let name @ [kind, key] = [placed.kind.name.as_str(), &*placed.pair.key];
            let mut layers: Vec<Spot> = blueprints
                .iter()
                .filter_map(|written| written.get(&name).cloned())
                .collect();
            let declaration = layers.first().or(own.get(&name)).cloned();
            layers.extend(spot.follow(&["defaults", kind]));
            layers.extend(own.get(&name).cloned());
            let entry = Rc::new(Entry {
                stack,
                kind: placed.kind,
                key,
                fields: &placed.pair.value,
                places: places_of(stack, placed),
                items: items.remove(&name).unwrap_or_default(),
                layers,
                declaration,
            });
            self.by_name.insert([&stack.key, kind, key], entry.clone());
            self.entries.push(entry);
        }
    }

    fn add_owner(&mut self, spot: Spot<'a>, origin: Origin, stacks: Vec<&'a Stack>) {
        let mut layers = Vec::new();
        for kind in KINDS.iter() {
            for (pair, spot) in spot
                .node
                .all_pairs_of(&kind.name)
                .iter()
                .zip(spot.children_of(&kind.name))
            {
                let entries = self.entries_named(&stacks, kind, &pair.key);
                layers.push(Layer {
                    spot,
                    origin,
                    kind,
                    entries,
                });
            }
            if let Some(spot) = spot.follow(&["defaults", &kind.name]) {
                let of_kind = stacks
                    .iter()
                    .flat_map(|stack| &stack.entries)
                    .filter(|placed| placed.kind.name == kind.name);
                let entries = of_kind
                    .flat_map(|placed| self.entries_named(&stacks, kind, &placed.pair.key))
                    .collect();
                layers.push(Layer {
                    spot,
                    origin: Origin::Defaults,
                    kind,
                    entries,
                });
            }
        }
        self.owners.push(Owner {
            spot,
            stacks,
            layers,
        });
    }

    fn entries_named(
        &self,
        stacks: &[&'a Stack],
        kind: &'a Kind,
        key: &'a str,
    ) -> Vec<Rc<Entry<'a>>> {
        stacks
            .iter()
            .filter_map(|stack| self.by_name.get(&[&*stack.key, &kind.name, key]).cloned())
            .collect()
    }

    fn add_place(&mut self, place: &Place) {
        let mut selectors = vec![place.id.account()];
        if let Some(region) = place.region_name() {
            selectors.extend([region, place.id.as_str()]);
        }
        for selector in selectors {
            self.places
                .entry(selector.to_ascii_lowercase())
                .or_default()
                .push(place.clone());
        }
    }
}

impl<'a> Entry<'a> {
    pub fn name(&self) -> EntryName {
        EntryName::new(&self.kind.name, self.key)
    }

    pub fn id(&self) -> EntryId {
        EntryId {
            stack: self.stack.key.to_string(),
            entry: self.name(),
        }
    }

    pub fn is_at(&self, id: &PlaceId) -> bool {
        self.places.iter().any(|place| place.id == *id)
    }

    /// Those of its key, and of the keys and values among its fields.
    pub fn spans(&self) -> HashSet<Span> {
        let mut spans: HashSet<Span> = self.items.iter().map(|item| item.span).collect();
        self.fields.find(&mut |node| {
            spans.insert(node.span);
            spans.extend(node.all_pairs().iter().map(|pair| pair.span));
            false
        });
        spans
    }

    pub fn place_of(&self, item: &Item) -> &'a Place {
        &self.stack.places[item.place]
    }

    pub fn is_at_sites(&self) -> bool {
        self.places.iter().any(|place| place.region.is_some())
    }

    pub fn has_copy(&self, name: &str) -> bool {
        self.items
            .iter()
            .any(|item| item.copy.as_deref() == Some(name))
    }

    /// What its stack writes for it, if anything.
    pub fn own_layer(&self) -> Option<&Spot<'a>> {
        let path = self.own_path();
        self.layers.last().filter(|layer| layer.path == path)
    }

    /// The path of that layer, whether or not it is written.
    pub fn own_path(&self) -> [&str; 4] {
        ["stacks", &self.stack.key, &self.kind.name, self.key]
    }

    /// The layer whose value for a key counts, or with none, the layer where it would belong.
    pub fn home_of(&self, key: &str) -> Option<&Spot<'a>> {
        self.layers
            .iter()
            .rfind(|layer| layer.get(key).is_some())
            .or(self.declaration.as_ref())
    }
}

impl<'a> Layer<'a> {
    pub fn name(&self) -> EntryName {
        EntryName::new(&self.kind.name, self.spot.key())
    }

    /// The keys that name a place: those of `per_region`, of a field by region, and of an `import` by site.
    pub fn place_keys(&self) -> Vec<Spot<'a>> {
        let mut keys = self.spot.children_of("per_region");
        for field in &self.kind.by_region {
            keys.extend(self.spot.children_of(field));
        }
        for import in with_overrides(&self.spot)
            .iter()
            .filter_map(|spot| spot.get("import"))
        {
            keys.extend(
                import
                    .descendants()
                    .into_iter()
                    .filter(|spot| self.may_name_place(spot.key())),
            );
        }
        keys
    }

    /// The keys of an `import` are places, copies and parts.
    fn may_name_place(&self, key: &str) -> bool {
        key != self.kind.part && !self.entries.iter().any(|entry| entry.has_copy(key))
    }
}

/// An entry or a layer, then its overrides by region, then the overrides by copy of all those.
pub fn with_overrides<'a>(entry: &Spot<'a>) -> Vec<Spot<'a>> {
    let mut all = vec![entry.clone()];
    all.extend(entry.children_of("per_region"));
    let by_copy: Vec<Spot> = all
        .iter()
        .flat_map(|spot| spot.children_of("per_copy"))
        .collect();
    all.extend(by_copy);
    all
}

fn written_in<'a>(owner: &Spot<'a>) -> Written<'a> {
    let mut written = HashMap::new();
    for kind in KINDS.iter() {
        for (pair, spot) in owner
            .node
            .all_pairs_of(&kind.name)
            .iter()
            .zip(owner.children_of(&kind.name))
        {
            written.insert([kind.name.as_str(), &*pair.key], spot);
        }
    }
    written
}

fn places_of<'a>(stack: &'a Stack, entry: &Placed) -> Vec<&'a Place> {
    let mut places: Vec<&Place> = entry
        .places
        .iter()
        .map(|&index| &stack.places[index])
        .collect();
    if places.iter().any(|place| place.region.is_some()) {
        places.retain(|place| place.region.is_some());
    }
    places
}

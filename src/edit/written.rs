//! Where things are written: the stacks and blueprints, their entries, and the names in those.

use super::Reading;
use crate::model::{Placed, Stack};
use crate::names::Reference;
use crate::schema::{KINDS, Kind};
use crate::yaml::{Node, Pair, Value};

/// A value, with the file and the path at which to edit it.
#[derive(Clone)]
pub struct Spot<'a> {
    pub file: u32,
    pub path: Vec<String>,
    pub node: &'a Node,
}

impl<'a> Spot<'a> {
    pub fn top(section: &str, pair: &'a Pair) -> Self {
        Self {
            file: pair.span.file,
            path: vec![section.to_owned(), pair.key.to_string()],
            node: &pair.value,
        }
    }

    pub fn key(&self) -> &str {
        self.path.last().map_or("", String::as_str)
    }

    /// A key set to null is found too.
    pub fn get(&self, key: &str) -> Option<Self> {
        let pair = self
            .node
            .all_pairs()
            .iter()
            .find(|pair| &*pair.key == key)?;
        Some(self.child(key.to_owned(), &pair.value))
    }

    pub fn children(&self) -> impl Iterator<Item = Self> {
        let pairs = self
            .node
            .all_pairs()
            .iter()
            .map(|pair| (pair.key.to_string(), &pair.value));
        let items = self
            .node
            .items()
            .iter()
            .enumerate()
            .map(|(index, item)| (index.to_string(), item));
        pairs
            .chain(items)
            .map(|(step, node)| self.child(step, node))
    }

    pub fn children_of(&self, key: &str) -> Vec<Self> {
        self.get(key)
            .map_or(Vec::new(), |spot| spot.children().collect())
    }

    /// The items of a list, or a lone value.
    pub fn values_of(&self, key: &str) -> Vec<Self> {
        match self.get(key) {
            Some(lone) if lone.node.text().is_some() => vec![lone],
            _ => self.children_of(key),
        }
    }

    pub fn descendants(&self) -> Vec<Self> {
        self.children()
            .flat_map(|child| child.descendants().into_iter().chain([child]))
            .collect()
    }

    /// The text of each `{ref}` from here down.
    pub fn references(&self) -> Vec<(Self, Reference)> {
        let computed = self
            .descendants()
            .into_iter()
            .filter(|spot| matches!(spot.node.value, Value::Computed(_)));
        computed
            .filter_map(|spot| {
                Some((
                    spot.get("ref")?,
                    Reference::parse(spot.node.text_of("ref")?)?,
                ))
            })
            .collect()
    }

    fn child(&self, step: String, node: &'a Node) -> Self {
        Self {
            file: self.file,
            path: [&self.path[..], &[step]].concat(),
            node,
        }
    }
}

/// A stack or a blueprint.
pub struct Owner<'a> {
    pub spot: Spot<'a>,
    /// The stack itself, or those that use the blueprint.
    pub stacks: Vec<&'a Stack>,
}

/// What one owner says of an entry, or with no key, a stack's `defaults` for a kind.
pub struct Layer<'a> {
    pub spot: Spot<'a>,
    pub kind: &'static Kind,
    /// The entries that it goes into.
    pub entries: Vec<(&'a Stack, &'a Placed)>,
}

impl<'a> Owner<'a> {
    pub fn layers(&self) -> Vec<Layer<'a>> {
        let mut layers = Vec::new();
        for kind in KINDS.iter() {
            let of_kind = |stack: &&'a Stack| {
                let stack = *stack;
                stack
                    .entries
                    .iter()
                    .filter(|entry| entry.kind.name == kind.name)
                    .map(move |entry| (stack, entry))
            };
            let all: Vec<_> = self.stacks.iter().flat_map(of_kind).collect();
            for spot in self.spot.children_of(&kind.name) {
                let entries = all
                    .iter()
                    .copied()
                    .filter(|(_, entry)| &*entry.pair.key == spot.key())
                    .collect();
                layers.push(Layer {
                    spot,
                    kind,
                    entries,
                });
            }
            let defaults = self
                .spot
                .get("defaults")
                .and_then(|defaults| defaults.get(&kind.name));
            layers.extend(defaults.map(|spot| Layer {
                spot,
                kind,
                entries: all,
            }));
        }
        layers
    }
}

impl<'a> Layer<'a> {
    /// The keys that name a place: those of `per_region`, of a field by region, and of an `import` by site.
    pub fn place_keys(&self) -> Vec<Spot<'a>> {
        let is_copy = |name: &str| {
            self.entries.iter().any(|(stack, entry)| {
                stack
                    .items_of(entry)
                    .any(|item| item.copy.as_deref() == Some(name))
            })
        };
        let mut overrides = self.spot.children_of("per_region");
        let mut keys = overrides.clone();
        keys.extend(
            self.kind
                .by_region
                .iter()
                .flat_map(|field| self.spot.children_of(field)),
        );
        overrides.push(self.spot.clone());
        let by_copy: Vec<Spot> = overrides
            .iter()
            .flat_map(|spot| spot.children_of("per_copy"))
            .collect();
        let imports = overrides
            .iter()
            .chain(&by_copy)
            .filter_map(|spot| spot.get("import"));
        let may_be_place = |spot: &Spot| !is_copy(spot.key()) && spot.key() != self.kind.part;
        keys.extend(
            imports
                .flat_map(|import| import.descendants())
                .filter(may_be_place),
        );
        keys
    }
}

impl Reading {
    pub(super) fn owners(&self) -> Vec<Owner<'_>> {
        let blueprints = self.inventory.blueprints.iter().map(|pair| Owner {
            spot: Spot::top("blueprints", pair),
            stacks: self
                .model
                .stacks
                .iter()
                .filter(|stack| used_by(stack).any(|name| name == &*pair.key))
                .collect(),
        });
        let stacks = self.model.stacks.iter().map(|stack| Owner {
            spot: own(stack),
            stacks: vec![stack],
        });
        blueprints.chain(stacks).collect()
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = (&Stack, &Placed)> {
        self.model
            .stacks
            .iter()
            .flat_map(|stack| stack.entries.iter().map(move |entry| (stack, entry)))
    }

    pub(super) fn spot(&self, path: &[String]) -> Option<Spot<'_>> {
        let [section, key, steps @ ..] = path else {
            return None;
        };
        let pairs = match section.as_str() {
            "accounts" => &self.inventory.accounts,
            "stacks" => &self.inventory.stacks,
            _ => &self.inventory.blueprints,
        };
        let top = Spot::top(section, pairs.iter().find(|pair| &*pair.key == key)?);
        steps.iter().try_fold(top, |spot, step| {
            spot.get(step)
                .or_else(|| spot.children().find(|item| item.key() == step))
        })
    }

    /// What is written for an entry, in the order of merging: blueprints, defaults, the stack's own.
    pub(super) fn layers_of<'a>(&'a self, stack: &'a Stack, entry: &Placed) -> Vec<Spot<'a>> {
        let (kind, key) = (entry.kind.name.as_str(), &*entry.pair.key);
        let blueprints = used_by(stack)
            .filter_map(|name| self.spot(&["blueprints", name, kind, key].map(str::to_owned)));
        let defaults = own(stack)
            .get("defaults")
            .and_then(|defaults| defaults.get(kind));
        blueprints
            .chain(defaults)
            .chain(own(stack).get(kind).and_then(|entries| entries.get(key)))
            .collect()
    }

    /// Where an entry is first declared.
    pub(super) fn declaration<'a>(&'a self, stack: &'a Stack, entry: &Placed) -> Option<Spot<'a>> {
        self.layers_of(stack, entry)
            .into_iter()
            .find(|layer| layer.path[2] != "defaults")
    }
}

pub fn own(stack: &Stack) -> Spot<'_> {
    Spot {
        file: stack.span.file,
        path: vec!["stacks".to_owned(), stack.key.to_string()],
        node: &stack.node,
    }
}

/// An entry with all its layers, which is written nowhere: its paths start inside the entry.
pub fn merged(entry: &Placed) -> Spot<'_> {
    Spot {
        file: entry.pair.span.file,
        path: Vec::new(),
        node: &entry.pair.value,
    }
}

fn used_by(stack: &Stack) -> impl Iterator<Item = &str> {
    stack
        .node
        .get("use")
        .map_or(&[][..], Node::one_or_many)
        .iter()
        .filter_map(Node::text)
}

//! An entry's fields at one site, and the `per_region` override that makes them what is wanted.

use std::collections::{BTreeMap, HashMap};

use super::changes::Changes;
use super::outline::{Entry, Outline};
use super::paths::NewFile;
use super::spot::Spot;
use crate::model::{Place, json};
use crate::schema::Kind;
use crate::source::Sources;
use crate::yaml::edit::{Edit, YamlEdit, plain};
use crate::yaml::{Node, Pair, Value};

/// With the overrides for the place applied, and those by copy not yet. An `import` is left out,
/// since it goes by site in a way of its own.
pub fn fields_at(entry: &Entry, place: &Place) -> Node {
    let base = entry.fields.without(&["per_region", "in"]);
    let overrides = overrides_at(entry, place).into_iter();
    let merged = overrides.fold(base, |fields, over| fields.overridden_by(&over.value));
    merged.without(&["import"])
}

/// From the widest to the narrowest.
pub fn overrides_at<'a>(entry: &Entry<'a>, place: &Place) -> Vec<&'a Pair> {
    let all = entry.fields.pairs_of("per_region");
    let mut overrides: Vec<&Pair> = all.filter(|pair| place.is_named_by(&pair.key)).collect();
    overrides.sort_by_key(|pair| place.narrowness(&pair.key));
    overrides
}

/// The smallest override that turns one map into the other.
pub fn difference(present: &Node, wanted: &Node) -> Node {
    let mut pairs = Vec::new();
    for pair in wanted.pairs() {
        match present.get(&pair.key) {
            Some(old) if is_same(old, &pair.value) => {}
            Some(old)
                if old.is_map() && pair.value.is_map() && json::content(&pair.value).is_none() =>
            {
                pairs.push((&*pair.key, difference(old, &pair.value)));
            }
            _ => pairs.push((&*pair.key, pair.value.clone())),
        }
    }
    let unwanted = present.pairs().filter(|pair| !wanted.has(&pair.key));
    pairs.extend(unwanted.map(|pair| (&*pair.key, Node::new(Value::Null))));
    Node::map(pairs)
}

/// A key that is null is unset, except in a `{json}`.
fn is_same(a: &Node, b: &Node) -> bool {
    let [in_a, in_b] = [a, b].map(|value| {
        let mut documents = Vec::new();
        value.find(&mut |node| {
            documents.extend(json::content(node).map(plain));
            false
        });
        documents
    });
    a.to_json() == b.to_json() && in_a == in_b
}

/// Writes each entry's override for a site. A field goes where its present value is written, such
/// as a blueprint, if all the entries that share that layer want the same; else into the stack.
pub fn write(
    outline: &Outline,
    sources: &Sources,
    site: &Place,
    overrides: &[(&Entry, Node)],
    changes: &mut Changes,
) {
    let by_entry: HashMap<[&str; 4], &Node> = overrides
        .iter()
        .map(|(entry, fields)| (entry.own_path(), fields))
        .collect();
    let mut by_layer: HashMap<&[String], Vec<&Node>> = HashMap::new();
    for layer in outline.layers() {
        let entries = layer.entries.iter();
        let wishes = entries.filter_map(|entry| by_entry.get(&entry.own_path()).copied());
        by_layer.insert(&layer.spot.path, wishes.collect());
    }
    // Whether all that share a layer want the same of a field.
    let mut agreed: HashMap<(&[String], &str), bool> = HashMap::new();
    let mut homes: BTreeMap<Vec<String>, Home> = BTreeMap::new();
    for (entry, fields) in overrides {
        for pair in fields.all_pairs() {
            let shared = layer_with(entry, &pair.key).filter(|layer| {
                let wishes = by_layer.get(&layer.path[..]);
                *agreed.entry((&layer.path, &pair.key)).or_insert_with(|| {
                    wishes.is_some_and(|wishes| wishes.iter().all(|wish| has_pair(wish, pair)))
                })
            });
            let home = Home::of(entry, shared);
            let fields = &mut homes.entry(home.path.clone()).or_insert(home).fields;
            if fields.iter().all(|other| other.key != pair.key) {
                fields.push(pair.clone());
            }
        }
    }
    let selector = outline.selector(site);
    for home in homes.into_values() {
        home.write(&selector, sources, changes);
    }
}

/// The last layer that gives a field, for any site.
fn layer_with<'e, 'a>(entry: &'e Entry<'a>, field: &str) -> Option<&'e Spot<'a>> {
    let last = entry.layers.iter().rfind(|layer| {
        let mut overrides = layer.node.pairs_of("per_region");
        layer.node.has(field) || overrides.any(|over| over.value.has(field))
    });
    last.or(entry.declaration.as_ref())
}

fn has_pair(fields: &Node, wanted: &Pair) -> bool {
    let mut pairs = fields.all_pairs().iter();
    pairs.any(|pair| pair.key == wanted.key && plain(&pair.value) == plain(&wanted.value))
}

/// A layer that gets an override.
struct Home<'a> {
    file: u32,
    path: Vec<String>,
    /// `None` if the stack says nothing of the entry yet.
    written: Option<&'a Node>,
    kind: &'static Kind,
    fields: Vec<Pair>,
}

impl<'a> Home<'a> {
    /// Without a layer, it is the entry's own in its stack.
    fn of(entry: &Entry<'a>, layer: Option<&Spot<'a>>) -> Self {
        let layer = layer.or(entry.own_layer());
        let own_path = entry.own_path().map(str::to_owned).to_vec();
        Self {
            file: layer.map_or(entry.stack.span.file, |layer| layer.file),
            path: layer.map_or(own_path, |layer| layer.path.clone()),
            written: layer.map(|layer| layer.node),
            kind: entry.kind,
            fields: Vec::new(),
        }
    }

    fn write(self, selector: &str, sources: &Sources, changes: &mut Changes) {
        let (file, fields) = (self.file, Node::new(Value::Map(self.fields[..].into())));
        let fields = NewFile { file, sources }.fields(&fields, &self.kind.paths);
        let (short, long): (Vec<&Pair>, Vec<&Pair>) = fields
            .all_pairs()
            .iter()
            .partition(|pair| self.is_map_by_region(&pair.key));
        let mut values: Vec<([&str; 2], Node)> = short
            .into_iter()
            .map(|pair| ([&*pair.key, selector], pair.value.clone()))
            .collect();
        if !long.is_empty() {
            let pairs = long
                .into_iter()
                .map(|pair| (&*pair.key, pair.value.clone()));
            values.push((["per_region", selector], Node::map(pairs)));
        }
        for (steps, value) in values {
            let written = self
                .written
                .and_then(|node| node.get(steps[0])?.get(steps[1]));
            let path = [&self.path[..], &steps.map(str::to_owned)].concat();
            self.merge(path, written, &value, changes);
        }
    }

    /// Whether the layer has the short form, as in `cidr: {GRA11: ...}`.
    fn is_map_by_region(&self, field: &str) -> bool {
        let written = self.written.and_then(|node| node.get(field));
        self.kind.by_region.iter().any(|name| name == field) && written.is_some_and(Node::is_map)
    }

    /// Keeps what is already written for the site.
    fn merge(
        &self,
        path: Vec<String>,
        written: Option<&Node>,
        value: &Node,
        changes: &mut Changes,
    ) {
        let Some(written) = written.filter(|written| written.is_map() && value.is_map()) else {
            let action = YamlEdit::Set(plain(value));
            return changes.push(self.file, Edit { path, action });
        };
        for pair in value.all_pairs() {
            let path = [&path[..], &[pair.key.to_string()]].concat();
            self.merge(path, written.get(&pair.key), &pair.value, changes);
        }
    }
}

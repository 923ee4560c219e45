//! An item's resolved values, each traced by its span to where it was written.

use std::collections::HashMap;

use serde::Serialize;
use serde_json::Value as Json;

use crate::diagnostic::Diagnostics;
use crate::model::{Item, Place, Stack};
use crate::schema::is_of_every_copy;
use crate::source::{Sources, Span};
use crate::yaml::edit::plain;
use crate::yaml::{self, Node, Pair, Type, Value, write};

/// Longer values are cut short in the table, and whole in JSON.
const WIDTH: usize = 44;

#[derive(PartialEq, Eq, Hash, Serialize)]
pub struct Setting {
    /// Maps merge key by key, so each of their keys is a setting: `metadata.role`.
    key: String,
    value: Json,
    file: Option<String>,
    line: Option<usize>,
    /// The layers that it came through, such as `blueprint base`. Empty for the entry itself.
    from: Vec<String>,
}

impl Setting {
    pub fn row(&self) -> [String; 4] {
        let mut value = match &self.value {
            Json::String(text) => write::scalar(text),
            other => write::flow(other),
        };
        if value.chars().count() > WIDTH {
            value = value.chars().take(WIDTH - 3).chain("...".chars()).collect();
        }
        let position = match (&self.file, self.line) {
            (Some(file), Some(line)) => format!("{file}:{line}"),
            _ => String::new(),
        };
        [self.key.clone(), value, position, self.from.join(", ")]
    }
}

pub struct Origins<'a> {
    sources: &'a Sources,
    files: HashMap<u32, Option<Written>>,
}

/// A file as it is written, anchors included. A search for every value would read it each time.
#[derive(Default)]
struct Written {
    /// The outermost node at each span.
    nodes: HashMap<Span, Node>,
    /// The layers around each key and value. An anchor comes before its aliases, and so it counts.
    layers: HashMap<Span, Vec<String>>,
}

impl Written {
    fn new(root: Node) -> Self {
        let mut written = Self::default();
        written.add(&root, root.span, &mut Vec::new());
        written
    }

    /// `head` is the span of the node's key. The items of a list have an empty step in `path`.
    fn add<'n>(&mut self, node: &'n Node, head: Span, path: &mut Vec<&'n str>) {
        self.nodes.entry(node.span).or_insert_with(|| node.clone());
        for span in [head, node.span] {
            self.layers.entry(span).or_insert_with(|| layers(path));
        }
        let pairs = node
            .all_pairs()
            .iter()
            .map(|pair| (&*pair.key, pair.span, &pair.value));
        let items = node.items().iter().map(|item| ("", item.span, item));
        for (step, head, child) in pairs.chain(items) {
            path.push(step);
            self.add(child, head, path);
            path.pop();
        }
    }
}

impl<'a> Origins<'a> {
    pub fn new(sources: &'a Sources) -> Self {
        Self {
            sources,
            files: HashMap::new(),
        }
    }

    pub fn settings(&mut self, stack: &Stack, item: &Item) -> Vec<Setting> {
        let mut pairs: Vec<&Pair> = Vec::new();
        // These two say where the item came from, and are no longer among its own fields.
        if let Some(entry) = stack.entry(&item.kind.name, &item.key) {
            for key in ["in", "copies"] {
                pairs.extend(pair_at(&stack.places[item.place], &entry.pair.value, key));
            }
        }
        pairs.extend(item.fields.pairs());
        let mut settings = Vec::new();
        for pair in pairs {
            self.add(pair.key.to_string(), &pair.value, &mut settings);
        }
        settings
    }

    fn add(&mut self, key: String, node: &Node, settings: &mut Vec<Setting>) {
        if node.is_map() && node.pairs().next().is_some() {
            for pair in node.pairs() {
                self.add(format!("{key}.{}", pair.key), &pair.value, settings);
            }
            return;
        }
        let position = self.sources.position(node.span);
        settings.push(Setting {
            key,
            value: self.value(node),
            file: position.as_ref().map(|at| at.path.to_owned()),
            line: position.map(|at| at.line),
            from: self.layers_at(node.span).unwrap_or_default(),
        });
    }

    /// Code and a file's text are shown as the `{ref}`, `{hcl}` or `{file}` that gave them.
    fn value(&mut self, node: &Node) -> Json {
        match &node.value {
            Value::List(items) => match self.written_at(node.span) {
                Some(written) if written.find(&mut is_of_every_copy).is_some() => plain(written),
                _ => items.iter().map(|item| self.value(item)).collect(),
            },
            Value::Map(_) => node
                .pairs()
                .map(|pair| (&*pair.key, self.value(&pair.value)))
                .collect(),
            resolved => {
                let is_code = matches!(resolved, Value::Scalar(_, Type::Code));
                match self.written_at(node.span) {
                    Some(written) if is_code || written.has("file") => plain(written),
                    _ => plain(node),
                }
            }
        }
    }

    fn layers_at(&mut self, span: Span) -> Option<Vec<String>> {
        self.written(span.file)?.layers.get(&span).cloned()
    }

    fn written_at(&mut self, span: Span) -> Option<&Node> {
        self.written(span.file)?.nodes.get(&span)
    }

    fn written(&mut self, file: u32) -> Option<&Written> {
        let text = &self.sources.get(file)?.text;
        let read = || yaml::parse(text, file, &mut Diagnostics::default()).map(Written::new);
        self.files.entry(file).or_insert_with(read).as_ref()
    }
}

/// An entry's key, or the narrowest override of it that applies at a place.
fn pair_at<'a>(place: &Place, entry: &'a Node, key: &str) -> Option<&'a Pair> {
    let overrides = entry
        .pairs_of("per_region")
        .filter(|over| place.is_named_by(&over.key) && over.value.has(key));
    let narrowest = overrides.max_by_key(|over| place.narrowness(&over.key));
    narrowest.map_or(entry, |over| &over.value).pair(key)
}

/// The layers that the path of a written value leads through.
fn layers(path: &[&str]) -> Vec<String> {
    let mut layers = match path[..] {
        ["blueprints", name, ..] => vec![format!("blueprint {name}")],
        ["stacks", _, "defaults", ..] => vec!["defaults".to_owned()],
        [anchor, ..] if anchor.starts_with("x-") => vec![anchor.to_owned()],
        _ => Vec::new(),
    };
    let overrides = path
        .windows(2)
        .filter(|steps| matches!(steps[0], "per_region" | "per_copy"));
    layers.extend(overrides.map(|steps| steps.join(" ")));
    layers
}

//! An item's resolved values, each traced by its span to where it was written.

use std::collections::HashMap;

use serde::Serialize;
use serde_json::Value as Json;

use crate::diagnostic::Diagnostics;
use crate::model::{Item, Stack};
use crate::source::{Sources, Span};
use crate::yaml::edit::{path_to, plain};
use crate::yaml::{self, Node, Type, Value, write};

/// Longer values are cut short in the table, and whole in JSON.
const WIDTH: usize = 44;

#[derive(PartialEq, Serialize)]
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
        let value = self
            .value
            .as_str()
            .map_or_else(|| write::flow(&self.value), write::scalar);
        let value = match value.chars().nth(WIDTH) {
            Some(_) => value.chars().take(WIDTH - 3).chain("...".chars()).collect(),
            None => value,
        };
        let position = self
            .file
            .as_ref()
            .zip(self.line)
            .map(|(file, line)| format!("{file}:{line}"));
        [
            self.key.clone(),
            value,
            position.unwrap_or_default(),
            self.from.join(", "),
        ]
    }
}

pub struct Origins<'a> {
    sources: &'a Sources,
    /// Each file as it is written, anchors included.
    files: HashMap<u32, Option<Node>>,
}

impl<'a> Origins<'a> {
    pub fn new(sources: &'a Sources) -> Self {
        Self {
            sources,
            files: HashMap::new(),
        }
    }

    pub fn settings(&mut self, stack: &Stack, item: &Item) -> Vec<Setting> {
        let entry = stack
            .entry(&item.kind.name, &item.key)
            .map(|entry| &entry.pair.value);
        let placing = ["in", "copies"].into_iter().filter_map(|key| {
            let entry = entry?;
            let regional = entry
                .pairs_of("per_region")
                .filter(|over| stack.places[item.place].is_named_by(&over.key));
            let narrowest = regional
                .filter(|over| over.value.has(key))
                .max_by_key(|over| stack.places[item.place].narrowness(&over.key));
            narrowest.map_or(entry, |over| &over.value).pair(key)
        });
        let mut settings = Vec::new();
        for pair in placing.chain(item.fields.pairs()) {
            self.add(pair.key.to_string(), &pair.value, &mut settings);
        }
        settings
    }

    fn add(&mut self, key: String, node: &Node, settings: &mut Vec<Setting>) {
        if node.is_map() && node.pairs().next().is_some() {
            return node
                .pairs()
                .for_each(|pair| self.add(format!("{key}.{}", pair.key), &pair.value, settings));
        }
        let position = self.sources.position(node.span);
        settings.push(Setting {
            key,
            value: self.value(node),
            file: position.as_ref().map(|at| at.path.to_owned()),
            line: position.map(|at| at.line),
            from: self
                .written(node.span)
                .map_or(Vec::new(), |(path, _)| layers(&path)),
        });
    }

    /// Code and a file's text are shown as the `{ref}`, `{hcl}` or `{file}` that gave them.
    fn value(&mut self, node: &Node) -> Json {
        match &node.value {
            Value::List(items) => items.iter().map(|item| self.value(item)).collect(),
            Value::Map(_) => node
                .pairs()
                .map(|pair| (&*pair.key, self.value(&pair.value)))
                .collect(),
            resolved => {
                let is_code = matches!(resolved, Value::Scalar(_, Type::Code));
                let written = self.written(node.span).map(|(_, written)| written);
                plain(
                    written
                        .filter(|written| is_code || written.has("file"))
                        .unwrap_or(node),
                )
            }
        }
    }

    fn written(&mut self, span: Span) -> Option<(Vec<String>, &Node)> {
        let parse = || {
            yaml::parse(
                &self.sources.get(span.file)?.text,
                span.file,
                &mut Diagnostics::default(),
            )
        };
        let root = self.files.entry(span.file).or_insert_with(parse).as_ref()?;
        Some((
            path_to(root, span)?,
            root.find(&mut |node| node.span == span)?,
        ))
    }
}

fn layers(path: &[String]) -> Vec<String> {
    let path: Vec<&str> = path.iter().map(String::as_str).collect();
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

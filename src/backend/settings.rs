//! A backend's settings as flat text, whether they come from the inventory or from the lock.

use std::collections::BTreeMap;

use hcl_edit::expr::{Expression, ObjectKey};
use hcl_edit::structure::Body;

use crate::catalog::{self, BackendType};
use crate::yaml::Node;

/// The backend of a stack that names none.
const DEFAULT: &str = "local";

#[derive(Clone, PartialEq)]
pub struct Settings {
    pub(super) backend: String,
    /// By path, such as `endpoints.s3`. A list gives its path several values.
    values: BTreeMap<String, Vec<String>>,
}

impl Settings {
    /// Those of a stack that names no backend.
    pub fn none() -> Self {
        Self::named(DEFAULT)
    }

    pub fn written(backend: &str, arguments: &Node) -> Self {
        let mut settings = Self::named(backend);
        settings.add_node("", arguments);
        settings
    }

    /// From a `backend` block, as the lock holds it. That is empty for the default.
    pub fn recorded(code: &str) -> Self {
        let body = hcl_edit::parser::parse_body(code).unwrap_or_default();
        let Some(block) = body.blocks().next() else {
            return Self::none();
        };
        let mut settings = Self::named(block.labels.first().map_or("", |name| name.as_str()));
        settings.add_body("", &block.body);
        settings
    }

    pub fn backend_type(&self) -> Option<&'static BackendType> {
        catalog::backend_type(&self.backend)
    }

    /// The name of the bucket that holds the state, for a backend that has one.
    pub fn bucket(&self) -> Option<&str> {
        Some(self.get("bucket")?.first()?)
    }

    /// The name of the state within that bucket.
    pub fn key(&self) -> Option<&str> {
        Some(self.get("key")?.first()?)
    }

    pub(super) fn get(&self, path: &str) -> Option<&[String]> {
        self.values.get(path).map(Vec::as_slice)
    }

    fn named(backend: &str) -> Self {
        Self {
            backend: backend.to_owned(),
            values: BTreeMap::new(),
        }
    }

    /// To the engines, an empty value is an unset one.
    fn add(&mut self, path: &str, text: &str) {
        if !text.is_empty() {
            let values = self.values.entry(path.to_owned()).or_default();
            values.push(text.to_owned());
        }
    }

    fn add_node(&mut self, path: &str, node: &Node) {
        self.add(path, node.text().unwrap_or_default());
        for item in node.items() {
            self.add_node(path, item);
        }
        for pair in node.pairs() {
            self.add_node(&below(path, &pair.key), &pair.value);
        }
    }

    fn add_body(&mut self, path: &str, body: &Body) {
        for attribute in body.attributes() {
            self.add_code(&below(path, attribute.key.as_str()), &attribute.value);
        }
        for block in body.blocks() {
            self.add_body(&below(path, block.ident.as_str()), &block.body);
        }
    }

    fn add_code(&mut self, path: &str, code: &Expression) {
        match code {
            Expression::Null(_) => {}
            Expression::String(text) => self.add(path, text.value()),
            Expression::Array(items) => items.iter().for_each(|item| self.add_code(path, item)),
            Expression::Object(pairs) => {
                for (key, value) in pairs {
                    self.add_code(&below(path, key_text(key)), value.expr());
                }
            }
            other => self.add(path, other.to_string().trim()),
        }
    }
}

fn key_text(key: &ObjectKey) -> &str {
    match key {
        ObjectKey::Ident(name) => name.as_str(),
        ObjectKey::Expression(code) => code.as_str().unwrap_or_default(),
    }
}

fn below(path: &str, name: &str) -> String {
    match path {
        "" => name.to_owned(),
        _ => format!("{path}.{name}"),
    }
}

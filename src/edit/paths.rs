//! A path is relative to the file that names it, so a value that goes to another file gets another.

use crate::folder;
use crate::source::Sources;
use crate::yaml::{Node, Value};

/// The file that values are about to be written in.
pub struct NewFile<'a> {
    pub file: u32,
    pub sources: &'a Sources,
}

impl NewFile<'_> {
    /// An entry's fields and overrides. `path_fields` are those that its kind takes a path in.
    pub fn fields(&self, fields: &Node, path_fields: &[String]) -> Node {
        fields.map_children(|pair, value| match pair.map_or("", |pair| &pair.key) {
            "per_region" | "per_copy" => {
                value.map_children(|_, over| self.fields(over, path_fields))
            }
            "source" if value.text().is_some_and(|it| it.starts_with('.')) => self.path(value),
            field if path_fields.iter().any(|it| it == field) => self.path(value),
            _ => self.value(value),
        })
    }

    /// Any value, in which only a `{file}` holds a path.
    pub fn value(&self, node: &Node) -> Node {
        let is_computed = matches!(node.value, Value::Computed(_));
        node.map_children(|pair, child| match pair {
            Some(pair) if is_computed && &*pair.key == "file" => self.path(child),
            _ => self.value(child),
        })
    }

    fn path(&self, node: &Node) -> Node {
        let (old, new) = (
            self.sources.get(node.span.file),
            self.sources.get(self.file),
        );
        let (Some(path), Some(old), Some(new)) = (node.text(), old, new) else {
            return self.value(node);
        };
        let meant = folder::beside(&old.path, path);
        if meant == folder::beside(&new.path, path) {
            return node.clone();
        }
        // Without a dot, a module's `source` would name a registry.
        match new.path.matches('/').count() {
            0 => format!("./{meant}").into(),
            depth => ("../".repeat(depth) + &meant).into(),
        }
    }
}

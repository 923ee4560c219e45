//! A whole schema, which YAML is checked against.

use serde_json::Value;

use super::errors::{self, Visited};
use super::{computed, shape};
use crate::diagnostic::Diagnostics;
use crate::source::Span;
use crate::yaml::Node;

/// Its only `$ref` is `#`, for overrides.
pub struct Schema {
    pub json: Value,
}

impl Schema {
    /// Gives each scalar its type, and reports and marks invalid what does not fit. Missing keys
    /// pass, since a blueprint or an override may yet supply them.
    pub fn check(&'static self, node: &Node, diagnostics: &mut Diagnostics) -> Node {
        let shaped = shape::shape(node, &self.json, &self.json);
        let shaped = computed::check(&shaped, &self.json, diagnostics);
        errors::wrong_values(Visited::top(&shaped, &self.json), diagnostics)
    }

    /// Reports the keys that a complete value lacks. `owner` is the key that names the value.
    pub fn check_complete(&self, node: &Node, owner: Span, diagnostics: &mut Diagnostics) {
        errors::missing_keys(Visited::top(node, &self.json), owner, diagnostics);
    }
}

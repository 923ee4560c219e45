//! A schema that YAML is checked against.

use std::sync::{LazyLock, OnceLock};

use jsonschema::{PatternCache, Validator};
use serde_json::Value;

use super::{computed, errors, shape};
use crate::diagnostic::Diagnostics;
use crate::source::Span;
use crate::yaml::Node;

/// Its only `$ref` is `#`, for overrides. It is compiled when first used, since most runs need few kinds.
pub struct Schema {
    pub json: Value,
    validator: OnceLock<Validator>,
}

impl Schema {
    pub(super) fn new(json: Value) -> Self {
        Self {
            json,
            validator: OnceLock::new(),
        }
    }

    /// Gives each scalar its type, and reports and marks invalid what does not fit. Missing keys
    /// pass, since a blueprint or an override may yet supply them.
    pub fn check(&'static self, node: &Node, diagnostics: &mut Diagnostics) -> Node {
        let shaped = shape::shape(node, &self.json, &self.json);
        let shaped = computed::check(&shaped, &self.json, diagnostics);
        errors::wrong_values(&self.json, self.validator(), shaped, diagnostics)
    }

    /// Reports the keys that a complete value lacks. `owner` is the key that names the value.
    pub fn check_complete(&self, node: &Node, owner: Span, diagnostics: &mut Diagnostics) {
        errors::missing_keys(&self.json, self.validator(), node, owner, diagnostics);
    }

    fn validator(&self) -> &Validator {
        // Every kind has the patterns of what all entries share.
        static PATTERNS: LazyLock<PatternCache> = LazyLock::new(PatternCache::new);
        self.validator.get_or_init(|| {
            let options = jsonschema::draft7::options().with_pattern_cache(PATTERNS.clone());
            options.build(&self.json).expect("embedded schemas compile")
        })
    }
}

//! The names of countries.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::embedded::embedded;

static NAMES: LazyLock<BTreeMap<String, String>> = LazyLock::new(|| embedded("countries"));

/// The code itself, for a country that has no region in the catalog.
pub fn country_name(code: &str) -> &str {
    NAMES.get(code).map_or(code, String::as_str)
}

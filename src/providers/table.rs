//! Reads the written half of a provider's table, when one of its types is first asked for.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::conventions::Conventions;
use super::folder::{self, Half};
use super::rule::Rule;
use crate::catalog::embedded;
use crate::names::ResourceType;

/// By provider.
static FILES: LazyLock<BTreeMap<&str, Half<Table>>> = LazyLock::new(|| folder::halves(".yaml"));

static EMPTY: LazyLock<Table> = LazyLock::new(Table::default);

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Table {
    pub conventions: Conventions,
    /// Types that the provider has dropped, each with what took its place.
    pub removed: BTreeMap<ResourceType, String>,
    pub types: BTreeMap<ResourceType, Rule>,
    /// The rule of every type that has no row.
    #[serde(skip)]
    pub unlisted: Rule,
}

/// An empty table for a provider that has none.
pub(super) fn of(provider: &str) -> &'static Table {
    match FILES.get(provider) {
        Some(file) => file.get_or_read(read),
        None => &EMPTY,
    }
}

fn read(yaml: &str) -> Table {
    let mut table: Table = embedded(yaml);
    for rule in table.types.values_mut().chain([&mut table.unlisted]) {
        rule.replaces.extend_from_slice(&table.conventions.replaces);
    }
    table
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_is_in_the_table_of_its_own_provider() {
        assert!(FILES.len() >= 3);
        for provider in FILES.keys() {
            let table = of(provider);
            for resource_type in table.types.keys().chain(table.removed.keys()) {
                assert_eq!(resource_type.provider(), *provider);
            }
        }
    }
}

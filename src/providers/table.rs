//! Reads the written half of a provider's table, when one of its types is first asked for.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::conventions::Conventions;
use super::folder::{self, Half};
use super::rule::Rule;
use crate::names::ResourceType;

/// By provider.
static FILES: LazyLock<BTreeMap<&str, Half<Table>>> =
    LazyLock::new(|| folder::halves(&folder::WRITTEN));

static EMPTY: LazyLock<Table> = LazyLock::new(Table::default);

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Table {
    pub conventions: Conventions,
    /// Types that the provider has dropped, each with what took its place.
    pub removed: BTreeMap<ResourceType, String>,
    /// The same for the arguments of types that it still has.
    pub removed_arguments: BTreeMap<ResourceType, BTreeMap<String, String>>,
    pub types: BTreeMap<ResourceType, Rule>,
    /// The rule of every type that has no row.
    #[serde(skip)]
    pub unlisted: Rule,
}

/// The rule of a type. One that has no row gets what holds for all types of its provider.
pub fn rule(resource_type: &ResourceType) -> &'static Rule {
    let table = of(resource_type.provider());
    table.types.get(resource_type).unwrap_or(&table.unlisted)
}

/// The rule of a type, if it says what an edit does and how the type is imported.
pub fn find(resource_type: &ResourceType) -> Option<&'static Rule> {
    let table = of(resource_type.provider());
    let rule = table.types.get(resource_type)?;
    if rule.unstudied { None } else { Some(rule) }
}

/// An empty table for a provider that has none.
pub(super) fn of(provider: &str) -> &'static Table {
    match FILES.get(provider) {
        Some(file) => file.get_or_read(read),
        None => &EMPTY,
    }
}

fn read(json: &str) -> Table {
    serde_json::from_str(json).expect("a table fits its type")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::providers::shapes::{Mode, shape};

    #[test]
    fn what_was_removed_is_gone_and_its_successor_is_there() {
        for provider in FILES.keys() {
            let table = of(provider);
            for (name, successor) in &table.removed {
                assert!(!exists(name.as_str()), "{name}");
                for word in successor.split([' ', ',']) {
                    assert!(!word.starts_with(provider) || exists(word), "{word}");
                }
            }
            for (name, arguments) in &table.removed_arguments {
                let fields = &shape(Mode::Resource, name).unwrap().fields;
                assert!(
                    arguments.keys().all(|path| !fields.contains_key(path)),
                    "{name}"
                );
            }
        }
    }

    fn exists(name: &str) -> bool {
        let mut modes = [Mode::Resource, Mode::DataSource].into_iter();
        modes.any(|mode| shape(mode, &name.into()).is_some())
    }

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

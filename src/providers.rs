//! What scaffold knows of each provider's resource types: one table a provider, one row a type.
//!
//! A table has two halves, named after the first word of the provider's types. `providers/NAME.json`
//! is derived from the provider, and gives each type's [`Shape`]. `providers/NAME.yaml` is written,
//! and gives its [`Rule`].
//!
//! Templates say nothing of lifecycles. Rules are applied to what was rendered, by type, so a
//! user's template or raw resource gets the same ones as a built-in kind.

mod adopt_rule;
mod conventions;
mod edits;
mod folder;
mod import;
mod paths;
mod rule;
mod shapes;
mod table;
mod values;

pub use adopt_rule::AdoptRule;
pub use conventions::{Conventions, RegionSource};
pub use edits::{default_code, kept_within, replaces};
pub use import::{IdForm, is_project_id, is_uuid};
pub use paths::{covers, dotted, is_within};
pub use rule::{Ignore, MadeSecret, Rule, Users};
pub use shapes::{
    Field, Fields, Mode, Replaces, Shape, ShapeSource, Shapes, Syntax, ValueType, with_shapes,
};
pub use table::{find, rule};
pub use values::{Condition, Unique, ValueRule};

use crate::names::ResourceType;

/// What holds for all types of a provider.
pub fn conventions(provider: &str) -> &'static Conventions {
    &table::of(provider).conventions
}

/// Whether a type is of those that live in an account's project, which `service_name` then names.
pub fn is_in_project(resource_type: &ResourceType) -> bool {
    let mut prefixes = conventions(resource_type.provider())
        .project_prefixes
        .iter();
    prefixes.any(|prefix| resource_type.as_str().starts_with(prefix))
}

/// What took the place of an argument that its provider has removed.
pub fn argument_successor(resource_type: &ResourceType, path: &str) -> Option<&'static str> {
    let table = table::of(resource_type.provider());
    Some(table.removed_arguments.get(resource_type)?.get(path)?)
}

/// What took the place of a type that its provider has removed.
pub fn successor(resource_type: &ResourceType) -> Option<&'static str> {
    let table = table::of(resource_type.provider());
    table.removed.get(resource_type).map(String::as_str)
}

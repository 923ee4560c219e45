//! One resource type or data source.

use serde::Deserialize;

use super::field::{Field, Fields};
use crate::names::ResourceType;

/// A resource type and a data source may have the same name, and different fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Mode {
    Resource,
    DataSource,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Shape {
    pub deprecated: bool,
    /// It has more fields than we know of.
    pub partial: bool,
    pub fields: Fields,
}

impl Mode {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Resource => "resource type",
            Self::DataSource => "data source",
        }
    }

    /// `TYPE`, or `data.TYPE`.
    pub fn qualified(self, resource_type: &ResourceType) -> String {
        match self {
            Self::Resource => resource_type.to_string(),
            Self::DataSource => format!("data.{resource_type}"),
        }
    }

    pub fn other(self) -> Self {
        match self {
            Self::Resource => Self::DataSource,
            Self::DataSource => Self::Resource,
        }
    }
}

impl Shape {
    /// The field at a path such as `network.uuid`, or `network.0.uuid` in one block of several.
    /// `network.#`, the number of blocks, is the block.
    pub fn field(&self, path: &str) -> Option<&Field> {
        let steps = path.strip_suffix(".#").unwrap_or(path).split('.');
        let mut names = steps.filter(|step| step.parse::<usize>().is_err());
        let outermost = self.fields.get(names.next()?)?;
        names.try_fold(outermost, |field, name| field.fields.get(name))
    }

    /// Whether the value at a path such as `users[0].password` is a secret, lies in one or holds one.
    /// The empty path is the whole resource.
    pub fn is_sensitive(&self, path: &str) -> bool {
        let mut fields = &self.fields;
        for name in path.split(['.', '[', ']', '"']) {
            // Any other name is an index, or the key of a map.
            if let Some(field) = fields.get(name) {
                if field.sensitive {
                    return true;
                }
                fields = &field.fields;
            }
        }
        fields.values().any(Field::holds_secret)
    }
}

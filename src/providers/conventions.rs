//! What holds for all types of one provider: the `conventions` at the top of its table.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::values::ValueRule;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Conventions {
    pub region: RegionSource,
    /// Limits on arguments of these names, in any type.
    pub values: Vec<ValueRule>,
    /// For types that start with one of these, `service_name` is the account's project.
    pub(super) project_prefixes: Vec<String>,
    /// Attributes that may hold the ID of the project that an object is in.
    pub project_attributes: Vec<String>,
    /// Attributes beside its ID by which other resources name an object.
    pub naming_attributes: Vec<String>,
    /// Arguments that hold an ID, though their names do not end in `_id` or `_ids`.
    pub id_arguments: Vec<String>,
    /// An ID that starts with this names one object in the whole cloud. Its slashes are its own.
    global_id_prefix: Option<String>,
    /// Attributes that are one of the fields between the colons of an ID, counted from 0.
    id_fields: BTreeMap<String, usize>,
    /// The ID of an object is its secret, so it is never written.
    pub ids_are_secrets: bool,
}

/// Where a resource says which region it is in.
#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RegionSource {
    /// The provider is configured for a whole account. A region is an argument like any other.
    #[default]
    Account,
    /// In its `region` argument, which is that of its site.
    Argument,
    /// In its CRN, or else in its `zone`.
    Crn,
}

impl Conventions {
    pub fn is_global_id(&self, id: &str) -> bool {
        let prefix = self.global_id_prefix.as_deref();
        prefix.is_some_and(|prefix| id.starts_with(prefix))
    }

    /// Whether the value of an attribute is a part of the object's ID.
    pub fn is_in_id(&self, attribute: &str) -> bool {
        self.id_fields.contains_key(attribute)
    }

    /// The value of such an attribute.
    pub fn read_from_id<'a>(&self, attribute: &str, id: &'a str) -> Option<&'a str> {
        id.split(':').nth(*self.id_fields.get(attribute)?)
    }
}

//! One argument, attribute or block of a shape.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::value_type::ValueType;

pub type Fields = BTreeMap<String, Field>;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Field {
    #[serde(rename = "type")]
    pub value_type: ValueType,
    pub syntax: Syntax,
    pub required: bool,
    pub optional: bool,
    /// The provider gives it a value, unless it is also optional and was set.
    pub computed: bool,
    pub sensitive: bool,
    pub deprecated: bool,
    /// It never reaches the state.
    pub write_only: bool,
    /// How many such blocks there may be.
    pub min_items: usize,
    pub max_items: Option<usize>,
    /// Those of the innermost object of its type, or of the block.
    pub fields: Fields,

    // What follows is the provider's behaviour, which no schema dump has.
    /// For a block, this is about their number: the fields inside say what an edit of one does.
    pub replaces: Replaces,
    /// The value that leaving it out stands for.
    pub default: Option<String>,
    /// The number takes no fraction.
    pub whole: bool,
    /// The only values that it, or each of its items, may have. Empty when there is no such list.
    pub choices: Vec<String>,
    /// The choices match in any letter case.
    pub any_case: bool,
    /// These four name other fields of the same block.
    pub conflicts: Vec<String>,
    pub exactly_one_of: Vec<String>,
    pub at_least_one_of: Vec<String>,
    pub required_with: Vec<String>,
}

/// How a field is written in HCL.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Syntax {
    /// `name = value`. An object in the value must have every field of its type.
    #[default]
    Attribute,
    /// `name = value`, where each field inside is required, optional or computed by itself.
    Nested,
    /// `name { ... }`.
    Block,
}

/// Whether the provider plans a new object when the field changes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Replaces {
    Yes,
    No,
    /// The provider's code decides, from the old and the new value.
    Conditional,
    #[default]
    Unknown,
}

impl Field {
    pub fn is_settable(&self) -> bool {
        self.required || self.optional
    }

    pub fn is_block(&self) -> bool {
        self.syntax == Syntax::Block
    }

    pub fn holds_write_only(&self) -> bool {
        self.write_only || self.fields.values().any(Self::holds_write_only)
    }

    pub(super) fn holds_secret(&self) -> bool {
        self.sensitive || self.fields.values().any(Self::holds_secret)
    }
}

/// Gives the fields of a dump the behaviour of their namesakes in our table.
pub(super) fn inherit_behaviour(dumped: &mut Fields, ours: &Fields) {
    for (name, field) in dumped {
        let Some(known) = ours.get(name) else {
            continue;
        };
        field.replaces = known.replaces;
        field.default = known.default.clone();
        field.whole = known.whole;
        field.choices = known.choices.clone();
        field.any_case = known.any_case;
        field.conflicts = known.conflicts.clone();
        field.exactly_one_of = known.exactly_one_of.clone();
        field.at_least_one_of = known.at_least_one_of.clone();
        field.required_with = known.required_with.clone();
        inherit_behaviour(&mut field.fields, &known.fields);
    }
}

//! What can be asked of a YAML file.

use serde_json::Value as Json;

use crate::yaml::write;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Edit {
    /// A key for each map on the way, and an index, in digits, for each list.
    pub path: Vec<String>,
    pub action: YamlEdit,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum YamlEdit {
    /// Creates the maps on the way. A new key goes last; text keeps the quotes of what it replaces.
    Set(Json),
    /// The same, but a new key goes first.
    SetFirst(Json),
    /// The same as `Set`, but a `{}` on the way stays in flow style.
    SetInStyle(Json),
    /// Adds to a list. Nothing, or a lone value, becomes a list.
    Append(Json),
    /// Takes out a key or a list item.
    Remove,
    /// Leaves a key with nothing after it.
    Clear,
    RenameKey(String),
}

impl Edit {
    pub fn new(path: &[impl AsRef<str>], action: YamlEdit) -> Self {
        Self {
            path: path.iter().map(|step| step.as_ref().to_owned()).collect(),
            action,
        }
    }
}

impl YamlEdit {
    /// As an instruction to a person who has to do it by hand.
    pub(super) fn in_words(&self) -> String {
        match self {
            Self::Set(value) | Self::SetFirst(value) | Self::SetInStyle(value) => {
                format!("set it to `{}`", write::flow(value))
            }
            Self::Append(value) => format!("add `{}` to it", write::flow(value)),
            Self::Clear => "empty it".to_owned(),
            Self::Remove => "remove it".to_owned(),
            Self::RenameKey(name) => format!("rename it to `{name}`"),
        }
    }
}

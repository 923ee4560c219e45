//! The type of a field's value.

use std::fmt;

use serde::Deserialize;

/// Written as in Terraform, such as `list(string)`. The field itself says what an object holds.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(try_from = "&str")]
pub enum ValueType {
    String,
    Number,
    Bool,
    #[default]
    Any,
    Object,
    List(Box<ValueType>),
    Set(Box<ValueType>),
    Map(Box<ValueType>),
}

impl TryFrom<&str> for ValueType {
    type Error = String;

    fn try_from(text: &str) -> Result<Self, String> {
        let collection = text.strip_suffix(')').and_then(|rest| rest.split_once('('));
        match (text, collection) {
            ("string", _) => Ok(Self::String),
            ("number", _) => Ok(Self::Number),
            ("bool", _) => Ok(Self::Bool),
            ("any", _) => Ok(Self::Any),
            ("object", _) => Ok(Self::Object),
            (_, Some(("list", item))) => Ok(Self::List(Box::new(item.try_into()?))),
            (_, Some(("set", item))) => Ok(Self::Set(Box::new(item.try_into()?))),
            (_, Some(("map", item))) => Ok(Self::Map(Box::new(item.try_into()?))),
            _ => Err(format!("`{text}` is not a type")),
        }
    }
}

impl fmt::Display for ValueType {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::String => write!(f, "string"),
            Self::Number => write!(f, "number"),
            Self::Bool => write!(f, "bool"),
            Self::Any => write!(f, "any"),
            Self::Object => write!(f, "object"),
            Self::List(item) => write!(f, "list({item})"),
            Self::Set(item) => write!(f, "set({item})"),
            Self::Map(item) => write!(f, "map({item})"),
        }
    }
}

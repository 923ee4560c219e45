//! What every format is read into. Keys are those of clouds.yaml; OVHcloud's start with `ovh_`.

use std::collections::BTreeMap;

use crate::secret;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Text(String),
    /// A secret, or something that only running the file would tell.
    Withheld,
}

impl Value {
    /// No setting is this long, and `A=$A$A` repeated would fill the memory.
    const LONGEST: usize = 2048;

    /// The value of the setting `name`. No `text` means that it cannot be known.
    pub fn of(name: &str, text: Option<&str>) -> Self {
        match text.map(str::trim) {
            Some(text) if text.is_empty() || Self::is_harmless(name, text) => {
                Self::Text(text.to_owned())
            }
            _ => Self::Withheld,
        }
    }

    /// The name alone does not tell: a misplaced quote can pull the following lines, secrets and
    /// all, into any setting.
    fn is_harmless(name: &str, text: &str) -> bool {
        text.len() <= Self::LONGEST
            && !text.contains(char::is_control)
            && secret::found_in(text).is_none()
            && !secret::is_name(name)
    }

    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            Self::Withheld => None,
        }
    }
}

/// An account's name, if its file gives one, and its settings.
pub type Named = (Option<String>, Settings);

/// What a file says of one account.
#[derive(Debug, Default)]
pub struct Settings {
    values: BTreeMap<String, Value>,
    /// Those that a clouds.yaml lists under `regions`.
    pub regions: Vec<String>,
    /// Those of them that have settings of their own.
    pub regions_with_values: Vec<String>,
}

impl Settings {
    pub fn set(&mut self, key: &str, text: &str) {
        self.set_value(key, Value::of(key, Some(text)));
    }

    pub fn set_value(&mut self, key: &str, value: Value) {
        self.values.insert(key.to_owned(), value);
    }

    pub fn add_region(&mut self, name: &str, has_values: bool) {
        if let Value::Text(name) = Value::of("region", Some(name))
            && !name.is_empty()
        {
            self.regions_with_values
                .extend(has_values.then(|| name.clone()));
            self.regions.push(name);
        }
    }

    /// An empty value is an unset one, as it is for the clients.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.values.get(key)?.text().filter(|text| !text.is_empty())
    }

    /// The value of the first of these keys that has one.
    pub fn first(&self, keys: &[&str]) -> Option<String> {
        keys.iter().find_map(|key| self.get(key)).map(str::to_owned)
    }

    /// For a setting whose values are a fixed set of words.
    pub fn keyword(&self, keys: &[&str]) -> Option<String> {
        self.first(keys).map(|word| word.to_lowercase())
    }

    pub fn keys_holding(&self, piece: &str) -> impl Iterator<Item = &str> {
        let keys = self.values.keys().map(String::as_str);
        keys.filter(move |key| self.get(key).is_some_and(|text| text.contains(piece)))
    }

    pub fn is_withheld(&self, key: &str) -> bool {
        self.values.get(key) == Some(&Value::Withheld)
    }

    pub fn has(&self, key: &str) -> bool {
        self.get(key).is_some() || self.is_withheld(key)
    }

    pub fn holds_secrets(&self) -> bool {
        self.values
            .keys()
            .any(|key| secret::is_name(key) && self.has(key))
    }
}

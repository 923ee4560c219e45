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

    fn named(name: &str, text: Option<&str>) -> Self {
        // A misplaced quote can pull the following lines, secrets and all, into a harmless setting.
        let is_harmless = |text: &str| {
            text.len() <= Self::LONGEST
                && !text.contains(char::is_control)
                && secret::found_in(text).is_none()
                && !secret::is_name(name)
        };
        match text.map(str::trim) {
            Some(text) if text.is_empty() || is_harmless(text) => Self::Text(text.to_owned()),
            _ => Self::Withheld,
        }
    }

    fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            Self::Withheld => None,
        }
    }
}

#[derive(Debug, Default)]
pub struct Settings {
    values: BTreeMap<String, Value>,
    /// Those that a clouds.yaml lists under `regions`.
    pub regions: Vec<String>,
}

impl Settings {
    pub fn set(&mut self, key: &str, text: &str) {
        self.values
            .insert(key.to_owned(), Value::named(key, Some(text)));
    }

    pub fn add_region(&mut self, name: &str) {
        let name = Value::named("region", Some(name));
        self.regions.extend(
            name.text()
                .filter(|name| !name.is_empty())
                .map(str::to_owned),
        );
    }

    /// An empty value is an unset one, as it is for the clients.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.values.get(key)?.text().filter(|text| !text.is_empty())
    }

    pub fn first(&self, keys: &[&str]) -> Option<String> {
        keys.iter().find_map(|key| self.get(key)).map(str::to_owned)
    }

    /// For a setting whose values are a fixed set of words.
    pub fn keyword(&self, keys: &[&str]) -> Option<String> {
        self.first(keys).map(|word| word.to_lowercase())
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

/// The variables that a script sets.
#[derive(Default)]
pub struct Variables(BTreeMap<String, Value>);

impl Variables {
    /// `None` stands for a value that cannot be known.
    pub fn set(&mut self, name: &str, text: Option<&str>) {
        self.0.insert(name.to_owned(), Value::named(name, text));
    }

    /// For an assignment that may not run: two candidates leave the value unknown.
    pub fn perhaps_set(&mut self, name: &str, text: Option<&str>) {
        let is_contested = self
            .0
            .get(name)
            .is_some_and(|old| old.text() != Some("") && old.text() != text);
        self.set(name, text.filter(|_| !is_contested));
    }

    pub fn unset(&mut self, name: &str) {
        self.0.remove(name);
    }

    pub fn is_empty(&self, name: &str) -> bool {
        self.0
            .get(name)
            .is_none_or(|value| value.text() == Some(""))
    }

    /// A variable that the file does not set comes from a shell that we cannot see.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name)?.text()
    }

    pub fn settings(self) -> Settings {
        let setting = |(name, value): (String, Value)| {
            let key = name
                .strip_prefix("OS_")
                .or(name.starts_with("OVH_").then_some(&name))?;
            Some((key.to_ascii_lowercase(), value))
        };
        Settings {
            values: self.0.into_iter().filter_map(setting).collect(),
            regions: Vec::new(),
        }
    }
}

/// Splits off the variable's name that `text` starts with.
pub fn split_name(text: &str) -> (&str, &str) {
    text.split_at(
        text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_')
            .unwrap_or(text.len()),
    )
}

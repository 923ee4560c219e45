//! Reads the derived half of a provider's table.
//!
//! A table is JSON in which each type, and nothing else, starts a line with a quote. So one type is
//! cut out and parsed when it is first asked for, and an inventory pays only for those that it uses.

use std::collections::BTreeMap;
use std::sync::{LazyLock, OnceLock};

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::shape::{Mode, Shape};
use crate::names::ResourceType;
use crate::providers::folder::{self, Half};

/// By provider.
static FILES: LazyLock<BTreeMap<&str, Half<Derived>>> =
    LazyLock::new(|| folder::halves(&folder::DERIVED));

pub(super) struct Derived {
    pub about: About,
    resources: BTreeMap<&'static str, LazyShape>,
    data_sources: BTreeMap<&'static str, LazyShape>,
}

#[derive(Default, Deserialize)]
pub(super) struct About {
    pub version: String,
    /// The provider has more types than the table.
    pub partial: bool,
}

struct LazyShape {
    /// From the row's value to the end of the table.
    text: &'static str,
    shape: OnceLock<Shape>,
}

pub(super) fn providers() -> impl Iterator<Item = &'static str> {
    FILES.keys().copied()
}

impl Derived {
    pub fn of(provider: &str) -> Option<&'static Self> {
        Some(FILES.get(provider)?.get_or_read(Self::index))
    }

    pub fn shape(&self, mode: Mode, resource_type: &ResourceType) -> Option<&Shape> {
        let row = self.rows(mode).get(resource_type.as_str())?;
        Some(row.shape.get_or_init(|| first_value(row.text)))
    }

    pub fn types(&self, mode: Mode) -> Vec<&'static str> {
        self.rows(mode).keys().copied().collect()
    }

    fn rows(&self, mode: Mode) -> &BTreeMap<&'static str, LazyShape> {
        match mode {
            Mode::Resource => &self.resources,
            Mode::DataSource => &self.data_sources,
        }
    }

    fn index(text: &'static str) -> Self {
        let mut table = Self {
            about: About::default(),
            resources: BTreeMap::new(),
            data_sources: BTreeMap::new(),
        };
        for (line_end, _) in text.match_indices('\n') {
            let key_and_value = text[line_end + 1..].strip_prefix('"');
            if let Some((key, value)) = key_and_value.and_then(|rest| rest.split_once("\":")) {
                table.add(key, value);
            }
        }
        table
    }

    fn add(&mut self, key: &'static str, text: &'static str) {
        let shape = OnceLock::new();
        if key == "about" {
            self.about = first_value(text);
        } else if let Some(name) = key.strip_prefix("data.") {
            self.data_sources.insert(name, LazyShape { text, shape });
        } else if key != "provider" {
            self.resources.insert(key, LazyShape { text, shape });
        }
    }
}

fn first_value<T: DeserializeOwned>(text: &str) -> T {
    T::deserialize(&mut serde_json::Deserializer::from_str(text))
        .expect("embedded data fits its type")
}

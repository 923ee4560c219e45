//! Where a state is. Two spellings of one place give equal locations.

use std::fmt;

use super::settings::Settings;
use super::spelling;
use crate::catalog::{Coordinate, Form};

/// It holds no credential, so it can be shown.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Location {
    backend: String,
    /// Each setting that decides, in its one spelling.
    values: Vec<(&'static str, String)>,
}

impl Location {
    /// All that an edit must keep for the stack in `folder` to find its state again.
    pub fn of(settings: &Settings, folder: &str) -> Self {
        Self::from_coordinates(settings, folder, |_| true)
    }

    /// The least that tells the states of two stacks apart.
    pub fn among_stacks(settings: &Settings, folder: &str) -> Self {
        Self::from_coordinates(settings, folder, |coordinate| !coordinate.only_moves)
    }

    fn from_coordinates(
        settings: &Settings,
        folder: &str,
        counts: fn(&Coordinate) -> bool,
    ) -> Self {
        let mut location = Self {
            backend: settings.backend.clone(),
            values: Vec::new(),
        };
        let known = settings.backend_type();
        for coordinate in known.iter().flat_map(|known| &known.location) {
            let unless = coordinate.unless.as_deref();
            if counts(coordinate) && !unless.is_some_and(|other| location.has(other)) {
                location.add(coordinate, value(coordinate, settings, folder));
            }
        }
        location
    }

    fn has(&self, setting: &str) -> bool {
        let mut values = self.values.iter();
        values.any(|(name, value)| *name == setting && !value.is_empty())
    }

    fn add(&mut self, coordinate: &'static Coordinate, mut value: String) {
        if coordinate.joined
            && let Some((_, start)) = self.values.pop()
        {
            value = spelling::of(Form::Path, &format!("{start}/{value}"), "");
        }
        self.values.push((&coordinate.setting, value));
    }
}

/// Empty for a setting that is left to the environment.
fn value(coordinate: &Coordinate, settings: &Settings, folder: &str) -> String {
    let texts = settings
        .get(&coordinate.setting)
        .or_else(|| settings.get(coordinate.or.as_ref()?))
        .unwrap_or(coordinate.default.as_slice());
    let spelt = texts
        .iter()
        .map(|text| spelling::of(coordinate.form, text, folder));
    let value = spelt.collect::<Vec<_>>().join(", ");
    let host = value.split('/').next().unwrap_or_default();
    match &coordinate.default_domain {
        Some(domain) if host.ends_with(&format!(".{domain}")) => String::new(),
        _ => value,
    }
}

impl fmt::Display for Location {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let set = self.values.iter().filter(|(_, value)| !value.is_empty());
        let pairs: Vec<String> = set
            .map(|(name, value)| format!(" {name} = {value:?}"))
            .collect();
        write!(formatter, "{}{}", self.backend, pairs.join(","))
    }
}

//! The variables that an openrc sets.

use std::collections::BTreeMap;

use super::settings::{Settings, Value};

#[derive(Default)]
pub struct Variables(BTreeMap<String, Value>);

impl Variables {
    /// `None` stands for a value that cannot be known.
    pub fn set(&mut self, name: &str, text: Option<&str>) {
        self.0.insert(name.to_owned(), Value::of(name, text));
    }

    /// For an assignment that may not run: two candidates leave the value unknown.
    pub fn perhaps_set(&mut self, name: &str, text: Option<&str>) {
        if self.is_empty(name) || self.get(name) == text {
            self.set(name, text);
        } else {
            self.set(name, None);
        }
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

    /// `OS_AUTH_URL` becomes `auth_url`, and `OVH_ENDPOINT` becomes `ovh_endpoint`.
    pub fn into_settings(self) -> Settings {
        let mut settings = Settings::default();
        for (name, value) in self.0 {
            if is_setting(&name) {
                let key = name.strip_prefix("OS_").unwrap_or(&name);
                settings.set_value(&key.to_ascii_lowercase(), value);
            }
        }
        settings
    }
}

/// Whether the clouds' clients read a variable of this name.
pub fn is_setting(name: &str) -> bool {
    name.starts_with("OS_") || name.starts_with("OVH_")
}

/// Splits off the variable's name that `text` starts with.
pub fn split_name(text: &str) -> (&str, &str) {
    let end = text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    text.split_at(end.unwrap_or(text.len()))
}

//! What a schema says of a field that names another entry.

use serde_json::Value as Json;

/// The schema of such a field.
#[derive(Clone, Copy)]
pub struct KeyField(pub &'static Json);

impl KeyField {
    /// `x-refers`: the kinds among which the key is looked for.
    pub fn kinds(self) -> Vec<&'static str> {
        let kinds = self.0["x-refers"].as_array().into_iter().flatten();
        kinds.filter_map(Json::as_str).collect()
    }

    /// `x-or`: whether this is plain text when no entry has it as its key. `true` is any text.
    pub fn may_be_text(self, text: &str) -> bool {
        match &self.0["x-or"] {
            Json::Array(words) => words.iter().any(|word| word == text),
            any => any == true,
        }
    }

    /// `x-every-copy`: whether a key with no copy's name stands for all the copies.
    pub fn means_every_copy(self) -> bool {
        self.0["x-every-copy"] == true
    }
}

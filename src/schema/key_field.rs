//! What a schema says of a field that names another entry.

use serde_json::Value as Json;

/// The schema of such a field.
#[derive(Clone, Copy)]
pub struct KeyField(pub &'static Json);

impl KeyField {
    /// `x-refers`: the kinds among which the key is looked for.
    pub fn kinds(self) -> Vec<&'static str> {
        let kinds = self.keyword("x-refers").as_array().into_iter().flatten();
        kinds.filter_map(Json::as_str).collect()
    }

    /// `x-or`: whether this is plain text when no entry has it as its key. `true` is any text.
    pub fn may_be_text(self, text: &str) -> bool {
        match self.keyword("x-or") {
            Json::Array(words) => words.iter().any(|word| word == text),
            any => any == true,
        }
    }

    /// `x-every-copy`: whether a key with no copy's name stands for all the copies.
    pub fn means_every_copy(self) -> bool {
        self.keyword("x-every-copy") == true
    }

    /// Asked for each item. A field has so few keywords that to go through them beats a hash.
    fn keyword(self, name: &str) -> &'static Json {
        let mut keywords = self.0.as_object().into_iter().flatten();
        let found = keywords.find(|(key, _)| *key == name);
        found.map_or(&Json::Null, |(_, setting)| setting)
    }
}

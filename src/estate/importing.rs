//! The ID by which an entry imports an object.

use serde_json::Value;

use super::object::Object;
use crate::providers;

/// How an entry imports one of its objects.
pub enum Importing {
    ById(String),
    /// Its ID follows from those of the objects that it joins.
    Implied,
    Impossible,
}

/// `is_raw` says that the entry is one of `resources`.
pub fn importing(object: &Object, is_raw: bool) -> Importing {
    let own_pattern = object.adopt_rule().import.as_deref();
    let own_id = own_pattern.map(|pattern| filled(pattern, object));
    let Some(import) = &providers::rule(&object.resource_type).import else {
        return own_id
            .or_else(|| usual_id(object))
            .map_or(Importing::Impossible, Importing::ById);
    };
    let id = match (own_id, &import.is) {
        (Some(id), _) => id,
        (None, Some(argument)) => object.text(argument).to_owned(),
        (None, None) => object.id().to_owned(),
    };
    match import.id.as_deref() {
        // What a raw resource belongs to need not be imported, so it gets the provider's whole ID.
        Some(pattern) if is_raw && pattern.contains('/') && !id.contains('/') => {
            Importing::ById(filled(&pattern.replace("{id}", &id), object))
        }
        Some(pattern) if !is_raw && !pattern.contains("{id}") => Importing::Implied,
        _ => Importing::ById(id),
    }
}

/// Most types are imported by their ID. If this one is not, the first plan says so and changes nothing.
fn usual_id(object: &Object) -> Option<String> {
    let is_studied = providers::find(&object.resource_type).is_some();
    let is_secret = providers::conventions(object.resource_type.provider()).ids_are_secrets;
    (!is_studied && !is_secret && !object.id().is_empty()).then(|| object.id().to_owned())
}

/// The pattern, with each `{NAME}` replaced by that attribute.
fn filled(pattern: &str, object: &Object) -> String {
    let mut id = pattern.to_owned();
    for (name, value) in &object.values {
        let text = match value {
            Value::String(text) => text.clone(),
            other => other.to_string(),
        };
        id = id.replace(&format!("{{{name}}}"), &text);
    }
    id
}

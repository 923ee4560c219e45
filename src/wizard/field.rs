//! What a field's schema says about how to ask for it.

use serde_json::Value as Json;

#[derive(Clone, Copy)]
pub struct FieldSchema(pub &'static Json);

pub enum Nesting {
    /// Named fields, such as a `pool`'s.
    Record,
    /// A list of records, such as `rules`.
    Records(FieldSchema),
    /// Records by key, such as `pools`.
    RecordsByKey(FieldSchema),
    /// One answer: a value, or a list of values.
    Value,
}

impl FieldSchema {
    pub fn nesting(self) -> Nesting {
        let (item, member) = (
            Self(&self.0["items"]),
            Self(&self.0["additionalProperties"]),
        );
        if self.is_record() {
            Nesting::Record
        } else if item.is_record() {
            Nesting::Records(item)
        } else if member.is_record() && self.0["type"] == "object" {
            Nesting::RecordsByKey(member)
        } else {
            Nesting::Value
        }
    }

    fn is_record(self) -> bool {
        self.0["type"] == "object" && self.0["properties"].is_object()
    }

    /// Whether a list is its usual form.
    pub fn is_list(self) -> bool {
        self.0["type"] == "array" || self.0["type"][0] == "array"
    }

    pub fn description(self) -> &'static str {
        self.0["description"].as_str().unwrap_or_default()
    }

    /// Its named fields, in the schema's order.
    pub fn children(self) -> Vec<(&'static str, Self)> {
        let properties = self.0["properties"].as_object().into_iter().flatten();
        properties
            .map(|(name, it)| (name.as_str(), Self(it)))
            .collect()
    }

    pub fn required(self) -> Vec<&'static str> {
        texts(&self.0["required"])
    }

    /// The field at one step below this one, if that is asked for by itself.
    pub fn child(self, step: &str) -> Option<Self> {
        match self.nesting() {
            Nesting::Record => self.0["properties"].get(step).map(Self),
            Nesting::Records(child) | Nesting::RecordsByKey(child) => Some(child),
            Nesting::Value => None,
        }
    }

    /// The words that it takes, or each of its items does.
    pub fn words(self) -> Vec<String> {
        let one = self.one();
        if one["type"] == "boolean" || one["type"][0] == "boolean" {
            return vec!["true".into(), "false".into()];
        }
        let choices = one["enum"].as_array().into_iter().flatten();
        let mut words: Vec<String> = choices
            .map(|it| it.as_str().map_or_else(|| it.to_string(), str::to_owned))
            .collect();
        // `address` stands for any address, and is not a word to write.
        let exempt = texts(&one["x-unless"]).into_iter();
        words.extend(exempt.filter(|it| *it != "address").map(str::to_owned));
        words
    }

    /// The kinds whose keys it takes, or each of its items does.
    pub fn kinds(self) -> Vec<&'static str> {
        texts(&self.one()["x-refers"])
    }

    fn one(self) -> &'static Json {
        if self.is_list() {
            &self.0["items"]
        } else {
            self.0
        }
    }
}

fn texts(list: &'static Json) -> Vec<&'static str> {
    let items = list.as_array().into_iter().flatten();
    items.filter_map(Json::as_str).collect()
}

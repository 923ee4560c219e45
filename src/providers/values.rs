//! What a row says of the values of arguments: their form and size, and what must be unique.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use regex_lite::Regex;
use serde::Deserialize;

/// Arguments, each with the code that it must have. The empty code is an argument that is left out,
/// and `network_id>mtu` is the `mtu` of what `network_id` refers to.
pub type Condition = BTreeMap<String, String>;

/// A limit that the cloud or the provider's code sets, and that no schema shows.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ValueRule {
    pub args: Vec<String>,
    pub when: Condition,
    /// The limit, as a clause.
    pub says: String,
    pub help: String,
    /// The argument cannot be set at all.
    pub excluded: bool,
    /// The fixed text of each value must match, whatever is filled in around it.
    pub characters: Option<Pattern>,
    /// Each value that is known whole must match.
    pub pattern: Option<Pattern>,
    pub max_bytes: Option<usize>,
    pub max_items: Option<usize>,
    pub max: Option<u64>,
    /// The cloud takes an ID too, and reads back the name, so no plan would be empty.
    pub by_name: bool,
    /// A range, written as the cloud reads it back.
    pub is_cidr: bool,
}

/// A regular expression for a whole text, compiled when it is first used.
#[derive(Deserialize)]
#[serde(transparent)]
pub struct Pattern {
    text: String,
    #[serde(skip)]
    compiled: OnceLock<Regex>,
}

impl Pattern {
    pub fn matches(&self, text: &str) -> bool {
        let whole = || format!("^(?s:{})$", self.text);
        let compile = || Regex::new(&whole()).expect("embedded patterns compile");
        self.compiled.get_or_init(compile).is_match(text)
    }
}

/// Arguments that no two resources of a type can have alike at one time.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Unique {
    /// It counts only for a resource that sets all of these.
    pub args: Vec<String>,
    /// These tell two apart too, set or not.
    pub with: Vec<String>,
    /// With this argument set, it can be shared.
    pub unless: Option<String>,
    /// What the two would have in common, as a noun.
    pub is: String,
}

impl Unique {
    pub fn paths(&self) -> impl Iterator<Item = &String> {
        self.args.iter().chain(&self.with)
    }
}

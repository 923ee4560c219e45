use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;
use tempfile::TempPath;

/// A saved plan.
pub struct Plan {
    /// The output of `show -json`.
    pub json: Value,
    /// What `plan` printed, warnings included, on one line.
    pub text: String,
    pub(super) file: TempPath,
}

impl Plan {
    /// What happens to each managed resource, by its new address: `create`, `update`, `replace`,
    /// `destroy`, `forget`, `move` or `import`. Untouched resources are left out, and so is the guard, whose
    /// keys follow the resources and are not forecast.
    pub fn actions(&self) -> BTreeMap<String, BTreeSet<&'static str>> {
        let mut all = self.actions_with_guard();
        all.retain(|address, _| !is_of_guard(address));
        all
    }

    pub fn actions_with_guard(&self) -> BTreeMap<String, BTreeSet<&'static str>> {
        let changes = self.json["resource_changes"]
            .as_array()
            .into_iter()
            .flatten();
        let mut all = BTreeMap::<_, BTreeSet<_>>::new();
        for change in changes.filter(|change| change["mode"] == "managed") {
            let address = change["address"].as_str().expect("an address");
            // A deposed object shares its address with the current one.
            for word in words(change) {
                all.entry(address.to_owned()).or_default().insert(word);
            }
        }
        all
    }

    /// Whether no managed resource is touched. Outputs may still change.
    pub fn is_empty(&self) -> bool {
        self.actions_with_guard().is_empty()
    }
}

impl std::fmt::Debug for Plan {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.actions_with_guard().fmt(f)
    }
}

fn is_of_guard(address: &str) -> bool {
    address.starts_with("terraform_data.protected[")
        || address.starts_with("terraform_data.released[")
}

fn words(resource: &Value) -> Vec<&'static str> {
    let change = &resource["change"];
    let actions = change["actions"].as_array().expect("a list of actions");
    let actions: Vec<_> = actions.iter().filter_map(Value::as_str).collect();
    let mut words = match actions[..] {
        ["no-op"] => vec![],
        ["create"] => vec!["create"],
        ["update"] => vec!["update"],
        ["delete"] => vec!["destroy"],
        ["forget"] => vec!["forget"],
        ["delete", "create"] | ["create", "delete"] => vec!["replace"],
        ["forget", "create"] | ["create", "forget"] => vec!["forget", "create"],
        _ => panic!("unknown actions {actions:?} on {}", resource["address"]),
    };
    if !change["importing"].is_null() {
        words.push("import");
    }
    if resource
        .get("previous_address")
        .is_some_and(|old| *old != resource["address"])
    {
        words.push("move");
    }
    words
}

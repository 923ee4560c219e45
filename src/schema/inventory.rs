//! The schema of the inventory as a whole.

use std::sync::LazyLock;

use serde_json::json;

use super::embedded::{COMMON, inline, read};
use super::keywords;
use super::kinds::KINDS;
use super::whole::Schema;

/// `inventory.yaml`, down to the keys of its entries.
pub static INVENTORY: LazyLock<Schema> = LazyLock::new(|| {
    let mut schema = inline(&read("inventory.json"));
    let key = inline(&COMMON["$defs"]["key"]);
    for kind in KINDS.iter() {
        let described = json!({"description": kind.file["description"], "type": "object"});
        let mut entries = described.clone();
        entries["propertyNames"] = key.clone();
        for section in ["stacks", "blueprints"] {
            let owner = &mut schema["properties"][section]["additionalProperties"]["properties"];
            owner[&kind.name] = entries.clone();
            owner["defaults"]["properties"][&kind.name] = described.clone();
        }
    }
    Schema { json: schema }
});

/// Whether the text can be the key of an account, a stack or an entry.
pub fn is_key(text: &str) -> bool {
    keywords::first_unmet(&text.into(), &COMMON["$defs"]["key"]).is_none()
}

//! A model test's inventory of one stack, cut into two layers. Both suites use this.

use serde_json::{Value, json};

/// In the order of their needs.
pub const LAYERS: [&str; 2] = ["base", "app"];

/// The instances of stack `main` go into `app`, and all that they use into `base`.
pub fn split(inventory: &str) -> String {
    let mut inventory: Value = serde_json::from_str(inventory).unwrap();
    let mut base = inventory["stacks"]["main"].take();
    let instances = base.as_object_mut().unwrap().shift_remove("instances");
    let app = json!({"needs": ["base"], "preflight": false, "instances": instances});
    inventory["stacks"] = json!({"app": app, "base": base});
    format!("{inventory:#}")
}

//! A model test's inventory of one stack, cut into two layers. Both suites use this.

use serde_json::{Value, json};

/// In the order of their needs.
pub const LAYERS: [&str; 2] = ["base", "app"];

/// What stands on the networks of stack `main` goes into `app`, and the rest into `base`.
pub fn split(inventory: &str) -> String {
    let mut inventory: Value = serde_json::from_str(inventory).unwrap();
    let mut base = inventory["stacks"]["main"].take();
    let mut app = json!({"needs": ["base"], "preflight": false});
    for kind in ["ports", "instances", "load_balancers"] {
        app[kind] = base.as_object_mut().unwrap().shift_remove(kind).into();
    }
    inventory["stacks"] = json!({"app": app, "base": base});
    format!("{inventory:#}")
}

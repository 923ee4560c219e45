//! The objects of an estate on the lab, imported into a fresh state.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::estate::Estate;
use crate::project::Project;

/// Gives `fresh` the estate's inventory and a blueprint `imports`, and applies it. The plan must
/// import every object, replace none, and leave nothing to do.
#[track_caller]
pub fn imported(estate: &Estate, fresh: Project) -> Project {
    let (imports, count) = imports(&estate.project, &estate.root("main").state());
    let inventory = estate.project.read("inventory.yaml");
    let inventory = inventory.replace("  main:\n", "  main:\n    use: imports\n");
    let blueprints = json!({"imports": imports});
    fresh.write(
        "inventory.yaml",
        format!("{inventory}blueprints: {blueprints}\n"),
    );
    fresh.run("generate").ok().never_says("warning");
    let root = estate.root_of(&fresh, "main");
    let plan = root.plan();
    assert_eq!(plan.actions().len(), count);
    let is_plain = |words: &std::collections::BTreeSet<&str>| {
        words.contains("import") && !words.contains("replace")
    };
    assert!(plan.actions().values().all(is_plain), "{plan:?}");
    fresh
        .run_with(&["review", "-"], &plan.json.to_string())
        .ok();
    root.apply_plan(&plan);
    assert!(root.plan().is_empty(), "{:?}", root.plan());
    fresh
}

/// Each entry's `import`, by site, copy and part, and the number of objects. Attachments and routes
/// are left to be derived.
fn imports(project: &Project, state: &Value) -> (Value, usize) {
    let resources = state["resources"].as_array().unwrap().iter();
    let managed = resources.filter(|it| it["mode"] == "managed" && it["module"].is_string());
    let ids: BTreeMap<String, &Value> = managed
        .map(|resource| {
            let names = ["module", "type", "name"].map(|key| resource[key].as_str().unwrap());
            (
                names.join("."),
                &resource["instances"][0]["attributes"]["id"],
            )
        })
        .collect();
    let mut entries = json!({});
    let lock = project.read("scaffold.lock");
    for line in lock
        .lines()
        .filter_map(|line| line.strip_prefix("resource "))
    {
        let (address, record) = line.split_once(' ').unwrap();
        if address.contains("volume_attach") || address.contains("router_route") {
            continue;
        }
        let record: Value = serde_json::from_str(record).unwrap();
        let (kind, key) = record["entry"].as_str().unwrap().split_once('.').unwrap();
        let import = &mut entries[kind][key]["import"][record["place"].as_str().unwrap()];
        let import = match record["copy"].as_str() {
            Some(copy) => &mut import[copy],
            None => import,
        };
        let part = record["part"]
            .as_str()
            .unwrap_or(kind.trim_end_matches('s'));
        import[part] = ids[address].clone();
    }
    (entries, ids.len())
}

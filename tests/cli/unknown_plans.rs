//! `review` passes only a plan that it understands.

use serde_json::{Value, json};

use crate::inventories::estate;
use crate::project::{Project, Run};

fn review(project: &Project, version: Value, actions: Value) -> Run {
    let change = json!({
        "address": "module.eu_gra11.openstack_blockstorage_volume_v3.data",
        "mode": "managed",
        "type": "openstack_blockstorage_volume_v3",
        "change": {"actions": actions},
    });
    let plan =
        json!({"format_version": version, "planned_values": {}, "resource_changes": [change]});
    project.run_with(&["review", "-"], &plan.to_string())
}

#[test]
fn an_unknown_format_version_is_not_read() {
    let project = Project::generated(&estate());
    for version in [
        json!("2.0"),
        json!("10.1"),
        json!("0.2"),
        json!("1"),
        json!(1.2),
        json!(null),
    ] {
        review(&project, version, json!(["no-op"]))
            .exits(2)
            .says("format version");
    }
    // A later minor version only adds keys.
    for version in ["1.0", "1.2", "1.30"] {
        review(&project, json!(version), json!(["no-op"])).ok();
    }
}

#[test]
fn an_unknown_action_fails_even_where_a_replacement_is_approved() {
    let project = Project::generated(&estate());
    project
        .edit("size: 10", "size: 5")
        .run("generate --replace volumes.data")
        .ok();
    for actions in [
        json!(["purge"]),
        json!(["purge", "create"]),
        json!(["update", "delete"]),
        json!(["create", "update", "delete"]),
        json!(["no-op", 7]),
        json!([]),
        json!("delete"),
        json!(null),
    ] {
        review(&project, json!("1.2"), actions)
            .exits(1)
            .says("error[plan-unapproved]")
            .says("does not know");
    }
    for actions in [
        json!(["no-op"]),
        json!(["read"]),
        json!(["create"]),
        json!(["update"]),
        json!(["delete", "create"]),
        json!(["create", "delete"]),
    ] {
        review(&project, json!("1.2"), actions).ok();
    }
}

//! What edits of OVHcloud's kinds do to a project that was generated before.

use serde_json::json;

use crate::ovh::{CREATED, IMPORTED, SUBNET};
use crate::project::Project;

const NETWORK: &str = include_str!("../inventories/ovh-network.yaml");
const APP: &str = "module.eu.ovh_cloud_project_network_private.app";

#[test]
fn harmful_edits_are_refused() {
    let project = Project::generated(CREATED);
    for (from, to, code, advice) in [
        (
            "flavor: b3-16",
            "flavor: b3-32",
            "replace-unapproved",
            "add a pool under a new key",
        ),
        (
            "acme-archive",
            "acme-vault",
            "replace-unapproved",
            "buckets.archive",
        ),
        (
            "vlan: 42",
            "vlan: 44",
            "replace-unapproved",
            "kube_clusters.web",
        ),
        (
            "GRA11: 10.10.0.0/24",
            "GRA11: 10.10.0.0/23",
            "replace-unapproved",
            "databases.pg",
        ),
        (
            "        vlan: 42\n",
            "        vlan: 42\n        name: lan\n",
            "never-applied",
            "name",
        ),
        (
            "version: 1.30",
            "version: 1.30\n        plan: standard",
            "never-applied",
            "plan",
        ),
        ("version: 1.30", "version: 1.9", "never-applied", "version"),
        ("version: 17", "version: 16", "never-applied", "version"),
        (
            "nodes: 2",
            "nodes: 3",
            "never-applied",
            "change `plan` along with it",
        ),
        (
            "        network: app\n        allow: {",
            "        network: quiet\n        allow: {",
            "never-applied",
            "nodes",
        ),
        (
            "        databases: [app]\n",
            "",
            "removal-unapproved",
            "--destroy main:databases.pg.app_database",
        ),
    ] {
        project
            .copy()
            .edit(from, to)
            .refuses("generate", code)
            .says(advice);
    }
}

#[test]
fn harmless_edits_are_forecast() {
    let project = Project::generated(CREATED);
    let site = "module.eu_gra11.ovh_cloud_project";
    project
        .edit("nodes: 2", "nodes: 3")
        .edit("business", "enterprise");
    assert_eq!(
        project.forecast("generate"),
        [format!("update {site}_database.pg")]
    );
    project
        .edit("version: 1.30", "version: 1.31")
        .run("generate")
        .ok()
        .says("every node is reinstalled");
    project.edit("max: 5", "max: 9");
    assert_eq!(
        project.forecast("generate"),
        [format!("update {site}_kube_nodepool.web_burst")]
    );
    project.edit(
        "      quiet: {",
        "      calm: {renamed_from: quiet, name: quiet, ",
    );
    assert!(
        project
            .forecast("generate")
            .iter()
            .map(|line| &line[..4])
            .eq(["move"; 2])
    );
}

#[test]
fn a_private_network_loses_a_region_only_when_that_is_destroyed() {
    let original = Project::generated(NETWORK);
    let deleted = [
        format!("destroy {APP}"),
        format!("destroy module.eu_sbg5.{SUBNET}"),
        format!("update {APP}"),
    ];
    let sorted = |project: &Project, command: &str| {
        let mut lines = project.forecast(command);
        lines.sort();
        lines
    };
    let project = original.copy();
    project
        .edit("[GRA11, SBG5]", "[GRA11]")
        .edit(", SBG5: 10.11.0.0/24", "");
    project.refuses("generate", "region-deleted");
    project
        .refuses("generate --forget eu/SBG5", "region-deleted")
        .says("--forget private_networks.app");
    assert_eq!(sorted(&project, "generate --destroy eu/SBG5"), deleted);

    let project = original.copy();
    project
        .edit("in: all", "in: GRA11")
        .edit(", SBG5: 10.11.0.0/24", "");
    project
        .refuses("generate", "region-deleted")
        .says("--destroy main:private_networks.app@eu/SBG5");
    assert_eq!(
        sorted(
            &project,
            "generate --destroy main:private_networks.app@eu/SBG5"
        ),
        deleted
    );

    let project = original.copy();
    project.write(
        "inventory.yaml",
        NETWORK.split_once("    private_networks:").unwrap().0,
    );
    let forecast = project.forecast("generate --forget private_networks.app");
    assert!(
        forecast.iter().map(|line| &line[..6]).eq(["forget"; 3]),
        "{forecast:?}"
    );
    project.write("inventory.yaml", NETWORK);
    project.refuses("generate", "forgotten-returns");
}

#[test]
fn region_commands_keep_ranges_by_region_whole() {
    let project = Project::generated(NETWORK);
    project
        .run("region add eu DE1")
        .ok()
        .says("`private_networks.app.cidr` is 10.12.0.0/24 at eu/DE1");
    project.run("region remove eu SBG5 --destroy eu/SBG5").ok();
    assert!(!project.read("inventory.yaml").contains("SBG5"));
}

#[test]
fn review_catches_what_only_a_plan_shows() {
    let project = Project::generated(IMPORTED);
    let review = |address: &str, change| {
        let resource_type = address.split('.').nth(2).unwrap();
        let changes = [
            json!({"address": address, "mode": "managed", "type": resource_type, "change": change}),
        ];
        project.write(
            "plan.json",
            json!({"format_version": "1.2", "planned_values": {}, "resource_changes": changes})
                .to_string(),
        );
        project.run("review plan.json")
    };
    let regions = |after: &[&str]| json!({"actions": ["update"], "before": {"regions": ["GRA11", "SBG5"]}, "after": {"regions": after}});
    review(APP, regions(&["GRA11"]))
        .exits(1)
        .says("deletes a region of");
    review(APP, regions(&["DE1", "GRA11", "SBG5"])).ok();
    review(
        "module.eu.ovh_cloud_project.project",
        json!({"actions": ["create"]}),
    )
    .exits(1)
    .says("orders again");
    review(
        "module.eu_gra11.ovh_cloud_project_storage.assets",
        json!({"actions": ["create"]}),
    )
    .exits(1)
    .says("creates anew");
    let replaced = json!({"actions": ["delete", "create"], "replace_paths": [["flavor_name"]]});
    review(
        "module.eu_gra11.ovh_cloud_project_kube_nodepool.web_base",
        replaced,
    )
    .exits(1)
    .says("`flavor_name`");
}

//! A hand-written estate on the provider's older subnet type, adopted on the stand-in.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::ovh::root;
use crate::project::Project;
use crate::support::{Engine, Plan, Root, both_engines};

both_engines!(it_is_moved_and_then_gains_a_region, it_is_imported);

const INVENTORY: &str = "version: 1
name: acme
accounts:
  eu:
    cloud: ovh
    subsidiary: FR
    project: 1a1a1a1a1a1a4a1a1a1a1a1a1a1a1a1a
    auth_url: http://127.0.0.1:9/v3
    regions: [GRA11]
stacks:
  prod:
    preflight: false
";

const OLD_CODE: &str = r#"
terraform {
  required_providers {
    ovh = { source = "ovh/ovh" }
  }
}
locals {
  project    = "1a1a1a1a1a1a4a1a1a1a1a1a1a1a1a1a"
  network_id = ovh_cloud_project_network_private.net.regions_openstack_ids["GRA11"]
}
resource "ovh_cloud_project_network_private" "net" {
  service_name = local.project
  name         = "app"
  vlan_id      = 42
  regions      = ["GRA11"]
}
resource "ovh_cloud_project_network_private_subnet" "net" {
  service_name = local.project
  network_id   = ovh_cloud_project_network_private.net.id
  region       = "GRA11"
  network      = "10.0.0.0/24"
  start        = "10.0.0.10"
  end          = "10.0.0.200"
  dhcp         = true
}
resource "ovh_cloud_project_gateway" "net" {
  service_name = local.project
  name         = "app"
  model        = "s"
  region       = "GRA11"
  network_id   = local.network_id
  subnet_id    = ovh_cloud_project_network_private_subnet.net.id
}
resource "ovh_cloud_project_kube" "k" {
  service_name       = local.project
  name               = "apps"
  region             = "GRA11"
  private_network_id = local.network_id
  nodes_subnet_id    = ovh_cloud_project_network_private_subnet.net.id
}
resource "ovh_cloud_project_database" "d" {
  service_name = local.project
  description  = "orders"
  engine       = "postgresql"
  version      = "16"
  plan         = "essential"
  flavor       = "db1-4"
  nodes {
    region     = "GRA"
    network_id = local.network_id
    subnet_id  = ovh_cloud_project_network_private_subnet.net.id
  }
}
"#;

const CLUSTER: &str = "ovh_cloud_project_kube.apps";
const SUBNET: &str = "ovh_cloud_project_network_private_subnet.app_subnet";

/// What the stand-in answers while the network reaches these regions.
fn answers(ids: &Value) -> Value {
    let uuid = |number: u32| format!("{number:08x}-0000-4000-8000-000000000000");
    json!({
        "ovh_cloud_project_network_private": {"id": "pn-000001_42", "regions_openstack_ids": ids},
        "data.ovh_cloud_project_network_private": {"regions_openstack_ids": ids},
        "ovh_cloud_project_network_private_subnet": {"id": uuid(1)},
        "ovh_cloud_project_gateway": {"id": uuid(2)},
        "ovh_cloud_project_kube": {"id": uuid(3), "kube_proxy_mode": "iptables",
            "version": "1.31", "plan": "free", "update_policy": "ALWAYS_UPDATE"},
        "ovh_cloud_project_database": {"id": uuid(4)},
    })
}

fn in_gra11() -> Value {
    answers(&json!({"GRA11": "uuid-GRA11"}))
}

fn adopted(engine: Engine, flags: &str) -> Project {
    let project = Project::new(INVENTORY);
    project.write("old/main.tf", OLD_CODE);
    let old = Root::new(engine, project.path("old")).on_stand_in(&in_gra11());
    old.apply();
    project.write("old.json", old.state().to_string());
    project.run(&format!("adopt --state old.json {flags}")).ok();
    assert!(project.read("inventory.yaml").contains("subnet_type: v1"));
    project
}

fn verbs(plan: &Plan) -> BTreeSet<&'static str> {
    plan.actions().into_values().flatten().collect()
}

fn change<'a>(plan: &'a Plan, site: &str, resource: &str) -> &'a Value {
    let address = format!("module.{site}.{resource}");
    let mut changes = plan.json["resource_changes"].as_array().unwrap().iter();
    &changes.find(|it| it["address"] == address).unwrap()["change"]
}

fn it_is_moved_and_then_gains_a_region(engine: Engine) {
    let project = adopted(engine, "");
    project.write("terraform/prod/terraform.tfstate", project.read("old.json"));
    let first = root(engine, &project, "prod", &in_gra11());
    first.lint();
    // The stand-in replaces nothing, so an update might be a replacement in the cloud.
    assert_eq!(verbs(&first.apply()), BTreeSet::from(["move"]));
    assert!(first.plan().is_empty());

    project.run("region add eu SBG5 --like GRA11").ok();
    let second = root(engine, &project, "prod", &in_gra11());
    let plan = second.plan();
    for (address, verbs) in plan.actions() {
        let is_new = address.starts_with("module.eu_sbg5.") && verbs.contains("create");
        let is_network = address.starts_with("module.eu.") && verbs == BTreeSet::from(["update"]);
        assert!(is_new || is_network, "{address}: {verbs:?}");
    }
    let subnet = &change(&plan, "eu_sbg5", SUBNET)["after"];
    assert_eq!(
        ["network_id", "region", "network", "start", "end"].map(|name| &subnet[name]),
        [
            "pn-000001_42",
            "SBG5",
            "10.0.1.0/24",
            "10.0.1.10",
            "10.0.1.200"
        ]
    );
    let cluster = change(&plan, "eu_sbg5", CLUSTER);
    assert_eq!(cluster["after_unknown"]["private_network_id"], true);
    second.apply_plan(&plan);

    // The stand-in never learns the new region's ID, so the recipe is tried in an empty state.
    std::fs::remove_file(project.path("terraform/prod/terraform.tfstate")).unwrap();
    let both = answers(&json!({"GRA11": "uuid-GRA11", "SBG5": "uuid-SBG5"}));
    let fresh = root(engine, &project, "prod", &both);
    fresh.apply();
    let plan = fresh.plan();
    assert!(plan.is_empty(), "{plan:?}");
    let cluster = &change(&plan, "eu_sbg5", CLUSTER)["after"];
    assert_eq!(cluster["private_network_id"], "uuid-SBG5");
}

fn it_is_imported(engine: Engine) {
    let project = adopted(engine, "--import");
    let plan = root(engine, &project, "prod", &in_gra11()).plan();
    // The stand-in reads no argument back, so it shows updates.
    assert_eq!(verbs(&plan), BTreeSet::from(["import", "update"]));
    let subnet = change(&plan, "eu_gra11", SUBNET);
    assert_eq!(
        subnet["importing"]["id"],
        "1a1a1a1a1a1a4a1a1a1a1a1a1a1a1a1a/pn-000001_42/00000001-0000-4000-8000-000000000000"
    );
    let cluster = &change(&plan, "eu_gra11", CLUSTER)["after"];
    assert_eq!(cluster["private_network_id"], "uuid-GRA11");
}

//! Hand-written estates, applied on the lab and then adopted.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Value, json};

use crate::estate::{Estate, Forecast, actions};
use crate::project::Project;
use crate::support::{Engine, Plan, Root, both_engines};

both_engines!(
    a_flat_estate,
    modules_over_two_realms,
    copies_with_ports_and_boot_volumes,
    a_generated_estate,
    every_ovh_kind,
    every_ibm_kind,
    a_removed_type_cannot_be_planned_until_it_is_taken_out,
);

const ACCOUNTS: &str = "version: 1
name: acme
accounts:
  eu:
    cloud: ovh
    subsidiary: FR
    project: 1a1a1a1a1a1a4a1a1a1a1a1a1a1a1a1a
    regions: [GRA11, SBG5]
  us:
    cloud: ovh
    subsidiary: US
    project: 2b2b2b2b2b2b4b2b2b2b2b2b2b2b2b2b
    regions: [US-EAST-VA-1]
stacks:
  main: {}
";

fn a_flat_estate(engine: Engine) {
    let inventory = hand_written(engine, "flat", &["main.tf"]);
    assert!(
        inventory.contains("floating_ip: server") && inventory.contains("router: true"),
        "{inventory}"
    );
}

fn modules_over_two_realms(engine: Engine) {
    let inventory = hand_written(engine, "modules", &["main.tf", "site/main.tf"]);
    assert_eq!(inventory.matches("in: all").count(), 4, "{inventory}");
}

fn copies_with_ports_and_boot_volumes(engine: Engine) {
    let inventory = hand_written(engine, "counted", &["main.tf"]);
    assert!(
        inventory.contains("keep: true") && inventory.contains("node-{copy}-eth0"),
        "{inventory}"
    );
}

fn a_generated_estate(engine: Engine) {
    let mut estate = Estate::generated(engine, Project::example("openstack"));
    let root = estate.root("main");
    root.apply();
    let state = root.state();
    let inventory = estate.project.read("inventory.yaml");
    let (accounts, _) = inventory.split_once("  main:").unwrap();
    estate.project = Project::new(&format!("{accounts}  main: {{}}\n"));
    adopt(&estate.project, &state, "");
    estate
        .project
        .write("terraform/main/terraform.tfstate", state.to_string());
    let plan = estate.root("main").plan();
    // More is protected once it is adopted, so the guard gains keys.
    let guard_only_grows = plan
        .actions_with_guard()
        .values()
        .flatten()
        .all(|action| *action == "create");
    assert!(
        plan.actions().is_empty() && guard_only_grows,
        "{plan:?}\n{}",
        estate.project.read("inventory.yaml")
    );
}

fn every_ovh_kind(engine: Engine) {
    let ids = json!({"GRA11": "0000000a-0000-4000-8000-000000000000", "EU-WEST-PAR": "0000000b-0000-4000-8000-000000000000"});
    let values = json!({
        "ovh_cloud_project_network_private": {"regions_openstack_ids": ids},
        "ovh_vrack": {"id": "pn-000001", "service_name": "pn-000001"},
        "ovh_cloud_project": {"project_id": "4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d"},
        "ovh_cloud_project_kube": {"plan": "free", "version": "1.33", "update_policy": "ALWAYS_UPDATE", "kube_proxy_mode": "iptables"},
    });
    // The stand-in would give both networks the same IDs.
    let inventory: String = include_str!("../inventories/ovh-created.yaml")
        .split_inclusive('\n')
        .filter(|line| !line.contains("quiet:"))
        .collect();
    let adopted = on_the_stand_in(engine, &inventory, "main", &values);
    for kind in [
        "vracks",
        "private_networks",
        "kube_clusters",
        "databases",
        "buckets",
        "projects",
        "project_users",
        "registries",
        "dns_records",
    ] {
        assert!(
            adopted.contains(&format!("    {kind}:")),
            "no {kind} in:\n{adopted}"
        );
    }
    assert!(
        !adopted.contains("    resources:")
            && adopted.contains("{app: read-write, cdn: read-only}"),
        "{adopted}"
    );
}

fn every_ibm_kind(engine: Engine) {
    let values = json!({"data.ibm_iam_account_settings": {"account_id": "0123456789abcdef0123456789abcdef"},
        "data.ibm_is_images": {"images": [{"id": "r006-0000000a-0000-4000-8000-000000000000", "status": "available"}]}});
    let adopted = on_the_stand_in(
        engine,
        include_str!("../inventories/ibm.yaml"),
        "created",
        &values,
    );
    for kind in [
        "vpcs",
        "ssh_keys",
        "vpc_instances",
        "secrets_managers",
        "vpc_clusters",
    ] {
        assert!(
            adopted.contains(&format!("    {kind}:")),
            "no {kind} in:\n{adopted}"
        );
    }
}

/// Applies a generated stack, adopts its state into an empty one, and returns that inventory.
fn on_the_stand_in(engine: Engine, inventory: &str, stack: &str, values: &Value) -> String {
    let root = |project: &Project| crate::ovh::root(engine, project, stack, values);
    let generated = Project::generated(inventory);
    let old = root(&generated);
    old.apply();
    let (state, (accounts, _)) = (old.state(), inventory.split_once("stacks:").unwrap());
    let project = Project::new(&format!(
        "{accounts}stacks:\n  {stack}:\n    preflight: false\n"
    ));
    adopt(&project, &state, "--forget-rest");
    project.write(
        &format!("terraform/{stack}/terraform.tfstate"),
        state.to_string(),
    );
    let (plan, adopted) = (root(&project).plan(), project.read("inventory.yaml"));
    let is_harmless = |action: &&str| ["move", "forget"].contains(action);
    assert!(
        plan.actions().values().flatten().all(is_harmless),
        "{plan:#?}\n{}\n{adopted}",
        plan.text
    );
    adopted
}

fn a_removed_type_cannot_be_planned_until_it_is_taken_out(engine: Engine) {
    let estate = Estate::on_lab(engine, Project::new(ACCOUNTS));
    let host = if engine == Engine::Tofu {
        "opentofu.org"
    } else {
        "terraform.io"
    };
    let state = json!({"version": 4, "terraform_version": "1.5.7", "serial": 1, "lineage": "old", "resources": [{
        "mode": "managed", "type": "openstack_blockstorage_volume_v2", "name": "old",
        "provider": format!("provider[\"registry.{host}/terraform-provider-openstack/openstack\"]"),
        "instances": [{"attributes": {"id": "0000000a-0000-4000-8000-000000000000", "region": "GRA11", "tenant_id": estate.eu.project}}],
    }]});
    adopt(&estate.project, &state, "--forget-rest");
    estate
        .project
        .write("terraform/main/terraform.tfstate", state.to_string());
    let root = estate.root("main");
    assert!(
        root.try_plan()
            .unwrap_err()
            .contains("openstack_blockstorage_volume_v2")
    );
    root.run(&["state", "rm", "openstack_blockstorage_volume_v2.old"])
        .expect_ok();
    assert!(root.plan().is_empty());
}

/// Applies an estate by hand, adopts it both ways, and returns the inventory.
fn hand_written(engine: Engine, name: &str, files: &[&str]) -> String {
    let estate = Estate::on_lab(engine, Project::new(ACCOUNTS));
    let old = Project::empty();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/e2e/estates")
        .join(name);
    files
        .iter()
        .for_each(|file| old.write(file, std::fs::read(folder.join(file)).unwrap()));
    old.write(
        "clouds.yaml",
        estate.eu.clouds_yaml("eu") + &estate.us.as_ref().unwrap().clouds_yaml_entry("us"),
    );
    let root = Root::new(engine, old.path(""));
    root.apply();
    let state = root.state();

    let split = estate.project.copy();
    adopt(&split, &state, "--import");
    settles(&estate.root_of(&split, "main"), &["import", "update"]);

    let forecast = Forecast::of(&adopt(&estate.project, &state, "--forget-rest"), "main");
    estate
        .project
        .write("terraform/main/terraform.tfstate", state.to_string());
    let root = estate.root("main");
    root.lint();
    let plan = settles(&root, &["move", "forget", "update"]);
    let mut planned = actions(&plan);
    for (address, words) in &mut planned {
        if words.remove("update") {
            assert_eq!(
                changed_arguments(&plan, address),
                ["enable_online_resize"],
                "{address}"
            );
        }
    }
    assert_eq!(planned, forecast.actions);
    estate.review("main", &plan).ok();

    // The old addresses and providers go, and nothing comes of it.
    estate.prune("main").ok();
    assert!(!estate.project.has("terraform/main/moved.tf"));
    assert!(root.plan().is_empty());
    estate.project.read("inventory.yaml")
}

fn adopt(project: &Project, state: &Value, flag: &str) -> Value {
    let arguments: Vec<&str> = ["adopt", "--state", "-", "--format", "json"]
        .into_iter()
        .chain(flag.split_whitespace())
        .collect();
    let run = project
        .run_with(&arguments, &state.to_string())
        .ok()
        .never_says("FAKE-SECRET");
    assert!(
        project
            .tree()
            .values()
            .all(|text| !text.contains("FAKE-SECRET"))
    );
    project.run("generate --check").ok();
    run.json()
}

/// Applies a plan that does only what is allowed, after which there is nothing to do.
#[track_caller]
fn settles(root: &Root, allowed: &[&str]) -> Plan {
    let plan = root.plan();
    let done: BTreeSet<&str> = plan.actions().into_values().flatten().collect();
    assert!(
        done.contains(allowed[0]) && done.iter().all(|action| allowed.contains(action)),
        "{plan:#?}\n{}",
        plan.text
    );
    // To the plan, a rebuild is an update.
    for address in plan.actions().keys() {
        assert!(
            changed_arguments(&plan, address)
                .iter()
                .all(|name| !name.starts_with("image_")),
            "{}",
            plan.text
        );
    }
    root.apply_plan(&plan);
    let again = root.plan();
    assert!(again.is_empty(), "{}", again.text);
    plan
}

fn changed_arguments<'a>(plan: &'a Plan, address: &str) -> Vec<&'a str> {
    let changes = plan.json["resource_changes"].as_array().unwrap();
    let change = &changes
        .iter()
        .find(|change| change["address"] == address)
        .unwrap()["change"];
    let after = change["after"].as_object().into_iter().flatten();
    after
        .filter(|(name, value)| change["before"][name] != **value)
        .map(|(name, _)| name.as_str())
        .collect()
}

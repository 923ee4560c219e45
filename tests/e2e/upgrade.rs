//! Projects that an earlier release wrote, and that were applied, plan nothing after an upgrade.

mod interface;
mod release;

use serde_json::{Value, json};

use crate::estate::{EU, Estate};
use crate::project::{Project, assert_has};
use crate::support::{Engine, Root, both_engines};
use crate::{ibm, ovh};
use release::{example, test_inventory};

both_engines!(
    examples_on_the_lab,
    a_boot_volume_on_a_network_that_is_looked_up,
    the_stored_project_with_its_history,
    ovh_kinds_on_the_stand_in,
    ibm_kinds_on_the_stand_in,
);

#[track_caller]
fn upgrades_to_an_empty_plan(project: &Project, stacks: &[&str], root: impl Fn(&str) -> Root) {
    release::run(project, "generate");
    for stack in stacks {
        let local = "terraform {\n  backend \"local\" {}\n}\n";
        project.write(&format!("terraform/{stack}/local_override.tf"), local);
        assert!(!root(stack).apply().is_empty());
    }
    assert_eq!(project.forecast("generate"), [""; 0]);
    for stack in stacks {
        let plan = root(stack).plan();
        assert!(plan.is_empty(), "{stack}: {plan:?}");
    }
}

/// OpenStack is the lab, and the OVHcloud API the stand-in with these values.
#[track_caller]
fn upgrades_on_the_lab(estate: &Estate, stack: &str, values: &Value) {
    let keys = ["application_key", "application_secret", "consumer_key"];
    let invented = keys.map(|key| (format!("TF_VAR_eu_{key}"), "invented"));
    upgrades_to_an_empty_plan(&estate.project, &[stack], |stack| {
        let root = estate.root(stack).envs(invented.clone());
        root.on_stand_in(values)
    });
}

/// Makes a network with a subnet behind the engine's back, and returns its ID.
fn network(estate: &Estate, name: &str) -> Value {
    let post = |path: &str, body| estate.eu.api("GRA11", "neutron", "POST", path, Some(body));
    let made = post("/v2.0/networks", json!({"network": {"name": name}}));
    let id = &made["network"]["id"];
    let subnet = json!({"network_id": id, "ip_version": 4, "cidr": "10.1.0.0/24"});
    post("/v2.0/subnets", json!({"subnet": subnet}));
    id.clone()
}

fn examples_on_the_lab(engine: Engine) {
    for (name, stack) in [
        ("us-keypairs", "main"),
        ("retired-image", "main"),
        ("openstack", "main"),
        ("ovh-eu-us", "prod"),
        ("fleet", "prod"),
    ] {
        upgrades_on_the_lab(&Estate::on_lab(engine, example(name)), stack, &json!({}));
    }
}

fn a_boot_volume_on_a_network_that_is_looked_up(engine: Engine) {
    let estate = Estate::on_lab(engine, example("multiattach-boot"));
    network(&estate, "office-net");
    upgrades_on_the_lab(&estate, "main", &json!({}));
}

fn the_stored_project_with_its_history(engine: Engine) {
    let project = Project::new(include_str!("../stored/1/inventory.yaml"));
    // The lab's URL is added on a line of its own, with no comma before it.
    project.edit(
        &format!("{{cloud: ovh, subsidiary: FR, project: {EU}, regions: [GRA11]}}"),
        &format!("\n    cloud: ovh\n    subsidiary: FR\n    project: {EU}\n    regions: [GRA11]"),
    );
    let estate = Estate::on_lab(engine, project);
    let lock = include_str!("../stored/1/scaffold.lock")
        .replace(EU, &estate.eu.project)
        .replace(
            "https://auth.cloud.ovh.net",
            estate.eu.auth_url.trim_end_matches("/v3"),
        );
    estate.project.write("scaffold.lock", lock);
    // The lab's project has another ID, which the lock's digests do not hold.
    let entries = ["instances.web", "private_networks.app", "vracks.core"];
    let flags = entries.map(|entry| format!(" --unapplied prod:{entry}"));
    release::run(&estate.project, &format!("generate{}", flags.concat()));
    assert_has(&estate.project.read("terraform/prod/moved.tf"), "v3.data\n");
    assert_has(&estate.project.read("terraform/prod/removed.tf"), "eu_sbg5");
    let ids = json!({"regions_openstack_ids": {"GRA11": network(&estate, "app")}});
    let values = json!({
        "ovh_cloud_project_network_private": ids,
        "data.ovh_cloud_project_network_private": ids,
    });
    upgrades_on_the_lab(&estate, "prod", &values);
}

fn ovh_kinds_on_the_stand_in(engine: Engine) {
    let (kubernetes, vrack) = (example("kubernetes-app"), example("vrack-import"));
    kubernetes.edit("    backend: *state\n", "    preflight: false\n");
    vrack.edit("  main:\n", "  main:\n    preflight: false\n");
    // Without these two values, the real provider crashes on the first release's code, or never
    // reaches an empty plan. Later releases fill them in; see docs/upgrading.md.
    let every_kind = test_inventory("ovh-created");
    every_kind.edit("{key: burst,", "{key: burst, value: '',");
    every_kind.edit(
        "plan: medium\n        allow: [192.0.2.0/24]",
        "plan: medium\n        allow: {office: 192.0.2.0/24}",
    );
    let values = ovh::reaching(&["GRA11", "EU-WEST-PAR"]);
    for (project, stacks) in [
        (kubernetes, &["staging", "production"][..]),
        (vrack, &["main"]),
        (every_kind, &["main"]),
    ] {
        upgrades_to_an_empty_plan(&project, stacks, |stack| {
            ovh::root(engine, &project, stack, &values)
        });
    }
}

fn ibm_kinds_on_the_stand_in(engine: Engine) {
    let ingress = example("private-ingress");
    ingress.edit(
        "ingress_secrets:",
        "ingress_wait: 0s\n        ingress_secrets:",
    );
    for (project, stack) in [(ingress, "main"), (test_inventory("ibm"), "created")] {
        upgrades_to_an_empty_plan(&project, &[stack], |stack| {
            ibm::root(engine, &project, stack, json!({}))
        });
    }
}

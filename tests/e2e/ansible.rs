//! The output `ansible_inventory`, read by the real Ansible.

use serde_json::json;

use crate::estate::Estate;
use crate::inventories::with_stack;
use crate::project::Project;
use crate::support::{AnsibleInventory, Engine, Root, both_engines};

both_engines!(
    two_sites_on_the_lab_are_read,
    ibm_instances_are_read_and_so_are_none
);

const STACK: &str = "ansible: true
defaults:
  instances: {in: all, flavor: d2-2, image: Debian 12, networks: [lan]}
networks:
  lan: {in: all, cidr: 10.1.0.0/24, router: true, per_region: {SBG5: {cidr: 10.2.0.0/24}}}
instances:
  jump-host: {in: GRA11, floating_ip: true}
  node: {copies: 2, per_region: {SBG5: {copies: 1}}}
  spare: {copies: 0}";

const ON_IBM: &str = "version: 1
name: acme
accounts:
  cloud: {cloud: ibm, regions: [us-south]}
stacks:
  none: {ansible: true, preflight: false}
  some:
    ansible: true
    preflight: false
    vpcs:
      apps: {subnets: {one: {zone: 1, cidr: 10.10.0.0/24}}}
    vpc_instances:
      web: {vpc: apps, profile: bx2-2x8, image: ubuntu}
";

fn two_sites_on_the_lab_are_read(engine: Engine) {
    let inventory = with_stack(STACK).replace("[GRA11]", "[GRA11, SBG5]");
    let estate = Estate::generated(engine, Project::new(&inventory));
    let root = estate.root("prod");
    root.lint();
    root.apply();
    let read = AnsibleInventory::of(&root);
    assert_eq!(
        json!(read.groups),
        json!({
            "eu_gra11": ["jump-host.eu-gra11", "node-1.eu-gra11", "node-2.eu-gra11"],
            "eu_sbg5": ["node-1.eu-sbg5"],
            "jump_host": ["jump-host.eu-gra11"],
            "node": ["node-1.eu-gra11", "node-1.eu-sbg5", "node-2.eu-gra11"],
        })
    );
    let floating = estate.eu.names("GRA11", "floatingips");
    assert!(floating.contains_key(&read.addresses["jump-host.eu-gra11"]));
    let outputs = root.outputs();
    for (host, site, label, range) in [
        ("node-1.eu-gra11", "eu/GRA11", "node_1", "10.1.0."),
        ("node-2.eu-gra11", "eu/GRA11", "node_2", "10.1.0."),
        ("node-1.eu-sbg5", "eu/SBG5", "node_1", "10.2.0."),
    ] {
        assert!(read.addresses[host].starts_with(range), "{read:?}");
        assert_eq!(
            outputs["instances"][site][label]["ipv4"],
            read.addresses[host]
        );
    }
}

fn ibm_instances_are_read_and_so_are_none(engine: Engine) {
    let project = Project::generated(ON_IBM);
    let values = json!({
        "data.ibm_is_images": {"images": [{"id": "r006-ubuntu", "name": "ubuntu", "status": "available"}]},
    });
    let [none, some] = ["none", "some"].map(|stack| {
        let root = Root::new(engine, project.path(&format!("terraform/{stack}")))
            .env("TF_VAR_cloud_api_key", "invented")
            .on_stand_in(&values);
        root.lint();
        root.apply();
        root
    });
    // The stand-in computes nothing inside a block, so the state is given what the API would say.
    let mut state = some.state();
    for resource in state["resources"].as_array_mut().unwrap() {
        if resource["type"] == "ibm_is_instance" {
            let attachments =
                &mut resource["instances"][0]["attributes"]["primary_network_attachment"];
            attachments[0]["primary_ip"] = json!([{"address": "10.10.0.4"}]);
        }
    }
    project.write("terraform/some/terraform.tfstate", state.to_string());
    some.apply();
    let [none, some] = [&none, &some].map(AnsibleInventory::of);
    assert!(none.addresses.is_empty() && none.groups.is_empty());
    let host = "web.cloud-us-south";
    assert_eq!(json!(some.addresses), json!({host: "10.10.0.4"}));
    assert_eq!(
        json!(some.groups),
        json!({"cloud_us_south": [host], "web": [host]})
    );
}

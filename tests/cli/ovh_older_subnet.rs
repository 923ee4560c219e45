//! Private networks whose subnets are of the provider's older type.

use serde_json::{Value, json};

use crate::adopt::{project, resource, stack, uuid};
use crate::project::{Project, assert_has};

const EU: &str = "1a1a1a1a1a1a4a1a1a1a1a1a1a1a1a1a";
const ADOPT: &str = "adopt --state old.json";
const NETWORK: &str = "pn-000001_42";
const SUBNET: &str = "ovh_cloud_project_network_private_subnet.app_subnet";
const GRA11: &str = "terraform/prod/modules/eu_gra11/main.tf";

fn in_project(address: &str, mut attributes: Value) -> Value {
    attributes["service_name"] = EU.into();
    resource(&format!("ovh_cloud_project_{address}"), attributes)
}

fn with(mut resource: Value, name: &str, value: impl Into<Value>) -> Value {
    resource["instances"][0]["attributes"][name] = value.into();
    resource
}

fn network(regions: &[&str]) -> Value {
    in_project(
        "network_private.net",
        json!({"id": NETWORK, "name": "app", "vlan_id": 42, "regions": regions,
            "regions_openstack_ids": {"GRA11": uuid(1), "SBG5": uuid(2)}}),
    )
}

/// It hands out `10.0.THIRD.10` to `10.0.THIRD.200`.
fn subnet(number: u32, region: &str, third: u8) -> Value {
    in_project(
        &format!("network_private_subnet.s{number}"),
        json!({"id": uuid(number), "network_id": NETWORK, "region": region, "network": "10.0.0.0/16",
            "start": format!("10.0.{third}.10"), "end": format!("10.0.{third}.200"), "dhcp": true, "no_gateway": false}),
    )
}

/// A network in GRA11, with a gateway, an instance, a cluster and a database.
fn estate() -> Vec<Value> {
    vec![
        network(&["GRA11"]),
        subnet(11, "GRA11", 1),
        in_project(
            "gateway.out",
            json!({"id": uuid(20), "name": "app", "model": "s", "region": "GRA11", "network_id": uuid(1), "subnet_id": uuid(11)}),
        ),
        resource(
            "openstack_compute_instance_v2.web",
            json!({"id": uuid(21), "name": "web", "region": "GRA11", "flavor_name": "d2-2", "image_id": uuid(900),
                "image_name": "Debian 12", "network": [{"name": "app", "uuid": uuid(1), "port": ""}]}),
        ),
        in_project(
            "kube.k",
            json!({"id": uuid(22), "name": "apps", "region": "GRA11", "private_network_id": uuid(1), "nodes_subnet_id": uuid(11)}),
        ),
        in_project(
            "database.d",
            json!({"id": uuid(23), "description": "orders", "engine": "postgresql", "version": "16", "plan": "essential",
                "flavor": "db1-4", "nodes": [{"region": "GRA", "network_id": uuid(1), "subnet_id": uuid(11)}]}),
        ),
    ]
}

fn adopted(resources: &[Value]) -> Project {
    let project = project(resources);
    project.run(ADOPT).ok();
    project
}

fn assert_named_by_key(project: &Project) {
    let stack = stack(project);
    assert_eq!(stack["instances"]["web"]["networks"], json!(["app"]));
    assert_eq!(stack["kube_clusters"]["apps"]["network"], "app");
    assert_eq!(stack["databases"]["orders"]["network"], "app");
    assert!(!stack.to_string().contains(&uuid(1)), "{stack}");
}

/// An inventory with `private_networks.app` in both regions, and these further fields.
fn written(fields: &str) -> Project {
    let project = project(&[]);
    let entry = format!("    private_networks:\n      app: {{in: all, {fields}}}\n");
    project.write("inventory.yaml", project.read("inventory.yaml") + &entry);
    project
}

const RANGES: &str = "cidr: {GRA11: 10.1.0.0/24, SBG5: 10.2.0.0/24}";

#[test]
fn it_is_moved_and_its_users_name_it_by_key() {
    let project = project(&estate());
    project.run(ADOPT).ok().says("Forecast: 6 to move.");
    assert_eq!(
        stack(&project)["private_networks"]["app"],
        json!({"in": "GRA11", "vlan": 42, "subnet_type": "v1", "cidr": "10.0.0.0/16",
            "pool": {"start": "10.0.1.10", "end": "10.0.1.200"}, "gateway": true})
    );
    assert_named_by_key(&project);
    let id = format!("try(var.eu_network_app_regions_openstack_ids[{SUBNET}.region], uuid())");
    for argument in ["private_network_id", "uuid", "network_id"] {
        assert_has(&project.read(GRA11), &format!(" {argument} = {id}"));
    }
    project.run("generate --check").ok();
}

#[test]
fn it_is_imported_by_ovhclouds_id_of_the_network() {
    let project = project(&estate());
    let run = project.run(&format!("{ADOPT} --import"));
    run.ok().says("Forecast: 6 to import.");
    assert_named_by_key(&project);
    assert_has(
        &project.read("terraform/prod/imports.tf"),
        &format!("{SUBNET} id = \"{EU}/{NETWORK}/{}\"", uuid(11)),
    );
}

#[test]
fn the_state_of_an_older_provider_will_do() {
    let mut estate = estate();
    let listed = json!([{"region": "GRA11", "openstackid": uuid(1)}]);
    estate[0] = with(network(&["GRA11"]), "regions_attributes", listed);
    estate[0] = with(estate[0].take(), "regions_openstack_ids", Value::Null);
    assert_named_by_key(&adopted(&estate));
}

#[test]
fn a_twin_gets_a_range_and_a_pool_of_its_own() {
    for flag in ["", "--import"] {
        let project = project(&estate());
        project.run(&format!("{ADOPT} {flag}")).ok();
        let forecast = project.forecast("region add eu DE1 --like GRA11");
        assert!(forecast.contains(&format!("create module.eu_de1.{SUBNET}")));
        assert_has(
            &project.read("terraform/prod/modules/eu_de1/main.tf"),
            r#"network = "10.1.0.0/16" start = "10.1.1.10" end = "10.1.1.200" dhcp = true"#,
        );
    }
}

#[test]
fn regions_keep_their_own_pools_and_switches() {
    let quiet = with(subnet(12, "SBG5", 2), "dhcp", false);
    let project = adopted(&[
        network(&["GRA11", "SBG5"]),
        subnet(11, "GRA11", 1),
        with(quiet, "no_gateway", true),
    ]);
    assert_eq!(
        stack(&project)["private_networks"]["app"]["per_region"]["SBG5"],
        json!({"pool": {"start": "10.0.2.10", "end": "10.0.2.200"}, "dhcp": false, "gateway": false})
    );
    project.run("region add eu DE1 --like SBG5").ok();
    assert_has(
        &project.read("terraform/prod/modules/eu_de1/main.tf"),
        r#"network = "10.1.0.0/16" start = "10.1.2.10" end = "10.1.2.200" no_gateway = true"#,
    );
}

#[test]
fn a_network_may_have_one_type_here_and_the_other_there() {
    let newer = in_project(
        "network_private_subnet_v2.s",
        json!({"id": uuid(12), "name": "app", "network_id": uuid(2), "region": "SBG5", "cidr": "10.9.0.0/24"}),
    );
    let project = adopted(&[network(&["GRA11", "SBG5"]), subnet(11, "GRA11", 1), newer]);
    let sites = &stack(&project)["private_networks"]["app"]["per_region"];
    assert_eq!(sites["GRA11"]["subnet_type"], "v1");
    assert_eq!(sites["SBG5"], json!({"cidr": "10.9.0.0/24"}));
}

#[test]
fn pools_that_overlap_already_get_only_a_warning() {
    let project = project(&[
        network(&["GRA11", "SBG5"]),
        subnet(11, "GRA11", 1),
        subnet(12, "SBG5", 1),
    ]);
    project.run(ADOPT).ok().says("hand out the same addresses");
    assert_eq!(stack(&project)["private_networks"]["app"]["in"], "all");
    written("cidr: 10.0.0.0/24, per_region: {GRA11: {subnet_type: v1}}")
        .refuses("generate", "address-clash");
}

#[test]
fn a_region_with_no_subnet_or_with_two_leaves_it_raw() {
    let first = subnet(11, "GRA11", 1);
    for estate in [
        vec![network(&["GRA11", "SBG5"]), first.clone()],
        vec![network(&["GRA11"]), first, subnet(12, "GRA11", 2)],
    ] {
        let stack = stack(&adopted(&estate));
        assert_eq!(stack["resources"].as_object().unwrap().len(), estate.len());
    }
}

#[test]
fn name_servers_need_the_newer_type() {
    let project = written(&format!("{RANGES}, subnet_type: v1, dns: [192.0.2.1]"));
    project
        .refuses("generate", "conflicting-keys")
        .says("takes no name servers");
    project.edit(", dns: [192.0.2.1]", "").run("check").ok();
    let by_region = "v1, per_region: {SBG5: {subnet_type: v2, dns: [192.0.2.1]}}";
    project.edit("v1", by_region).run("generate").ok();
}

#[test]
fn references_mean_the_same_from_another_stack() {
    let project = written(&format!("{RANGES}, subnet_type: v1"));
    let above = "  apps:
    needs: [prod]
    kube_clusters:
      apps: {in: GRA11, network: app, allow: [app]}
    outputs:
      network: {value: {ref: private_networks.app@GRA11.subnet.network_id}}
";
    project.write("inventory.yaml", project.read("inventory.yaml") + above);
    project.run("generate").ok();
    let code = project.read("terraform/apps/modules/eu_gra11/main.tf");
    assert_has(
        &code,
        "try(var.prod_eu_network_app_regions_openstack_ids[var.prod_eu_gra11_network_app_subnet_region], uuid())",
    );
    assert_has(&code, "[var.prod_eu_gra11_network_app_subnet_network]");
}

#[test]
fn the_type_does_not_change_under_an_instance() {
    for (from, to) in [("v1", "v2"), ("v2", "v1")] {
        let project = written(&format!("{RANGES}, subnet_type: {from}"));
        let unused = project.copy();
        unused.run("generate").ok();
        unused.edit(from, to).run("generate").ok();

        let web = "    instances:\n      web: {in: GRA11, flavor: d2-2, image: Debian 12, networks: [app]}\n";
        project.write("inventory.yaml", project.read("inventory.yaml") + web);
        project.run("generate").ok();
        project
            .edit(from, to)
            .refuses("generate", "replace-unapproved")
            .says("cannot be while `instances.web` uses it")
            .says("--replace prod:instances.web");
        project.run("generate --replace prod:instances.web").ok();
    }
}

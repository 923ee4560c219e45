//! Edits that users have reported to fail or go stale, each applied by the way through that scaffold offers.

use serde_json::{Value, json};

use crate::estate::Estate;
use crate::inventories::with_stack;
use crate::project::Project;
use crate::support::{Engine, both_engines};

both_engines!(
    what_is_bound_to_a_port_or_a_volume_follows_it,
    a_route_is_replaced_with_its_interface
);

const VM: &str = "flavor: d2-2, image: Debian 12";

fn applied(engine: Engine, lines: &str) -> Estate {
    let lan = "networks:\n  lan: {cidr: 10.1.0.0/24, router: true}\n";
    let estate = Estate::on_lab(engine, Project::new(&with_stack(&format!("{lan}{lines}"))));
    estate
        .project
        .write("boot.sh", "route add {range}\n".repeat(100));
    settle(&estate, "generate");
    estate
}

#[track_caller]
fn settle(estate: &Estate, command: &str) {
    estate.change("prod", command);
    let plan = estate.root("prod").plan();
    assert!(plan.is_empty(), "{plan:?}");
}

fn neutron(estate: &Estate, path: &str) -> Value {
    let path = format!("/v2.0{path}?project_id={}", estate.eu.project);
    estate.eu.api("GRA11", "neutron", "GET", &path, None)
}

/// Beside the edits, it holds the valid neighbour of each value that `check` refuses.
fn what_is_bound_to_a_port_or_a_volume_follows_it(engine: Engine) {
    let estate = applied(engine, &format!(
        "security_groups:
  pair: {{rules: [{{protocol: 112, from: 10.1.0.0/24}}]}}
volumes:
  ledger: {{size: 1, type: classic}}
instances:
  blue: {{{VM}, ports: true, floating_ip: true, networks: [{{network: lan, ip: 10.1.0.50}}], volumes: [ledger]}}
  green:
    {{{VM}, ports: true, networks: [lan], security_groups: [pair], volumes: [],
     user_data: {{format: {{file: boot.sh}}, with: {{range: {{ref: networks.lan.subnet.cidr}}}}}},
     parts: {{lan_port: {{args: {{port_security_enabled: false, security_group_ids: null}}}}}}}}"
    ));
    let (project, cloud) = (&estate.project, &estate.eu);
    let port = format!("/ports/{}", cloud.names("GRA11", "ports")["blue-lan"]);
    let pairs = json!({"port": {"allowed_address_pairs": [{"ip_address": "10.1.0.99"}]}});
    cloud.api(
        "GRA11",
        "neutron",
        "PUT",
        &format!("/v2.0{port}"),
        Some(pairs),
    );

    project
        .edit("0.50", "0.51")
        .edit("[ledger]", "[was]")
        .edit("[]", "[ledger]")
        .edit("[was]", "[]");
    settle(&estate, "generate");
    assert_eq!(
        neutron(&estate, "/floatingips")["floatingips"][0]["fixed_ip_address"],
        "10.1.0.51"
    );
    assert_eq!(
        neutron(&estate, &port)["port"]["allowed_address_pairs"][0]["ip_address"],
        "10.1.0.99"
    );
    let green = format!("/servers/{}", cloud.names("GRA11", "servers")["green"]);
    let green = cloud.api("GRA11", "nova", "GET", &green, None);
    assert_eq!(
        green["server"]["os-extended-volumes:volumes_attached"][0]["id"],
        cloud.names("GRA11", "volumes")["ledger"]
    );
}

fn a_route_is_replaced_with_its_interface(engine: Engine) {
    let estate = applied(
        engine,
        "resources:
  office:
    type: openstack_networking_router_route_v2
    args:
      router_id: {ref: networks.lan.router.id}
      destination_cidr: 172.16.0.0/16
      next_hop: 10.1.0.200
      depends_on: [{ref: networks.lan.router_interface}]",
    );
    estate
        .project
        .edit("/24", "/23")
        .refuses("generate", "replace-unapproved");
    settle(&estate, "generate --replace resources.office");
    assert_eq!(
        neutron(&estate, "/routers")["routers"][0]["routes"][0]["nexthop"],
        "10.1.0.200"
    );
}

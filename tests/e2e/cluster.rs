//! `examples/cluster`, and the kinds that clusters need, on the lab.

use std::collections::BTreeSet;
use std::io::{Read, Write};
use std::net::TcpListener;

use serde_json::{Value, json};

use crate::estate::Estate;
use crate::imported::imported;
use crate::inventories::with_stack;
use crate::project::Project;
use crate::support::{AnsibleInventory, Engine, Tenant, both_engines};

both_engines!(
    a_cluster_applies_imports_and_survives_edits,
    a_new_image_rebuilds_no_server,
    a_port_and_an_address_outlive_their_server,
    an_address_and_a_router_become_entries
);

const REGION: &str = "GRA11";

fn list(tenant: &Tenant, service: &str, path: &str, name: &str) -> Vec<Value> {
    let answer = tenant.api(REGION, service, "GET", path, None);
    answer[name].as_array().unwrap().clone()
}

fn port(tenant: &Tenant, id: &str) -> Value {
    tenant.api(REGION, "neutron", "GET", &format!("/v2.0/ports/{id}"), None)["port"].clone()
}

/// The ID of the server that a floating IP leads to, by the cloud's word.
fn server_behind(tenant: &Tenant, address: &Value) -> Value {
    let all = list(tenant, "neutron", "/v2.0/floatingips", "floatingips");
    let found = all.iter().find(|it| it["floating_ip_address"] == *address);
    port(tenant, found.unwrap()["port_id"].as_str().unwrap())["device_id"].clone()
}

/// Each pool's members must be the nodes, at the addresses that they have now.
#[track_caller]
fn assert_members_are_nodes(tenant: &Tenant, count: usize) {
    let servers = list(tenant, "nova", "/servers/detail", "servers");
    let addresses = servers.iter().map(|it| &it["addresses"]["work"][0]["addr"]);
    let nodes: BTreeSet<&str> = addresses.filter_map(Value::as_str).collect();
    let pools = list(tenant, "octavia", "/v2/lbaas/pools", "pools");
    assert_eq!((nodes.len(), pools.len()), (count, 2));
    for pool in pools {
        let path = format!("/v2/lbaas/pools/{}/members", pool["id"].as_str().unwrap());
        let members = list(tenant, "octavia", &path, "members");
        let members = members.iter().map(|it| it["address"].as_str().unwrap());
        assert_eq!(members.collect::<BTreeSet<_>>(), nodes);
    }
}

fn a_cluster_applies_imports_and_survives_edits(engine: Engine) {
    let mut estate = Estate::on_lab(engine, Project::example("cluster"));
    let tenant = estate.eu.clone();
    estate.change("main", "generate");
    assert!(estate.root("main").plan().is_empty());
    assert_eq!(tenant.names("SBG5", "servers").len(), 5);
    assert_members_are_nodes(&tenant, 2);
    let pairs = &port(&tenant, &tenant.names(REGION, "ports")["control-2-control"]);
    assert_eq!(pairs["allowed_address_pairs"][0]["ip_address"], "10.1.0.5");
    assert_eq!(pairs["fixed_ips"][0]["ip_address"], "10.1.0.12");

    // The edits are made to the imported state, where every resource is protected.
    estate.project = imported(&estate, Project::example("cluster"));
    estate
        .project
        .edit("    use: imports\n", "")
        .run("generate")
        .ok();
    let [servers, volumes] = ["servers", "volumes"].map(|kind| tenant.names(REGION, kind));

    estate.project.edit(
        "      node:\n",
        "      node:\n        per_region: {GRA11: {copies: 3}}\n",
    );
    estate.change("main", "generate");
    assert_members_are_nodes(&tenant, 3);

    let targets = "--replace instances.node.1@GRA11 --replace instances.control.1@GRA11";
    estate.change("main", &format!("generate {targets}"));
    assert_members_are_nodes(&tenant, 3);
    let replaced = tenant.names(REGION, "servers");
    for (name, id) in &servers {
        assert_eq!(replaced[name] != *id, name.ends_with("-1"), "{name}");
    }
    let kept = tenant.names(REGION, "volumes");
    for name in ["control-1-root", "node-1-scratch"] {
        assert_eq!(kept[name], volumes[name]);
    }
    assert_eq!(
        kept.len(),
        volumes.len() + 2,
        "a root volume was left behind"
    );

    let door = estate.root("main").outputs()["floating_ips"]["eu/GRA11"]["door"]["address"].clone();
    assert_eq!(server_behind(&tenant, &door), json!(servers["bastion"]));
    estate.project.edit("        floating_ip: door\n", "").edit(
        "      control:\n        copies: 2\n",
        "      control:\n        copies: 2\n        per_copy: {2: {floating_ip: door}}\n",
    );
    estate.change("main", "generate");
    assert_eq!(server_behind(&tenant, &door), json!(servers["control-2"]));
    let ansible = AnsibleInventory::of(&estate.root("main"));
    assert_eq!(ansible.addresses["control-2.eu-gra11"], door);
    assert_eq!(ansible.addresses["control-1.eu-gra11"], "10.1.0.11");
    assert_eq!(ansible.groups["node"].len(), 5);
    assert_eq!(ansible.groups["eu_gra11"].len(), 6);
    assert!(estate.root("main").plan().is_empty());
}

fn on_lab(engine: Engine, lines: &str) -> Estate {
    Estate::on_lab(
        engine,
        Project::new(&with_stack(lines).replace("  prod:", "  main:")),
    )
}

/// The URL of a server that answers every request with a few bytes.
fn serve_an_image() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/base-1.raw", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let _ = stream.read(&mut [0; 4096]);
            let _ = stream.write_all(b"HTTP/1.0 200 OK\r\nContent-Length: 4\r\n\r\ndisk");
        }
    });
    url
}

fn a_new_image_rebuilds_no_server(engine: Engine) {
    let estate = on_lab(
        engine,
        &format!(
            "images:
  base: {{url: '{}'}}
  own: {{file: disks/own-1.raw, min_disk: 1, properties: {{hw_disk_bus: virtio}}}}
volumes:
  data: {{size: 2, image: own}}
instances:
  plain: {{flavor: d2-2, image: base}}
  rooted: {{flavor: d2-2, image: own, root_volume: {{size: 2}}, tags: [a]}}
  mixed: {{flavor: d2-2, image: base, volumes: [{{log: {{size: 1, name: journal, at_boot: true}}}}]}}",
            serve_an_image()
        ),
    );
    for number in [1, 2] {
        estate
            .project
            .write(&format!("disks/own-{number}.raw"), "disk");
    }
    estate.change("main", "generate");
    assert!(estate.root("main").plan().is_empty());
    let all = || ["servers", "volumes", "images"].map(|kind| estate.eu.names(REGION, kind));
    let [servers, volumes, images] = all();
    assert!(volumes.contains_key("journal"));

    estate.project.edit("-1.raw", "-2.raw");
    estate.project.refuses("generate", "replace-unapproved");
    let plan = estate.change(
        "main",
        "generate --replace images.base --replace images.own",
    );
    assert_eq!(plan.actions().len(), 2, "{plan:?}");
    let [servers_now, volumes_now, images_now] = all();
    assert_eq!((servers_now, volumes_now), (servers, volumes));
    assert!(images.iter().all(|(name, id)| images_now[name] != *id));
    assert!(estate.root("main").plan().is_empty());
    imported(&estate, Project::new(""));
}

fn a_port_and_an_address_outlive_their_server(engine: Engine) {
    let estate = on_lab(
        engine,
        "networks:
  front: {cidr: 10.1.0.0/24, router: true}
  back: {cidr: 10.2.0.0/24}
floating_ips:
  door: {description: The way in}
ports:
  edge: {network: front, floating_ip: door}
instances:
  gate:
    flavor: d2-2
    image: Debian 12
    ports: true
    networks:
      - {port: edge}
      - {network: back, access: true, port_name: inner, port_security: false, vnic_type: direct}
  app: {flavor: d2-2, image: Debian 12, networks: [front, back]}
load_balancers:
  dns:
    network: back
    listeners:
      udp: {protocol: udp, port: 53, members: [gate, app, 10.2.0.200], allow: [9.0.0.0/8, back]}",
    );
    estate.change("main", "generate");
    assert!(estate.root("main").plan().is_empty());
    let gate = || estate.root("main").outputs()["instances"]["eu/GRA11"]["gate"].clone();
    let before = gate();
    assert!(before["ipv4"].as_str().unwrap().starts_with("10.2.0."));
    let inner = port(&estate.eu, &estate.eu.names(REGION, "ports")["inner"]);
    assert_eq!(inner["port_security_enabled"], false);
    assert_eq!(inner["binding:vnic_type"], "direct");

    estate.change("main", "generate --replace instances.gate@GRA11");
    let after = gate();
    assert_ne!(after["id"], before["id"]);
    assert_eq!(after["ipv4"], before["ipv4"]);
    assert_eq!(
        server_behind(&estate.eu, &before["floating_ip"]),
        after["id"]
    );

    // Another stack finds all of it, and binds nothing.
    let (address, inventory) = (
        &before["floating_ip"],
        estate.project.read("inventory.yaml"),
    );
    let lookups = format!(
        "  other:
    networks: {{back: {{existing: true, subnet: back}}}}
    routers: {{front: {{existing: true}}}}
    floating_ips: {{door: {{existing: {address}}}}}
    images: {{debian: {{existing: Debian 12}}}}
    load_balancers: {{dns: {{existing: true}}}}
    ports: {{edge: {{existing: true}}, spare: {{network: back, address_pairs: [edge]}}}}
    outputs: {{port: {{value: {{ref: floating_ips.door.port_id}}}}}}
"
    );
    estate.project.write("inventory.yaml", inventory + &lookups);
    estate.change("other", "generate");
    let edge = &estate.eu.names(REGION, "ports")["edge"];
    assert_eq!(estate.root("other").outputs()["port"], json!(edge));
    assert!(estate.root("other").plan().is_empty());
}

fn an_address_and_a_router_become_entries(engine: Engine) {
    let estate = on_lab(
        engine,
        "networks:
  app: {cidr: 10.1.0.0/24, router: true}
instances:
  web: {flavor: d2-2, image: Debian 12, networks: [app], floating_ip: true}",
    );
    estate.change("main", "generate");
    let all = || ["floatingips", "routers"].map(|kind| estate.eu.names(REGION, kind));
    let before = all();
    estate.project.edit("router: true", "router: app").edit(
        "floating_ip: true}",
        "floating_ip: door}
    routers: {app: {renamed_from: networks.app.router}}
    floating_ips: {door: {renamed_from: instances.web.floating_ip}}",
    );
    estate.change("main", "generate");
    assert_eq!(all(), before);
    let web = &estate.root("main").outputs()["instances"]["eu/GRA11"]["web"];
    assert_eq!(server_behind(&estate.eu, &web["floating_ip"]), web["id"]);
    assert!(estate.root("main").plan().is_empty());
}

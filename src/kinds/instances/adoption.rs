//! From a state's servers, with their ports, attachments and floating IPs, to `instances`.

mod disks;

use std::net::IpAddr;

use heck::ToSnakeCase;
use serde_json::{Map, Value, json};

use crate::estate::{
    Estate, Object, Row, Untold, is_blank, link, linked_row, network_of, stated, text,
};
use crate::kinds::interface::adoption::{choose_subnet, groups_of, network, port_fields};
use crate::kinds::openstack::{INSTANCE, PORT};
use crate::kinds::{floating_ips, keypairs, volumes};

const ADDRESS: Untold = Untold {
    what: "whether a private address was chosen, or is the cloud's choice",
    advice: "Give one that was chosen as `ip`, or a replacement gets another.",
};

pub(super) fn recognise<'a>(estate: &mut Estate<'a>, row: &mut Row<'a>) -> Option<()> {
    let instance = row.main();
    let mut blocks = Map::new();
    let at_boot = disks::boot(estate, row, &mut blocks);
    let keypair = keypair(estate, row);
    row.set("keypair", keypair.map(link));
    let ports = interfaces(estate, row, &mut blocks);
    security_groups(estate, row, &ports);
    disks::attached(estate, row, at_boot);
    floating_ip(estate, row, &ports);
    row.set("server_group", server_group(estate, row).map(link));
    row.set("zone", volumes::zone(instance));
    for field in ["config_drive", "metadata", "tags"] {
        row.set(field, instance.get(field).clone());
    }
    row.set("blocks", blocks);
    Some(())
}

/// A keypair may be gone or another user's, so it is looked up only if the old code did that.
fn keypair(estate: &mut Estate, row: &Row) -> Option<usize> {
    let name = row.main().text("key_pair");
    let was_looked_up = estate
        .all(keypairs::KEYPAIR, "name", name)
        .iter()
        .any(|found| !found.is_managed);
    match estate.row("keypairs", row.place, "name", name) {
        None if was_looked_up => estate.lookup("keypairs", row.place, name),
        managed => managed,
    }
}

/// Only where the group is the one hint that the instance has.
fn server_group(estate: &Estate, row: &Row) -> Option<usize> {
    match &row.main().blocks("scheduler_hints")[..] {
        [hints] if hints.as_object()?.len() == 1 => {
            estate.row("server_groups", row.place, "id", text(&hints["group"]))
        }
        _ => None,
    }
}

/// Returns the ports, if the instance has one of its own for every interface.
fn interfaces<'a>(
    estate: &mut Estate<'a>,
    row: &mut Row<'a>,
    blocks: &mut Map<String, Value>,
) -> Vec<&'a Object> {
    let interfaces = row.main().list("network");
    let ports = interfaces
        .iter()
        .map(|interface| estate.free(PORT, "id", text(&interface["port"])).pop());
    let ports: Vec<&Object> = ports.collect::<Option<_>>().unwrap_or_default();
    let mut items: Vec<Value> = Vec::new();
    for (at, interface) in interfaces.iter().enumerate() {
        if let Some(new) = networks_item(estate, row, interface, ports.get(at).copied())
            && items
                .iter()
                .all(|other| network_of(other) != network_of(&new))
        {
            items.push(new);
        }
    }
    let has_ports = interfaces
        .iter()
        .any(|interface| !is_blank(&interface["port"]));
    let is_whole = items.len() == interfaces.len() && has_ports != ports.is_empty();
    row.set("networks", items);
    if !is_whole {
        blocks.insert(
            "network".to_owned(),
            interfaces.iter().map(network_block).collect(),
        );
        return Vec::new();
    }
    row.set("ports", !ports.is_empty());
    row.objects.extend(&ports);
    ports
}

/// An interface as an item of `networks`.
fn networks_item(
    estate: &mut Estate,
    row: &mut Row,
    interface: &Value,
    port: Option<&Object>,
) -> Option<Value> {
    let id = port.map_or(text(&interface["uuid"]), |port| port.text("network_id"));
    let network = network(estate, row, id, text(&interface["name"]))?;
    let mut fields = match port {
        Some(port) => {
            choose_subnet(
                estate,
                &network,
                text(&port.get("fixed_ip")[0]["subnet_id"]),
            );
            let name = stated([("port_name", port.get("name"))]);
            port_fields(port).into_iter().chain(name).collect()
        }
        None => {
            let pinned = pinned_address(estate, &network, text(&interface["fixed_ip_v4"]));
            if pinned.is_empty() && network != "public" {
                row.untold.push(&ADDRESS);
            }
            stated([("ip", &pinned.into())])
        }
    };
    fields.extend(stated([("access", &interface["access_network"])]));
    if fields.is_empty() {
        return Some(network);
    }
    fields.shift_insert(0, "network".to_owned(), network);
    Some(fields.into())
}

pub(super) fn drop_usual_port_names(rows: &mut [Row]) {
    for row in rows.iter_mut().filter(|row| row.kind == "instances") {
        drop_usual_port_names_of(row);
    }
}

fn drop_usual_port_names_of(Row { name, fields, .. }: &mut Row) {
    let items = fields.get_mut("networks").and_then(Value::as_array_mut);
    for item in items.into_iter().flatten() {
        let network = network_of(item).clone();
        if let Value::Object(own) = item {
            let usual = format!("{name}-{}", text(&network).to_snake_case());
            own.retain(|field, value| field != "port_name" || *value != usual);
            if own.len() == 1 {
                *item = network;
            }
        }
    }
}

/// An interface as a raw block.
fn network_block(interface: &Value) -> Value {
    let name = if is_blank(&interface["port"]) {
        "uuid"
    } else {
        "port"
    };
    json!({name: interface[name]})
}

/// The state does not say who chose an address, but Neutron picks none outside the pool.
fn pinned_address<'a>(estate: &Estate, network: &Value, address: &'a str) -> &'a str {
    let Some(pool) = linked_row(network).and_then(|row| estate.rows[row].fields.get("pool")) else {
        return "";
    };
    let [start, end, own] = [text(&pool["start"]), text(&pool["end"]), address]
        .map(|address| address.parse::<IpAddr>().ok());
    if (start..=end).contains(&own) {
        ""
    } else {
        address
    }
}

fn security_groups(estate: &mut Estate, row: &mut Row, ports: &[&Object]) {
    let place = row.place;
    let guarded = ports
        .iter()
        .find(|it| it.get("port_security_enabled") != false);
    let port = guarded.or(ports.first());
    let groups: Option<Vec<usize>> = match (port, row.main().list("security_groups")) {
        // The instance lists the groups of all its ports by name.
        (Some(port), names) => groups_of(estate, place, port).or_else(|| {
            let are_all = port.list("security_group_ids").len() == names.len();
            let named = names
                .iter()
                .map(|name| are_all.then(|| group_named(estate, place, text(name)))?);
            named.collect()
        }),
        (None, [only]) if only == "default" => None,
        (None, names) => names
            .iter()
            .map(|name| group_named(estate, place, text(name)))
            .collect(),
    };
    let groups: Value = groups.into_iter().flatten().map(link).collect();
    row.set("security_groups", groups);
}

fn group_named(estate: &mut Estate, place: usize, name: &str) -> Option<usize> {
    let managed = estate.row("security_groups", place, "name", name);
    managed.or_else(|| estate.lookup("security_groups", place, name))
}

/// The template binds the address to the first interface that may be routed, so it must be there now.
fn floating_ip<'a>(estate: &mut Estate<'a>, row: &mut Row<'a>, ports: &[&Object]) -> Option<()> {
    let instance = row.main();
    let items = row.fields.get("networks")?.as_array()?;
    if items.len() != instance.list("network").len() {
        return None;
    }
    let is_routed = |item| floating_ips::is_routed_row(estate, network_of(item));
    let at = items.iter().position(is_routed)?;
    let address = text(&instance.list("network")[at]["fixed_ip_v4"]);
    floating_ips::recognise_bound(estate, row, |estate, binding| match ports.get(at) {
        Some(port) => estate.free(binding, "port_id", port.id()),
        None => bound_to_address(estate, binding, instance, address),
    })
}

/// The bindings to an address of an instance whose ports Nova made.
fn bound_to_address<'a>(
    estate: &Estate<'a>,
    binding_type: &str,
    instance: &Object,
    address: &str,
) -> Vec<&'a Object> {
    let mut bindings = estate.free(binding_type, "fixed_ip", address);
    bindings.retain(
        |binding| match estate.all(PORT, "id", binding.text("port_id")).first() {
            Some(port) => port.text("device_id") == instance.id() && !port.is_managed,
            None => binding.place == instance.place && holders_of(estate, instance, address) == 1,
        },
    );
    bindings
}

/// The number of instances at one's site with this address, which networks may have in common.
fn holders_of(estate: &Estate, instance: &Object, address: &str) -> usize {
    let holders = estate.with_block(INSTANCE, "network", "fixed_ip_v4", address);
    let neighbours = holders.iter().filter(|other| other.place == instance.place);
    neighbours.count()
}

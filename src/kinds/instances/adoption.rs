//! From a state's servers, with their ports, attachments and floating IPs, to `instances`.

use std::net::IpAddr;

use serde_json::{Map, Value, json};

use crate::estate::{Estate, Object, Row, is_blank, link, linked_row, stated, text};
use crate::kinds::interface::adoption::{groups_of, network, port_fields};
use crate::kinds::openstack::{ATTACHMENT, INSTANCE, PORT, VOLUME};
use crate::kinds::{floating_ips, images, keypairs, volumes};
use crate::providers;

pub(super) fn recognise<'a>(estate: &mut Estate<'a>, row: &mut Row<'a>) -> Option<()> {
    let instance = row.main();
    let mut blocks = Map::new();
    boot(estate, row, &mut blocks);
    let keypair = keypair(estate, row);
    row.set("keypair", keypair.map(link));
    let ports = interfaces(estate, row, &mut blocks);
    security_groups(estate, row, &ports);
    attached_volumes(estate, row);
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

fn boot<'a>(estate: &Estate<'a>, row: &mut Row<'a>, blocks: &mut Map<String, Value>) {
    let instance = row.main();
    let devices = instance.list("block_device");
    let volume = match devices {
        [only] if only["source_type"] == "volume" && only["delete_on_termination"] != true => {
            estate.row("volumes", row.place, "id", text(&only["uuid"]))
        }
        _ => None,
    };
    if let Some(volume) = volume.filter(|&volume| estate.rows[volume].fields.contains_key("image"))
    {
        return row.set("boot_volume", link(volume));
    }
    if let [only] = devices
        && is_root_volume(only)
    {
        row.set(
            "image",
            images::named(estate, row.place, text(&only["uuid"]), ""),
        );
        let root = stated([
            ("size", &only["volume_size"]),
            ("type", &only["volume_type"]),
        ]);
        return row.set("root_volume", root);
    }
    // The provider puts a sentence in place of an image that is gone, or that there never was.
    let (id, name) = (instance.text("image_id"), instance.text("image_name"));
    if providers::is_uuid(id) {
        let name = if name == "Image not found" { "" } else { name };
        row.set("image", images::named(estate, row.place, id, name));
    }
    if !devices.is_empty() {
        blocks.insert(
            "block_device".to_owned(),
            instance.blocks("block_device").into(),
        );
    }
}

/// Whether `root_volume` says all of a block device.
fn is_root_volume(device: &Value) -> bool {
    let unsaid = ["device_type", "disk_bus", "guest_format"];
    device["source_type"] == "image"
        && device["destination_type"] == "volume"
        && device["delete_on_termination"] == true
        && !is_blank(&device["volume_size"])
        && unsaid.iter().all(|name| is_blank(&device[name]))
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
    row: &Row,
    interface: &Value,
    port: Option<&Object>,
) -> Option<Value> {
    let id = port.map_or(text(&interface["uuid"]), |port| port.text("network_id"));
    let network = network(estate, row, id, text(&interface["name"]))?;
    let mut fields = match port {
        Some(port) => port_fields(port),
        None => {
            let pinned = pinned_address(estate, &network, text(&interface["fixed_ip_v4"]));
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

fn network_of(item: &Value) -> &Value {
    item.get("network").unwrap_or(item)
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
        (Some(port), _) => groups_of(estate, place, port),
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

fn attached_volumes<'a>(estate: &Estate<'a>, row: &mut Row<'a>) {
    let mut items = Vec::new();
    let mut attachments = estate.free(ATTACHMENT, "instance_id", row.main().id());
    attachments.sort_by_key(|attachment| attachment.text("device"));
    for attachment in attachments {
        let id = attachment.text("volume_id");
        let own = estate
            .free(VOLUME, "id", id)
            .pop()
            .and_then(|volume| Some((volume, volumes::own_key(estate, volume)?)));
        if let Some(shared) = estate.row("volumes", row.place, "id", id) {
            items.push(link(shared));
        } else if let Some((volume, key)) = own {
            items.push(
                json!({key: stated([("size", volume.get("size")), ("type", volume.get("volume_type"))])}),
            );
            row.objects.push(volume);
        } else {
            continue;
        }
        row.objects.push(attachment);
    }
    row.set("volumes", items);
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
    let neighbours = estate
        .of_type(INSTANCE)
        .filter(|other| other.place == instance.place);
    neighbours
        .filter(|other| has_address(other, address))
        .count()
}

fn has_address(instance: &Object, address: &str) -> bool {
    instance
        .list("network")
        .iter()
        .any(|interface| interface["fixed_ip_v4"] == address)
}

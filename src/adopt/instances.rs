//! `instances` with their ports, attachments and floating IPs, and the `volumes` between them.

use serde_json::{Map, Value, json};

use super::estate::{Estate, Pattern, Row, link, linked_row, stated};
use super::object::{Object, is_blank, text};
use super::openstack::{FLOATING_IP, NETWORK, VOLUME};
use super::shape;
use crate::providers;

const INSTANCE: &str = "openstack_compute_instance_v2";
const ATTACHMENT: &str = "openstack_compute_volume_attach_v2";
const PORT: &str = "openstack_networking_port_v2";

pub(super) const KINDS: &[Pattern] = &[
    (
        "volumes",
        VOLUME,
        &[
            ("size", "size"),
            ("type", "volume_type"),
            ("description", "description"),
        ],
        volume,
    ),
    (
        "instances",
        INSTANCE,
        &[("flavor", "flavor_name")],
        instance,
    ),
];

fn volume<'a>(estate: &mut Estate<'a>, row: &mut Row<'a>) -> Option<()> {
    let volume = row.main();
    row.set("image", estate.image(volume.text("image_id")));
    row.set("zone", zone(volume));
    own_key(estate, volume).is_none().then_some(())
}

/// The key under which a volume is one instance's own: it serves no other, and is called `INSTANCE-KEY`.
fn own_key<'a>(estate: &Estate<'a>, volume: &'a Object) -> Option<&'a str> {
    let [attachment] = estate.all(ATTACHMENT, "volume_id", volume.id())[..] else {
        return None;
    };
    let instance = *estate
        .all(INSTANCE, "id", attachment.text("instance_id"))
        .first()?;
    let key = volume
        .text("name")
        .strip_prefix(instance.text("name"))?
        .strip_prefix('-')?;
    let is_key = key.starts_with(|c: char| c.is_ascii_lowercase())
        && key.chars().all(|c| c.is_ascii_alphanumeric());
    let is_plain = ["image_id", "description"]
        .iter()
        .all(|name| volume.text(name).is_empty());
    (instance.is_managed && is_key && is_plain && zone(volume) == zone(instance)).then_some(key)
}

/// `nova` is what a cloud without zones calls its only one.
fn zone(object: &Object) -> &str {
    Some(object.text("availability_zone"))
        .filter(|zone| *zone != "nova")
        .unwrap_or_default()
}

fn instance<'a>(estate: &mut Estate<'a>, row: &mut Row<'a>) -> Option<()> {
    let (instance, place) = (row.main(), row.place);
    let mut blocks = Map::new();
    boot(estate, row, &mut blocks);
    // A keypair may be gone or another user's, so it is looked up only if the old code did that.
    let keypair = instance.text("key_pair");
    let was_looked_up = estate
        .all("openstack_compute_keypair_v2", "name", keypair)
        .iter()
        .any(|found| !found.is_managed);
    let keypair = estate
        .row("keypairs", place, "name", keypair)
        .or_else(|| was_looked_up.then(|| estate.lookup("keypairs", place, keypair))?);
    row.set("keypair", keypair.map(link));
    let ports = interfaces(estate, row, &mut blocks);
    security_groups(estate, row, &ports);
    volumes(estate, row);
    floating_ip(estate, row, &ports);
    if let [hints] = &shape::blocks(instance, "scheduler_hints")[..]
        && hints.as_object().is_some_and(|hints| hints.len() == 1)
    {
        row.set(
            "server_group",
            estate
                .row("server_groups", place, "id", text(&hints["group"]))
                .map(link),
        );
    }
    row.set("zone", zone(instance));
    for same in ["config_drive", "metadata", "tags"] {
        row.set(same, instance.get(same).clone());
    }
    row.set("blocks", blocks);
    Some(())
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
    // The provider puts a sentence in place of an image that is gone, or that there never was.
    let (id, name) = (instance.text("image_id"), instance.text("image_name"));
    let is_named = !["", "Image not found"].contains(&name);
    row.set(
        "image",
        providers::is_uuid(id).then(|| if is_named { name } else { estate.image(id) }),
    );
    if !devices.is_empty() {
        blocks.insert(
            "block_device".to_owned(),
            shape::blocks(instance, "block_device").into(),
        );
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
    let mut networks: Vec<Value> = Vec::new();
    for (at, interface) in interfaces.iter().enumerate() {
        let id = ports
            .get(at)
            .map_or(text(&interface["uuid"]), |port| port.text("network_id"));
        let Some(network) = network(estate, row, id, text(&interface["name"])) else {
            continue;
        };
        let pinned = match ports.get(at) {
            Some(port) => text(&port.get("fixed_ip")[0]["ip_address"]),
            None => pinned_address(estate, &network, text(&interface["fixed_ip_v4"])),
        };
        if networks
            .iter()
            .all(|other| other.get("network").unwrap_or(other) != &network)
        {
            networks.push(if pinned.is_empty() {
                network
            } else {
                json!({"network": network, "ip": pinned})
            });
        }
    }
    let has_ports = interfaces
        .iter()
        .any(|interface| !is_blank(&interface["port"]));
    let is_whole = networks.len() == interfaces.len() && has_ports != ports.is_empty();
    row.set("networks", networks);
    if !is_whole {
        let written = |interface: &Value| {
            let name = if is_blank(&interface["port"]) {
                "uuid"
            } else {
                "port"
            };
            json!({name: interface[name]})
        };
        blocks.insert(
            "network".to_owned(),
            interfaces.iter().map(written).collect(),
        );
        return Vec::new();
    }
    row.set("ports", !ports.is_empty());
    row.objects.extend(&ports);
    ports
}

fn network(estate: &mut Estate, row: &Row, id: &str, name: &str) -> Option<Value> {
    match estate.network(row.place, id) {
        Some(network) => Some(link(network)),
        None if !estate.free(NETWORK, "id", id).is_empty() => None,
        None if estate.place(row).account.external_network() == Some(name) => Some("public".into()),
        None => estate.lookup("networks", row.place, name).map(link),
    }
}

/// The state does not say who chose an address, but Neutron picks none outside the pool.
fn pinned_address<'a>(estate: &Estate, network: &Value, address: &'a str) -> &'a str {
    let pool = linked_row(network).and_then(|network| estate.rows[network].fields.get("pool"));
    let parse = |address: &str| address.parse::<std::net::IpAddr>().ok();
    let is_outside = |pool: &Value| {
        !(parse(text(&pool["start"]))..=parse(text(&pool["end"]))).contains(&parse(address))
    };
    if pool.is_some_and(is_outside) {
        address
    } else {
        ""
    }
}

fn security_groups(estate: &mut Estate, row: &mut Row, ports: &[&Object]) {
    let place = row.place;
    let groups: Option<Vec<usize>> = match (ports.first(), row.main().list("security_groups")) {
        (Some(port), _) => port
            .list("security_group_ids")
            .iter()
            .map(|id| estate.row("security_groups", place, "id", text(id)))
            .collect(),
        (None, [only]) if only == "default" => None,
        (None, names) => {
            let group = |name| {
                estate
                    .row("security_groups", place, "name", name)
                    .or_else(|| estate.lookup("security_groups", place, name))
            };
            names.iter().map(text).map(group).collect()
        }
    };
    row.set(
        "security_groups",
        groups.into_iter().flatten().map(link).collect::<Value>(),
    );
}

fn volumes<'a>(estate: &Estate<'a>, row: &mut Row<'a>) {
    let mut volumes = Vec::new();
    let mut attachments = estate.free(ATTACHMENT, "instance_id", row.main().id());
    attachments.sort_by_key(|attachment| attachment.text("device"));
    for attachment in attachments {
        let id = attachment.text("volume_id");
        let own = estate
            .free(VOLUME, "id", id)
            .pop()
            .and_then(|volume| Some((volume, own_key(estate, volume)?)));
        if let Some(shared) = estate.row("volumes", row.place, "id", id) {
            volumes.push(link(shared));
        } else if let Some((volume, key)) = own {
            volumes.push(
                json!({key: stated([("size", volume.get("size")), ("type", volume.get("volume_type"))])}),
            );
            row.objects.push(volume);
        } else {
            continue;
        }
        row.objects.push(attachment);
    }
    row.set("volumes", volumes);
}

/// The template binds the address to the first interface that may be routed, so it must be there now.
fn floating_ip<'a>(estate: &Estate<'a>, row: &mut Row<'a>, ports: &[&Object]) -> Option<()> {
    let instance = row.main();
    let is_routed = |interface: &Value| {
        linked_row(interface.get("network").unwrap_or(interface)).is_some_and(|network| {
            let Row {
                kind,
                objects,
                fields,
                ..
            } = &estate.rows[network];
            let switch = if *kind == "networks" {
                "router"
            } else {
                "gateway"
            };
            objects.is_empty() || fields.get(switch).is_some_and(|value| value != false)
        })
    };
    let networks = row.fields.get("networks")?.as_array()?;
    let at = networks
        .iter()
        .position(is_routed)
        .filter(|_| networks.len() == instance.list("network").len())?;
    let address = text(&instance.list("network")[at]["fixed_ip_v4"]);
    let is_its_port = |binding: &&Object| match ports.get(at) {
        Some(port) => binding.text("port_id") == port.id(),
        None => match estate.all(PORT, "id", binding.text("port_id")).first() {
            Some(port) => port.text("device_id") == instance.id() && !port.is_managed,
            None => binding.place == instance.place && holders_of(estate, instance, address) == 1,
        },
    };
    let bound = |resource_type: &str| match ports.get(at) {
        Some(port) => estate.free(resource_type, "port_id", port.id()),
        None => estate.free(resource_type, "fixed_ip", address),
    };
    let association = bound("openstack_networking_floatingip_associate_v2")
        .into_iter()
        .find(is_its_port);
    let floating = match association {
        Some(association) => estate.free(FLOATING_IP, "address", association.text("floating_ip")),
        None => bound(FLOATING_IP).into_iter().filter(is_its_port).collect(),
    };
    estate.place(row).account.external_network()?;
    row.objects.push(
        floating
            .into_iter()
            .find(|floating| floating.place == instance.place)?,
    );
    row.absorbed.extend(association);
    row.set("floating_ip", true);
    Some(())
}

/// The number of instances at one's site with this address, which networks may have in common.
fn holders_of(estate: &Estate, instance: &Object, address: &str) -> usize {
    let others = estate
        .objects
        .iter()
        .filter(|other| other.resource_type == INSTANCE && other.place == instance.place);
    others
        .filter(|other| {
            other
                .list("network")
                .iter()
                .any(|interface| interface["fixed_ip_v4"] == address)
        })
        .count()
}

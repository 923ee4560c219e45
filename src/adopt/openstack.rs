//! The OpenStack kinds that instances stand on.

use std::collections::BTreeSet;
use std::net::IpAddr;

use ipnet::IpNet;
use serde_json::{Value, json};

use super::estate::{Estate, Pattern, Row, link, stated};
use super::object::{Object, text};
use crate::hcl;

pub(super) const VOLUME: &str = "openstack_blockstorage_volume_v3";
pub(super) const NETWORK: &str = "openstack_networking_network_v2";
pub(super) const FLOATING_IP: &str = "openstack_networking_floatingip_v2";
const ROUTER: &str = "openstack_networking_router_v2";

pub(super) const KINDS: &[Pattern] = &[
    ("keypairs", "openstack_compute_keypair_v2", &[], keypair),
    ("networks", NETWORK, &[], network),
    (
        "security_groups",
        "openstack_networking_secgroup_v2",
        &[("description", "description")],
        security_group,
    ),
    (
        "server_groups",
        "openstack_compute_servergroup_v2",
        &[],
        server_group,
    ),
];

fn keypair(_: &mut Estate, row: &mut Row) -> Option<()> {
    let key = row.main().text("public_key");
    // As text it would be trimmed, and the line break that `file()` left would replace the keypair.
    row.set(
        "public_key",
        if key == key.trim() {
            key.into()
        } else {
            json!({"hcl": hcl::quote(key)})
        },
    );
    Some(())
}

fn server_group(_: &mut Estate, row: &mut Row) -> Option<()> {
    row.set("policy", row.main().list("policies").first()?.clone());
    Some(())
}

fn security_group(_: &mut Estate, row: &mut Row) -> Option<()> {
    row.switch_off("default_egress", row.main().is("delete_default_rules"));
    Some(())
}

fn network<'a>(estate: &mut Estate<'a>, row: &mut Row<'a>) -> Option<()> {
    let subnets = estate.free(
        "openstack_networking_subnet_v2",
        "network_id",
        row.main().id(),
    );
    let subnet = subnets
        .into_iter()
        .min_by_key(|subnet| subnet.get("ip_version").as_u64())?;
    let range: IpNet = subnet.text("cidr").parse().ok()?;
    row.objects.push(subnet);
    row.set("cidr", subnet.text("cidr"));
    row.switch_off("dhcp", subnet.get("enable_dhcp") == false);
    row.set("dns", subnet.list("dns_nameservers"));
    let gateway: Option<IpAddr> = subnet.text("gateway_ip").parse().ok();
    row.switch_off("gateway", subnet.is("no_gateway"));
    row.set(
        "gateway",
        gateway
            .filter(|&gateway| Some(gateway) != range.hosts().next())
            .map(|ip| ip.to_string()),
    );
    if let [pool] = subnet.list("allocation_pool") {
        // Left to itself, Neutron hands out every address but the gateway's.
        let is_usable = |host: &IpAddr| Some(*host) != gateway;
        let usual = [
            range.hosts().find(is_usable),
            range.hosts().rev().find(is_usable),
        ];
        let is_usual = range.addr().is_ipv6()
            || usual == ["start", "end"].map(|end| text(&pool[end]).parse().ok());
        row.set(
            "pool",
            (!is_usual).then(|| json!({"start": pool["start"], "end": pool["end"]})),
        );
    }
    for interface in estate.free(
        "openstack_networking_router_interface_v2",
        "subnet_id",
        subnet.id(),
    ) {
        let routers = estate.free(ROUTER, "id", interface.text("router_id"));
        if let Some(router) = routers
            .into_iter()
            .find(|router| reaches_outside(estate, row, router))
        {
            row.objects.extend([router, interface]);
            row.set("router", true);
            break;
        }
    }
    Some(())
}

/// Whether the state shows that a router's gateway is on the account's external network.
fn reaches_outside(estate: &Estate, row: &Row, router: &Object) -> bool {
    let (id, name) = (
        router.text("external_network_id"),
        estate.place(row).account.external_network(),
    );
    let here = |resource_type: &'static str| {
        estate.objects.iter().filter(move |other| {
            other.resource_type == resource_type && other.place == router.place
        })
    };
    let is_only_gateway =
        || here(ROUTER).all(|other| ["", id].contains(&other.text("external_network_id")));
    let is_bound = |address: &Object| {
        Some(address.text("pool")) == name && !address.text("port_id").is_empty()
    };
    estate
        .all(NETWORK, "id", id)
        .iter()
        .any(|network| Some(network.text("name")) == name)
        || (!id.is_empty() && here(FLOATING_IP).any(is_bound) && is_only_gateway())
}

/// Rules come once every group has its row, since they name each other.
pub(super) fn add_rules(estate: &mut Estate) {
    for at in 0..estate.rows.len() {
        let group = &estate.rows[at];
        if group.kind != "security_groups" || group.objects.is_empty() {
            continue;
        }
        let found = estate.free(
            "openstack_networking_secgroup_rule_v2",
            "security_group_id",
            group.main().id(),
        );
        let mut rules: Vec<_> = found
            .into_iter()
            .filter_map(|object| Some((object, rule(estate, group, object)?)))
            .collect();
        rules.sort_by_key(|(object, _)| {
            (
                object.text("direction") == "egress",
                object.get("port_range_min").as_u64(),
            )
        });
        let mut seen = BTreeSet::new();
        rules.retain(|(_, rule)| seen.insert(rule.to_string()));
        rules
            .iter()
            .for_each(|(object, _)| estate.add_part(at, object));
        estate.rows[at].set(
            "rules",
            rules.into_iter().map(|(_, rule)| rule).collect::<Value>(),
        );
    }
}

fn rule(estate: &Estate, group: &Row, rule: &Object) -> Option<Value> {
    let (protocol, is_inbound) = (rule.text("protocol"), rule.text("direction") == "ingress");
    let is_ipv6 = rule.text("ethertype") == "IPv6";
    let ports =
        match ["port_range_min", "port_range_max"].map(|end| rule.get(end).as_u64().unwrap_or(0)) {
            [0, 0] => Value::Null,
            // For ICMP the two numbers are a type and a code.
            _ if !["tcp", "udp", "sctp"].contains(&protocol) => return None,
            [first, last] if first == last => first.into(),
            [first, last] => format!("{first}-{last}").into(),
        };
    let peer = match (rule.text("remote_group_id"), rule.text("remote_ip_prefix")) {
        _ if !rule.text("remote_address_group_id").is_empty() => return None,
        ("", "") => if is_ipv6 { "::/0" } else { "0.0.0.0/0" }.into(),
        ("", range) => range.into(),
        (id, _) => link(estate.row("security_groups", group.place, "id", id)?),
    };
    let repeats_default = !is_inbound && protocol.is_empty() && text(&peer).ends_with("/0");
    let fields = stated([
        (
            "protocol",
            &if protocol == "tcp" && !ports.is_null() {
                ""
            } else {
                protocol
            }
            .into(),
        ),
        ("ports", &ports),
        (
            "ethertype",
            &(is_ipv6 && peer.is_object()).then_some("IPv6").into(),
        ),
        (if is_inbound { "from" } else { "to" }, &peer),
        ("description", rule.get("description")),
    ]);
    (!repeats_default || group.fields.contains_key("default_egress")).then(|| fields.into())
}

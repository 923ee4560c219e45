//! `networks`.

use std::net::IpAddr;

use ipnet::IpNet;
use serde_json::{Value, json};

use super::address::range_of;
use super::definition::Definition;
use super::subject::Subject;
use crate::diagnostic::{Code, error};
use crate::estate::{Estate, Object, Row, text};
use crate::model::link_code;
use crate::providers;
use crate::yaml::Node;

pub(super) const NETWORK: &str = "openstack_networking_network_v2";
pub(super) const FLOATING_IP: &str = "openstack_networking_floatingip_v2";
const ROUTER: &str = "openstack_networking_router_v2";
pub(super) const PRIVATE_SUBNET: &str = "ovh_cloud_project_network_private_subnet_v2";

pub(super) const DEFINITION: Definition = Definition {
    kind: "networks",
    prepare,
    main_type: NETWORK,
    recognise,
    reserved_keys: &["public"],
    ..Definition::EMPTY
};

fn prepare(subject: &mut Subject) {
    let fields = subject.fields;
    check_key(subject);
    if subject.item.is_existing() {
        return subject.set("name_is_id", providers::is_uuid(&subject.item.name));
    }
    subnet(subject);
    if fields.flag("router") == Some(true) {
        subject.refuse_in_local_zone("routers", fields.span_of("router"));
        subject.external_network(fields.span_of("router"));
        if fields.flag("gateway") == Some(false) {
            let problem = error(Code::ConflictingKeys, "a router needs the subnet's gateway")
                .at(fields.span_of("gateway"));
            subject.report(
                problem
                    .label(fields.span_of("router"), "routed here")
                    .help("remove one of the two"),
            );
        }
    }
}

pub(super) fn check_key(subject: &mut Subject) {
    if &*subject.item.key == "public" {
        let problem = error(
            Code::ReservedName,
            "`public` stands for the external network",
        )
        .at(subject.item.span);
        subject.report(problem.help("choose another key, and keep the name with `name: public`"));
    }
}

/// The part that routes a managed network of either kind to the outside, if it has one.
pub(super) fn route(subject: &Subject, index: usize) -> Option<Node> {
    let network = subject.stack.linked(index);
    let (switch, part) = if network.kind.name == "networks" {
        ("router", "router_interface")
    } else {
        ("gateway", "gateway")
    };
    let is_routed = network.fields.flag(switch) == Some(true) && !network.is_existing();
    is_routed.then(|| Node::code(&link_code(index, part)))
}

/// Checks `cidr`, `dns`, `pool` and `gateway`.
pub(super) fn subnet(subject: &mut Subject) {
    let (fields, cidr) = (subject.fields, subject.fields.get("cidr"));
    if let Some(range) = cidr.and_then(|cidr| subject.range(cidr)) {
        subject.set("cidr", range.to_string());
        subject.set("ipv6", range.addr().is_ipv6());
        if range.prefix_len() + 2 > range.max_prefix_len() || range.prefix_len() == 0 {
            let problem = error(
                Code::InvalidAddress,
                format!("a subnet cannot be a /{}", range.prefix_len()),
            );
            subject.report(
                problem
                    .at(fields.span_of("cidr"))
                    .help("use a prefix such as /24"),
            );
        }
    }
    for server in fields.items_of("dns") {
        subject.address(server, None);
    }
    if let Some(written) = fields
        .get("gateway")
        .filter(|gateway| gateway.boolean().is_none())
    {
        subject.address(written, cidr);
    }
    let Some(pool) = fields.get("pool") else {
        return;
    };
    let [Some(start), Some(end)] =
        ["start", "end"].map(|key| subject.address(pool.get(key)?, cidr))
    else {
        return;
    };
    let fault = match gateway(fields) {
        _ if start > end => "the pool ends before it starts".to_owned(),
        Some(gateway) if (start..=end).contains(&gateway) => {
            format!("the pool holds the gateway, {gateway}")
        }
        _ => return,
    };
    subject.report(
        error(Code::InvalidAddress, fault)
            .at(pool.span_of("start"))
            .help("move `start` or `end`"),
    );
}

/// The address that a network's gateway takes.
pub(super) fn gateway(network: &Node) -> Option<IpAddr> {
    match network
        .get("gateway")
        .map(|gateway| (gateway.boolean(), gateway.text()))
    {
        Some((Some(false), _)) => None,
        Some((None, written)) => written?.parse().ok(),
        _ => range_of(network.get("cidr"))?.hosts().next(),
    }
}

fn recognise<'a>(estate: &mut Estate<'a>, row: &mut Row<'a>) -> Option<()> {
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
    if gateway != range.hosts().next() {
        row.set("gateway", gateway.map(|address| address.to_string()));
    }
    if let [pool] = subnet.list("allocation_pool")
        && !is_usual_pool(pool, range, gateway)
    {
        row.set("pool", json!({"start": pool["start"], "end": pool["end"]}));
    }
    recognise_router(estate, row, subnet);
    Some(())
}

/// Left to itself, Neutron hands out every address but the gateway's.
fn is_usual_pool(pool: &Value, range: IpNet, gateway: Option<IpAddr>) -> bool {
    let mut usable = range.hosts().filter(|host| Some(*host) != gateway);
    let usual = [usable.clone().next(), usable.next_back()];
    range.addr().is_ipv6() || usual == ["start", "end"].map(|end| text(&pool[end]).parse().ok())
}

fn recognise_router<'a>(estate: &Estate<'a>, row: &mut Row<'a>, subnet: &Object) {
    for interface in estate.free(
        "openstack_networking_router_interface_v2",
        "subnet_id",
        subnet.id(),
    ) {
        for router in estate.free(ROUTER, "id", interface.text("router_id")) {
            if reaches_outside(estate, row, router) {
                row.objects.extend([router, interface]);
                return row.set("router", true);
            }
        }
    }
}

/// Whether the state shows that a router's gateway is on the account's external network.
fn reaches_outside(estate: &Estate, row: &Row, router: &Object) -> bool {
    let id = router.text("external_network_id");
    let name = estate.place(row).account.external_network();
    if estate
        .all(NETWORK, "id", id)
        .iter()
        .any(|network| Some(network.text("name")) == name)
    {
        return true;
    }
    // A floating IP from that network is bound here, and no router leads anywhere else.
    let has_bound_address = estate.of_type(FLOATING_IP).any(|address| {
        address.place == router.place
            && Some(address.text("pool")) == name
            && !address.text("port_id").is_empty()
    });
    let has_other_gateway = estate.of_type(ROUTER).any(|other| {
        other.place == router.place && !["", id].contains(&other.text("external_network_id"))
    });
    !id.is_empty() && has_bound_address && !has_other_gateway
}

/// The row of either kind of network that has this OpenStack ID.
pub(super) fn row_of(estate: &Estate, place: usize, id: &str) -> Option<usize> {
    let subnets = estate.all(PRIVATE_SUBNET, "network_id", id);
    let mut private = subnets.iter().filter_map(|subnet| estate.owner(subnet));
    estate
        .row("networks", place, "id", id)
        .or_else(|| private.find(|&row| estate.rows[row].place == place))
}

/// Whether a row of either kind of network is routed to the outside. A lookup may be.
pub(super) fn may_be_routed(network: &Row) -> bool {
    let switch = if network.kind == "networks" {
        "router"
    } else {
        "gateway"
    };
    network.is_lookup()
        || network
            .fields
            .get(switch)
            .is_some_and(|value| value != false)
}

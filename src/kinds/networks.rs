//! `networks`.

use std::net::IpAddr;

use ipnet::IpNet;
use serde_json::{Value, json};

use super::address::range_of;
use super::definition::Definition;
use super::openstack::{NETWORK, ROUTER, ROUTER_INTERFACE, SUBNET};
use super::routers;
use super::subject::Subject;
use crate::diagnostic::{Code, error};
use crate::estate::{Estate, Object, Row, link, linked_row, text};
use crate::model::{Item, link_code};
use crate::providers;
use crate::yaml::Node;

pub(super) const PRIVATE_NETWORK: &str = "ovh_cloud_project_network_private";
pub(super) const PRIVATE_SUBNET: &str = "ovh_cloud_project_network_private_subnet_v2";
pub(super) const OLDER_PRIVATE_SUBNET: &str = "ovh_cloud_project_network_private_subnet";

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
    if subject.look_up() {
        let is_id = fields.text_of("subnet").is_some_and(providers::is_uuid);
        return subject.set("subnet_is_id", is_id);
    }
    subnet(subject);
    if let Some(written) = fields.pair("subnet") {
        let message = "`subnet` chooses among the subnets of an `existing` network";
        let problem = error(Code::ConflictingKeys, message).at(written.span);
        subject.report(problem.help("remove it; this network's subnet is made from `cidr`"));
    }
    if let Some(router) = fields.get("router")
        && router.boolean() != Some(false)
    {
        prepare_router(subject, router);
    }
}

fn prepare_router(subject: &mut Subject, router: &Node) {
    if router.boolean().is_some() {
        subject.refuse_in_local_zone("routers", router.span);
        subject.external_network(router.span);
    } else {
        subject.set("shared_router", router);
        routers::join(subject, router);
    }
    if subject.fields.flag("gateway") == Some(false) {
        let problem = error(Code::ConflictingKeys, "a router needs the subnet's gateway")
            .at(subject.fields.span_of("gateway"));
        subject.report(
            problem
                .label(router.span, "routed here")
                .help("remove one of the two"),
        );
    }
}

/// Whether a network of either kind has a part `subnet`.
pub(super) fn has_subnet(network: &Item) -> bool {
    !network.is_existing() || network.kind.name != "networks" || network.fields.has("subnet")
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
    let router = network.fields.get(switch)?;
    // A needed stack's network does not show its router, which may then lead outside.
    let is_routed = router.boolean().unwrap_or_else(|| {
        network.kind.name == "networks" && subject.linked(router).is_none_or(routers::is_external)
    });
    (is_routed && !network.is_existing()).then(|| Node::code(&link_code(index, part)))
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
    let subnets = estate.free(SUBNET, "network_id", row.main().id());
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

/// A router that `routers` has left is this network's alone.
fn recognise_router<'a>(estate: &mut Estate<'a>, row: &mut Row<'a>, subnet: &Object) -> Option<()> {
    let interface = estate
        .free(ROUTER_INTERFACE, "subnet_id", subnet.id())
        .pop()?;
    let id = interface.text("router_id");
    let shared = estate.row("routers", row.place, "id", id);
    if let Some(own) = estate.free(ROUTER, "id", id).pop() {
        routers::is_of_one_network(estate, row, own).then_some(())?;
        row.objects.push(own);
        row.set("router", true);
    } else {
        let looked_up = estate.all(ROUTER, "id", id).pop();
        let name = looked_up.map_or(id, |router| router.text("name"));
        let router = shared.or_else(|| estate.lookup("routers", row.place, name))?;
        row.set("router", link(router));
    }
    row.objects.push(interface);
    Some(())
}

/// The row of either kind of network that has this OpenStack ID.
pub(super) fn row_of(estate: &Estate, place: usize, id: &str) -> Option<usize> {
    let subnets = estate.all(PRIVATE_SUBNET, "network_id", id);
    let mut private = subnets.iter().filter_map(|subnet| estate.owner(subnet));
    estate
        .row("networks", place, "id", id)
        .or_else(|| private.find(|&row| estate.rows[row].place == place))
        .or_else(|| row_with_older_subnet(estate, place, id))
}

/// The older subnet does not hold its network's OpenStack ID.
fn row_with_older_subnet(estate: &Estate, place: usize, id: &str) -> Option<usize> {
    let region = estate.stack.places[place].region_name()?;
    let mut networks = estate.with_block(PRIVATE_NETWORK, "regions_openstack_ids", region, id);
    networks.extend(estate.with_block(PRIVATE_NETWORK, "regions_attributes", "openstackid", id));
    networks.into_iter().find_map(|network| {
        let subnets = estate.having(OLDER_PRIVATE_SUBNET, "network_id", network.id());
        let here = subnets.filter(|it| openstack_id(network, it.text("region")) == Some(id));
        let mut rows = here.filter_map(|subnet| estate.owner(subnet));
        rows.find(|&row| estate.rows[row].place == place)
    })
}

/// Of a private network in one region. The state of an older provider has only the list.
pub(super) fn openstack_id<'a>(network: &'a Object, region: &str) -> Option<&'a str> {
    let mut listed = network.list("regions_attributes").iter();
    let mapped = network.get("regions_openstack_ids")[region].as_str();
    mapped.or_else(|| listed.find(|it| it["region"] == region)?["openstackid"].as_str())
}

/// Whether a row of either kind of network is routed to the outside. A lookup may be.
pub(super) fn may_be_routed(estate: &Estate, network: &Row) -> bool {
    let switch = if network.kind == "networks" {
        "router"
    } else {
        "gateway"
    };
    let leads_outside = |router: &Value| match linked_row(router) {
        Some(shared) => !estate.rows[shared].fields.contains_key("external"),
        None => router != false,
    };
    network.is_lookup() || network.fields.get(switch).is_some_and(leads_outside)
}

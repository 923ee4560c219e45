//! `routers`, which networks share, and their static routes.

use std::net::IpAddr;

use serde_json::{Value, json};

use super::address::{as_part, range_of};
use super::definition::Definition;
use super::openstack::{FLOATING_IP, NETWORK, ROUTER, ROUTER_INTERFACE};
use super::subject::Subject;
use crate::diagnostic::{Code, error, warning};
use crate::estate::{Estate, Object, Row};
use crate::model::{Item, link_code};
use crate::providers;
use crate::yaml::Node;

const ROUTE: &str = "openstack_networking_router_route_v2";

pub(super) const DEFINITION: Definition = Definition {
    kind: "routers",
    prepare,
    main_type: ROUTER,
    plain_fields: &[("description", "description")],
    recognise,
    ..Definition::EMPTY
};

fn prepare(subject: &mut Subject) {
    if subject.look_up() {
        return;
    }
    let (item, fields) = (subject.item, subject.fields);
    subject.refuse_in_local_zone("routers", item.span);
    subject.set("external", is_external(item));
    if is_external(item) {
        let network = subject.external_network(item.span);
        subject.set("external_is_id", network.is_some_and(providers::is_uuid));
    } else if let Some(network) = fields.pair("external_network") {
        let message = "a router with `external: false` is on no external network";
        let problem = error(Code::ConflictingKeys, message).at(network.span);
        subject.report(problem.help("remove one of the two"));
    }
    let written = fields.items_of("routes").iter();
    let routes: Vec<Node> = written.filter_map(|it| route(subject, it)).collect();
    subject.set("routes", routes);
}

/// Whether it leads to an external network. One that is looked up may.
pub(super) fn is_external(router: &Item) -> bool {
    router.fields.flag("external") != Some(false)
}

/// For a network that names a router. Neutron refuses two ranges that overlap on one router.
pub(super) fn join(subject: &mut Subject, router: &Node) -> Option<()> {
    let (cidr, link) = (subject.fields.get("cidr")?, router.link()?);
    let range = range_of(Some(cidr))?;
    let earlier = subject.notes.ranges.entry(link).or_default();
    let other = earlier.first_overlapping(range).copied();
    earlier.add(range, cidr.span);
    let message = "two networks of one router have overlapping ranges";
    let problem = error(Code::AddressClash, message)
        .at(cidr.span)
        .label(other?, "the other one");
    subject.report(problem.help("give each network a range of its own"));
    Some(())
}

/// The networks that name this router, each with its index.
fn networks_on<'a>(router: &Subject<'a>) -> Vec<(usize, &'a Item)> {
    let names_it =
        |item: &Item| item.fields.get("router").and_then(Node::link) == Some(router.index);
    let users = router.users_of(router.index);
    users
        .filter(|(_, item)| item.kind.name == "networks" && names_it(item))
        .collect()
}

fn route(subject: &mut Subject, written: &Node) -> Option<Node> {
    let (to, via) = (written.get("to")?, written.get("via")?);
    let range = subject.range(to)?;
    let mut part = format!("route_{}", as_part(&range.to_string()));
    let mut passed = networks_on(subject);
    let mut next_hop = via.clone();
    if via.text().is_some() {
        let address = subject.address(via, None)?;
        if address.is_ipv6() != range.addr().is_ipv6() {
            let message = "the next hop is of the other IP version";
            let problem = error(Code::InvalidAddress, message).at(via.span);
            subject.report(problem.label(to.span, "the range"));
        }
        passed.retain(|(_, network)| holds(network, address));
        if passed.is_empty() {
            warn_of_next_hop(subject, via, address);
        }
        next_hop = address.to_string().into();
        part += &format!("_via_{}", as_part(&address.to_string()));
    }
    let interface = |(index, _): (usize, _)| Node::code(&link_code(index, "router_interface"));
    let after: Vec<Node> = passed.into_iter().map(interface).collect();
    Some(Node::map([
        ("part", part.into()),
        ("to", range.to_string().into()),
        ("via", next_hop),
        ("after", after.into()),
    ]))
}

fn holds(network: &Item, address: IpAddr) -> bool {
    range_of(network.fields.get("cidr")).is_some_and(|range| range.contains(&address))
}

/// Only a warning, since the router may be on a network that the stack does not show.
fn warn_of_next_hop(subject: &mut Subject, via: &Node, address: IpAddr) {
    let key = &subject.item.key;
    let message = format!("{address} is on none of the networks that this stack gives the router");
    let problem = warning(Code::InvalidAddress, message)
        .at(via.span)
        .note("the cloud refuses a next hop that the router cannot reach")
        .help(format!("give its network `router: {key}`"));
    subject.report(problem);
}

fn recognise<'a>(estate: &mut Estate<'a>, row: &mut Row<'a>) -> Option<()> {
    let router = row.main();
    if is_of_one_network(estate, row, router) {
        return None;
    }
    let id = router.text("external_network_id");
    row.switch_off("external", id.is_empty());
    if !reaches_outside(estate, row, router) {
        let network = estate.all(NETWORK, "id", id).pop();
        row.set("external_network", network.map_or(id, |it| it.text("name")));
    }
    let routes = estate.free(ROUTE, "router_id", router.id());
    let written = |route: &&Object| json!({"to": route.get("destination_cidr"), "via": route.get("next_hop")});
    row.set("routes", routes.iter().map(written).collect::<Value>());
    row.objects.extend(routes);
    Some(())
}

/// Whether `router: true` on a network says all of it.
pub(super) fn is_of_one_network(estate: &Estate, row: &Row, router: &Object) -> bool {
    let interfaces = estate.having(ROUTER_INTERFACE, "router_id", router.id());
    interfaces.take(2).count() == 1
        && estate.all(ROUTE, "router_id", router.id()).is_empty()
        && reaches_outside(estate, row, router)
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
    let is_bound_here =
        |address: &Object| address.place == router.place && !address.text("port_id").is_empty();
    let has_bound_address =
        name.is_some_and(|name| estate.having(FLOATING_IP, "pool", name).any(is_bound_here));
    let gateways = estate.texts_at(router.place, ROUTER, "external_network_id");
    !id.is_empty() && has_bound_address && gateways.iter().all(|other| ["", id].contains(other))
}

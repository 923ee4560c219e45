//! `floating_ips`, and the `floating_ip` of whatever one is bound to.
//!
//! The binding is a part of the entry that uses the address, so that the address may stand in a
//! needed stack. When it changes hands, `regen` makes a move of that part.

use std::net::IpAddr;

use serde_json::Value;

use super::definition::Definition;
use super::networks;
use super::openstack::{BINDING, FLOATING_IP};
use super::subject::Subject;
use crate::diagnostic::{Code, error};
use crate::estate::{Estate, Object, Row, link, linked_row};
use crate::model::{Item, link_code};
use crate::yaml::Node;

pub(super) const DEFINITION: Definition = Definition {
    kind: "floating_ips",
    prepare,
    main_type: FLOATING_IP,
    plain_fields: &[("description", "description")],
    recognise,
    has_copies: true,
    ..Definition::EMPTY
};

fn prepare(subject: &mut Subject) {
    let item = subject.item;
    if item.is_existing() {
        return subject.set("name_is_address", item.name.parse::<IpAddr>().is_ok());
    }
    subject.refuse_in_local_zone("floating IPs", item.span);
    subject.external_network(item.span);
}

/// Binds an item's `floating_ip` to the first of its interfaces that may be routed. Each has the
/// `port_id` to bind it to. Returns that interface.
pub(super) fn bind<'i>(subject: &mut Subject, interfaces: &'i [Node]) -> Option<&'i Node> {
    let address = address_of(subject.item, subject.index)?;
    let wanted = subject.fields.get("floating_ip")?;
    if subject.fields.holds_invalid() {
        return None;
    }
    match wanted.link() {
        Some(entry) => claim(subject, wanted, entry),
        None => {
            subject.refuse_in_local_zone("floating IPs", wanted.span);
            subject.external_network(wanted.span);
        }
    }
    let Some(interface) = interfaces.iter().find(|it| may_be_routed(subject, it)) else {
        let message = "a floating IP needs an interface on a routed private network";
        let help = "add a network with `router: true`, or a private network with `gateway: true`";
        subject.report(error(Code::MissingKey, message).at(wanted.span).help(help));
        return None;
    };
    // Neutron refuses the address until the subnet is routed, and nothing else would order the two.
    let network = interface.get("network").and_then(Node::link);
    let route = network.and_then(|network| networks::route(subject, network));
    let binding = Node::map([
        ("route", route.into()),
        ("entry", wanted.link().map(|_| wanted).into()),
    ]);
    subject.set("floating_interface", interface.overridden_by(&binding));
    subject.set("floating_address", address);
    Some(interface)
}

/// Code for the public address of the item behind a link, if it has one.
pub(super) fn address_of(item: &Item, link: usize) -> Option<Node> {
    let path = match item.fields.get("floating_ip")?.boolean() {
        _ if item.is_existing() => return None,
        Some(false) => return None,
        Some(true) => "floating_ip.address",
        None => "floating_ip_binding.floating_ip",
    };
    Some(Node::code(&link_code(link, path)))
}

/// What is not known may be: a network that is looked up, and that of another stack's port.
fn may_be_routed(subject: &Subject, interface: &Node) -> bool {
    match interface.get("network").and_then(Node::link) {
        Some(network) => {
            subject.stack.linked(network).is_existing()
                || networks::route(subject, network).is_some()
        }
        None => interface.has("port") && !interface.has("public_name"),
    }
}

fn claim(subject: &mut Subject, key: &Node, entry: usize) {
    let what = format!("floating IP {:?}", subject.stack.origin(entry));
    if let Some((_, other)) = subject.claim(what, key.span) {
        let entry = &subject.stack.linked(entry).key;
        let problem = error(
            Code::AddressClash,
            format!("floating IP `{entry}` is bound twice"),
        )
        .at(key.span)
        .label(other.span, "also here")
        .help("take it from one of them; for copies, give the floating IP as many `copies`");
        subject.report(problem);
    }
}

/// One that is bound by its own `port_id` is left for the port's owner, as `floating_ip: true`.
fn recognise<'a>(estate: &mut Estate<'a>, row: &mut Row<'a>) -> Option<()> {
    let floating = row.main();
    let pool = floating.text("pool");
    if estate.place(row).account.external_network() != Some(pool) {
        row.set("external_network", pool);
    }
    let has_binding = !estate.all(BINDING, "id", floating.id()).is_empty();
    (has_binding || floating.text("port_id").is_empty()).then_some(())
}

/// Gives a row the floating IP that is bound to a port on one of its networks.
pub(super) fn recognise_on_port<'a>(
    estate: &mut Estate<'a>,
    row: &mut Row<'a>,
    network: &Value,
    port_id: &str,
) {
    if is_routed_row(estate, network) {
        recognise_bound(estate, row, |estate, binding| {
            estate.free(binding, "port_id", port_id)
        });
    }
}

pub(super) fn is_routed_row(estate: &Estate, network: &Value) -> bool {
    linked_row(network).is_some_and(|row| networks::may_be_routed(estate, &estate.rows[row]))
}

/// `bound` finds the objects of a type that are bound to the row's port.
pub(super) fn recognise_bound<'a>(
    estate: &mut Estate<'a>,
    row: &mut Row<'a>,
    bound: impl Fn(&Estate<'a>, &str) -> Vec<&'a Object>,
) -> Option<()> {
    if let Some(binding) = bound(estate, BINDING).pop() {
        let managed = estate.row("floating_ips", row.place, "id", binding.id());
        let address = binding.text("floating_ip");
        let entry = managed.or_else(|| estate.lookup("floating_ips", row.place, address))?;
        // Under the names of their holders, addresses get the same copies.
        if managed.is_some() && !binding.key.is_null() {
            estate.rows[entry].title.clone_from(&row.name);
        }
        row.objects.push(binding);
        row.set("floating_ip", link(entry));
        return Some(());
    }
    estate.place(row).account.external_network()?;
    let mut own = bound(estate, FLOATING_IP).into_iter();
    row.objects
        .push(own.find(|floating| floating.place == Some(row.place))?);
    row.set("floating_ip", true);
    Some(())
}

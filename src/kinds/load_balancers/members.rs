//! A listener's members, and the address at which the load balancer reaches each.

use std::collections::HashMap;

use heck::ToSnakeCase;

use crate::diagnostic::{Code, error};
use crate::kinds::address::as_part;
use crate::kinds::interface::{self, network_key};
use crate::kinds::networks;
use crate::kinds::subject::{Subject, key_code};
use crate::model::link_code;
use crate::names::split_stack;
use crate::source::Span;
use crate::yaml::Node;

pub(super) fn of(subject: &mut Subject, listener: &Node) -> Vec<Node> {
    let mut first: HashMap<String, Span> = HashMap::new();
    let mut members = Vec::new();
    // The key of an instance has become a list of its copies.
    for written in listener
        .one_or_many_of("members")
        .iter()
        .flat_map(Node::one_or_many)
    {
        let member = match written.link() {
            Some(_) => instance(subject, written),
            None => address(subject, written),
        };
        let Some(member) = member else { continue };
        let part = member.text_of("part").unwrap_or_default().to_owned();
        match first.insert(part, written.span) {
            Some(other) => {
                let problem = error(Code::NameClash, "the listener has this member already")
                    .at(written.span)
                    .label(other, "first given here");
                subject.report(problem.help("remove one"));
            }
            None => members.push(member),
        }
    }
    members
}

fn address(subject: &mut Subject, written: &Node) -> Option<Node> {
    let address = subject.address(written, None)?.to_string();
    Some(Node::map([
        ("part", as_part(&address).into()),
        ("name", address.as_str().into()),
        ("address", address.into()),
    ]))
}

/// An instance is reached on the load balancer's network if it is on that, and else on its first
/// private one, which the load balancer is then told to join.
fn instance(subject: &Subject, key: &Node) -> Option<Node> {
    let instance = subject.linked(key)?;
    let own = subject.fields.get("network")?;
    let interfaces = instance.fields.items_of("networks").iter();
    let mut on_networks = interfaces.filter_map(|it| Some((it, network_of(subject, it)?)));
    let near = on_networks
        .clone()
        .find(|(_, network)| is_same(subject, network, own));
    let far = on_networks.find(|(_, network)| network.link().is_some());
    let (address, subnet_id) = match (near, far) {
        (Some((written, _)), _) => (address_on(subject, key, written, own), None),
        (None, Some((written, network))) => {
            let has_subnet = subject.linked(network).is_some_and(networks::has_subnet);
            let subnet_id = key_code(network, "subnet.id").filter(|_| has_subnet);
            (address_on(subject, key, written, network), subnet_id)
        }
        (None, None) => (None, None),
    };
    Some(Node::map([
        ("part", instance.label.as_str().into()),
        ("name", instance.name.as_str().into()),
        (
            "address",
            address.or_else(|| key_code(key, "access_ip_v4")).into(),
        ),
        ("subnet_id", subnet_id.into()),
    ]))
}

/// The key of an interface's network, which may be that of its port.
fn network_of<'a>(subject: &Subject<'a>, written: &'a Node) -> Option<&'a Node> {
    match written.get("port") {
        Some(port) => subject.linked(port)?.fields.get("network"),
        None => Some(network_key(written)),
    }
}

/// The keys of a needed stack's entries are only text here.
fn is_same(subject: &Subject, a: &Node, b: &Node) -> bool {
    match a.link().zip(b.link()) {
        Some((a, b)) => subject.stack.origin(a) == subject.stack.origin(b),
        None => a.text().map(|it| split_stack(it).1) == b.text().map(|it| split_stack(it).1),
    }
}

/// An interface's address, from whatever keeps it longest. `None` for the one that the instance reports.
fn address_on(subject: &Subject, key: &Node, written: &Node, network: &Node) -> Option<Node> {
    let instance = subject.linked(key)?;
    if let Some(port) = written.get("port") {
        return interface::port_address(subject, port);
    }
    if let Some(ip) = interface::known_address(instance, written) {
        return Some(ip);
    }
    if instance.fields.flag("ports") == Some(true) {
        let part = network_key(written).text()?.to_snake_case();
        return key_code(key, &format!("{part}_port.all_fixed_ips[0]"));
    }
    if instance.fields.items_of("networks").len() == 1 {
        return None;
    }
    // By name, since an imported instance lists its interfaces in any order.
    let all = link_code(key.link()?, "network");
    let name = link_code(network.link()?, "name");
    let code = format!("one([for nic in {all} : nic.fixed_ip_v4 if nic.name == {name}])");
    Some(Node::code(&code))
}

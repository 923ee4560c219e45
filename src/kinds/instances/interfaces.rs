//! An instance's interfaces, their fixed addresses, and its floating IP.

use heck::ToSnakeCase;

use crate::diagnostic::{Code, error, warning};
use crate::kinds::address::{overlap, range_of};
use crate::kinds::networks;
use crate::kinds::subject::Subject;
use crate::model::link_code;
use crate::yaml::Node;

pub(super) fn prepare(subject: &mut Subject) {
    let written = written(subject);
    let mut interfaces = Vec::new();
    for (position, interface) in written.iter().enumerate() {
        let key = network_key(interface);
        let Some(name) = key.text() else { continue };
        for other in &written[..position] {
            check_apart(subject, key, network_key(other));
        }
        if let Some(ip) = interface.get("ip") {
            fixed_address(subject, ip, key);
        }
        interfaces.push(describe(subject, interface, name));
    }
    floating_ip(subject, &interfaces);
    subject.set("interfaces", interfaces);
}

/// An interface is a network's key, or a map that has one.
fn network_key(interface: &Node) -> &Node {
    interface.get("network").unwrap_or(interface)
}

/// The items of `networks`, or what stands for them when it is left out.
fn written(subject: &mut Subject) -> Vec<Node> {
    match subject.fields.get("networks") {
        Some(networks) => networks.items().to_vec(),
        None if subject.account().cloud.instances_join_external_network => vec![Node {
            span: subject.item.span,
            ..Node::from("public")
        }],
        None => {
            let problem = warning(
                Code::MissingKey,
                "the instance names no network, which fails if its project sees several",
            );
            subject.report(
                problem
                    .at(subject.item.span)
                    .help("add `networks`; `networks: []` lets the cloud choose"),
            );
            Vec::new()
        }
    }
}

fn check_apart(subject: &mut Subject, key: &Node, other: &Node) {
    let [own_range, other_range] =
        [key, other].map(|key| range_of(subject.linked(key)?.fields.get("cidr")));
    if other.text() == key.text()
        || own_range
            .zip(other_range)
            .is_some_and(|(a, b)| overlap(a, b))
    {
        let problem = error(
            Code::AddressClash,
            "two interfaces of one instance have overlapping ranges",
        )
        .at(key.span);
        subject.report(
            problem
                .label(other.span, "the other one")
                .help("give each network a range of its own"),
        );
    }
}

/// An interface as the template reads it.
fn describe(subject: &mut Subject, interface: &Node, name: &str) -> Node {
    let key = network_key(interface);
    let network = subject.linked(key);
    let public_name = match network {
        Some(_) => None,
        None => public_network(subject, key),
    };
    // Going through the subnet makes the instance wait for it.
    let has_subnet =
        network.is_some_and(|network| !network.is_existing() || network.kind.name != "networks");
    let (network_id, subnet_id) = if has_subnet {
        (
            key_code(key, "subnet.network_id"),
            key_code(key, "subnet.id"),
        )
    } else {
        (key_code(key, "id"), None)
    };
    Node::map([
        ("part", name.to_snake_case().into()),
        ("network", network.map(|_| key).into()),
        ("public_name", public_name.into()),
        ("network_id", network_id.into()),
        ("subnet_id", subnet_id.into()),
        ("ip", interface.get("ip").into()),
    ])
}

/// A reference to an attribute of the entry that a key names.
fn key_code(key: &Node, path: &str) -> Option<Node> {
    Some(Node::code(&link_code(key.link()?, path)))
}

fn public_network<'a>(subject: &mut Subject<'a>, key: &Node) -> Option<&'a str> {
    let account = subject.account();
    if let Some(preset) = account.preset.filter(|preset| preset.requires_floating_ip) {
        let problem = error(
            Code::NotOffered,
            format!(
                "instances on {} cannot join the external network",
                preset.name
            ),
        );
        subject.report(
            problem
                .at(key.span)
                .help("use a network with `router: true`, and `floating_ip: true`"),
        );
    }
    let flavor = subject.fields.text_of("flavor").unwrap_or_default();
    if let Some(metal) = &account.cloud.metal
        && flavor.starts_with(&metal.flavor_prefix)
        && !account.node.has("external_network")
    {
        return Some(&metal.external_network);
    }
    subject.external_network(key.span)
}

fn fixed_address(subject: &mut Subject, ip: &Node, key: &Node) {
    let network = subject.linked(key).map(|network| &network.fields);
    let Some(address) = subject.address(ip, network.and_then(|network| network.get("cidr"))) else {
        return;
    };
    let taken = subject.claim(
        format!(
            "address {} {:?} {address}",
            subject.place.id,
            key.link()
                .map(|link| subject.stack.origin(link))
                .ok_or(&subject.stack.key)
        ),
        ip.span,
    );
    let problem = |message: String| error(Code::AddressClash, message).at(ip.span);
    if let Some((_, other)) = taken {
        let problem =
            problem(format!("{address} is given to two instances")).label(other.span, "also here");
        subject.report(problem.help("give each its own, with `per_copy` for copies"));
    } else if network.and_then(networks::gateway) == Some(address) {
        subject.report(
            problem(format!("{address} is the network's gateway")).help("choose another address"),
        );
    } else if address.is_ipv6() && subject.fields.flag("ports") != Some(true) {
        subject.report(
            error(Code::InvalidAddress, "a fixed IPv6 address needs a port")
                .at(ip.span)
                .help("add `ports: true`"),
        );
    }
}

/// Neutron refuses the address until the subnet is routed, and nothing else would order the two.
fn floating_ip(subject: &mut Subject, interfaces: &[Node]) {
    let span = subject.fields.span_of("floating_ip");
    if subject.fields.flag("floating_ip") != Some(true)
        || subject
            .fields
            .get("networks")
            .is_some_and(Node::holds_invalid)
    {
        return;
    }
    subject.refuse_in_local_zone("floating IPs", span);
    subject.external_network(span);
    let routed = interfaces.iter().find_map(|interface| {
        let index = interface.get("network")?.link()?;
        let route = networks::route(subject, index);
        (route.is_some() || subject.stack.linked(index).is_existing())
            .then(|| interface.overridden_by(&Node::map([("route", route.into())])))
    });
    match routed {
        Some(interface) => subject.set("floating_interface", interface),
        None => {
            let problem = error(
                Code::MissingKey,
                "a floating IP needs an interface on a routed private network",
            )
            .at(span);
            subject.report(problem.help(
                "add a network with `router: true`, or a private network with `gateway: true`",
            ));
        }
    }
}

//! An instance's interfaces: on networks, with ports of their own, or on `ports` entries.

use std::net::IpAddr;

use heck::ToSnakeCase;

use crate::diagnostic::{Code, Held, error, warning};
use crate::kinds::address::{overlap, range_of};
use crate::kinds::floating_ips;
use crate::kinds::interface::{self, network_key};
use crate::kinds::subject::{Subject, key_code};
use crate::yaml::Node;

/// The fields of an interface that Nova cannot set on a port that it makes itself.
const PORT_FIELDS: [&str; 4] = ["port_name", "address_pairs", "vnic_type", "port_security"];

pub(super) fn prepare(subject: &mut Subject) {
    let mut interfaces: Vec<Node> = Vec::new();
    for written in written(subject) {
        let described = match written.get("port") {
            Some(port) => on_port(subject, &written, port),
            None => on_network(subject, &written),
        };
        let Some(mut interface) = described else {
            continue;
        };
        if let Some(access) = written.get("access") {
            interface = interface.overridden_by(&Node::map([("access", access.clone())]));
        }
        interface.span = network_key(&written).span;
        for other in &interfaces {
            check_apart(subject, &interface, other);
        }
        interfaces.push(interface);
    }
    if !interfaces.is_empty() || subject.fields.items_of("networks").is_empty() {
        check_groups(subject, &interfaces);
    }
    floating_ip(subject, &interfaces);
    subject.set("interfaces", interfaces);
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

fn has_own_ports(subject: &Subject) -> bool {
    subject.fields.flag("ports") == Some(true)
}

fn on_network(subject: &mut Subject, written: &Node) -> Option<Node> {
    if written.is_map() && !written.has("network") {
        let problem = error(Code::MissingKey, "an interface needs `network` or `port`");
        subject.report(problem.at(written.span).help("add `network`"));
        return None;
    }
    let interface = interface::describe(subject, written)?;
    let part = interface.text_of("part")?;
    let port = if has_own_ports(subject) {
        let usual_name = || format!("{}-{part}", subject.item.name).into();
        Node::map([
            (
                "port_name",
                written.get("port_name").cloned().unwrap_or_else(usual_name),
            ),
            ("port_id", subject.own_code(&format!("{part}_port.id"))),
            ("fixed_ip", interface.get("ip").into()),
        ])
    } else {
        check_needs_no_port(subject, written, &interface);
        Node::map([("port_id", subject.own_code("floating_port.id"))])
    };
    Some(interface.overridden_by(&port))
}

fn check_needs_no_port(subject: &mut Subject, written: &Node, interface: &Node) {
    let is_ipv6 = |ip: &&Node| matches!(ip.text().map(str::parse), Some(Ok(IpAddr::V6(_))));
    let problem = if let Some(ip) = interface.get("ip").filter(is_ipv6) {
        error(Code::InvalidAddress, "a fixed IPv6 address needs a port").at(ip.span)
    } else if let Some(pair) = PORT_FIELDS.iter().find_map(|field| written.pair(field)) {
        error(Code::MissingKey, format!("`{}` needs a port", pair.key)).at(pair.span)
    } else {
        return;
    };
    subject.report(problem.help("add `ports: true`"));
}

fn on_port(subject: &mut Subject, written: &Node, key: &Node) -> Option<Node> {
    let (link, port) = (key.link()?, subject.linked(key)?);
    if let Some(other) = written.without(&["port", "access"]).pairs().next() {
        let message = format!("`{}` belongs to the port", other.key);
        let problem = error(Code::ConflictingKeys, message).at(other.span);
        subject.report(problem.help(format!("say it under `{}`", port.entry())));
    }
    let what = format!("port {:?}", subject.stack.origin(link));
    if let Some((_, other)) = subject.claim(what, key.span) {
        let problem = error(
            Code::AddressClash,
            format!("port `{}` is used twice", port.key),
        )
        .at(key.span)
        .label(other.span, "also here")
        .help("give the port as many `copies`; to share its address, name it in `address_pairs`");
        subject.report(problem);
    }
    let network = port.fields.get("network").filter(|_| !port.is_existing());
    let public = network.filter(|network| network.text() == Some("public"));
    let ip = interface::known_address(port, &port.fields);
    Some(Node::map([
        ("part", key.text()?.to_snake_case().into()),
        ("port", key.clone()),
        ("port_id", key_code(key, "id").into()),
        ("fixed_ip", ip.into()),
        ("network", network.filter(|it| it.link().is_some()).into()),
        ("public_name", public.into()),
    ]))
}

fn check_apart(subject: &mut Subject, own: &Node, other: &Node) {
    let range = |it: &Node| range_of(subject.linked(it.get("network")?)?.fields.get("cidr"));
    let ranges = range(own).zip(range(other));
    // Ports that are entries have names of their own, so several may be on one network.
    let are_on_networks = !own.has("port") && !other.has("port");
    let overlaps = own.text_of("part") == other.text_of("part")
        || ranges.is_some_and(|(own, other)| overlap(own, other));
    if are_on_networks && overlaps {
        let message = "two interfaces of one instance have overlapping ranges";
        let problem = error(Code::AddressClash, message)
            .at(own.span)
            .label(other.span, "the other one")
            .help("give each network a range of its own");
        subject.report(problem);
    }
    if own.flag("access") == Some(true) && other.flag("access") == Some(true) {
        let problem = error(
            Code::ConflictingKeys,
            "an instance reports only one address",
        )
        .at(own.span_of("access"))
        .label(other.span_of("access"), "the other one")
        .help("keep `access` on one interface");
        subject.report(problem);
    }
}

/// Nova gives an instance's groups only to the ports that it makes, and then reads back those of
/// all its ports, so beside a `ports` entry no plan would be empty.
fn check_groups(subject: &mut Subject, interfaces: &[Node]) {
    let groups = subject.fields.pair("security_groups");
    let Some(groups) = groups.filter(|groups| !groups.value.items().is_empty()) else {
        return;
    };
    if interfaces.is_empty() && has_own_ports(subject) {
        let message = "with `ports: true` the groups go on the ports, and there is none";
        let problem = error(Code::ConflictingKeys, message)
            .at(groups.span)
            .help("name a network under `networks`, or remove `ports`");
        return subject.report(problem.unless_held(Held::item(subject.index)));
    }
    let Some(port) = interfaces.iter().find_map(|it| it.get("port")) else {
        return;
    };
    let help = if interfaces.iter().all(|it| it.has("port")) {
        "give them to the port; `security_groups: null` drops inherited ones"
    } else if !has_own_ports(subject) {
        "add `ports: true`, and the other interfaces get them"
    } else {
        return;
    };
    let message = "an instance's security groups do not reach a `ports` entry";
    let problem = error(Code::ConflictingKeys, message).at(groups.span);
    subject.report(problem.label(port.span, "this one").help(help));
}

/// Its own, or else that of one of its `ports` entries.
fn floating_ip(subject: &mut Subject, interfaces: &[Node]) {
    let of_port = |subject: &Subject, interface: &Node| {
        let key = interface.get("port")?;
        floating_ips::address_of(subject.linked(key)?, key.link()?)
    };
    match floating_ips::bind(subject, interfaces) {
        Some(bound) if of_port(subject, bound).is_some() => {
            let problem = error(Code::ConflictingKeys, "its port has a floating IP already")
                .at(subject.fields.span_of("floating_ip"))
                .label(bound.span_of("port"), "this one");
            subject.report(problem.help("remove one of the two"));
        }
        Some(_) => {}
        None => {
            let address = interfaces.iter().find_map(|it| of_port(subject, it));
            subject.set("floating_address", address);
        }
    }
}

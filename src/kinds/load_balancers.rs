//! `load_balancers`. Each listener has one pool, and that has its members and a health check.

mod adoption;
mod health_check;
mod members;
mod protocols;

use std::collections::HashMap;

use heck::ToSnakeCase;

use super::address::range_of;
use super::definition::Definition;
use super::subject::{Subject, key_code};
use super::{floating_ips, interface};
use crate::diagnostic::{Code, error};
use crate::source::Span;
use crate::yaml::{Node, Pair};
use protocols::{member_protocol, protocol, transport};

pub(super) const DEFINITION: Definition = Definition {
    kind: "load_balancers",
    prepare,
    main_type: "openstack_lb_loadbalancer_v2",
    plain_fields: &[
        ("driver", "loadbalancer_provider"),
        ("flavor", "flavor_id"),
        ("description", "description"),
    ],
    recognise: adoption::recognise,
    complete_rows: adoption::add_members,
    tidy: adoption::join_copies,
    ..Definition::EMPTY
};

fn prepare(subject: &mut Subject) {
    if subject.look_up() || subject.fields.holds_invalid() {
        return;
    }
    subject.refuse_in_local_zone("load balancers", subject.item.span);
    subject.set("flavor_is_id", subject.is_id("flavor"));
    let Some(interface) = interface::describe(subject, subject.fields) else {
        return;
    };
    let port = Node::map([("port_id", subject.own_code("vip_port_id"))]);
    floating_ips::bind(subject, &[interface.overridden_by(&port)]);
    subject.set("interface", interface);
    check_ports(subject);
    let written = subject.fields.pairs_of("listeners");
    let listeners: Vec<Node> = written.map(|pair| listener(subject, pair)).collect();
    subject.set("listeners", listeners);
}

fn check_ports(subject: &mut Subject) {
    let mut first: HashMap<(&str, &str), Span> = HashMap::new();
    for Pair { value, .. } in subject.fields.pairs_of("listeners") {
        let (Some(port), span) = (value.text_of("port"), value.span_of("port")) else {
            continue;
        };
        if let Some(other) = first.insert((transport(protocol(value)), port), span) {
            let problem = error(
                Code::AddressClash,
                format!("two listeners have port {port}"),
            )
            .at(span)
            .label(other, "the other one");
            subject.report(problem.help("give each its own port, or join their `members`"));
        }
    }
}

fn listener(subject: &mut Subject, pair: &Pair) -> Node {
    let written = &pair.value;
    let protocol = protocol(written);
    check_certificate(subject, pair);
    // It is the only one that the OVN driver has.
    let usual_method = match subject.fields.text_of("driver") {
        Some("ovn") => "source_ip_port",
        _ => "round_robin",
    };
    let method = written.text_of("method").unwrap_or(usual_method);
    let port = written.get("port");
    let ranges = written.items_of("allow").iter();
    let allow: Vec<Node> = ranges.filter_map(|it| allowed(subject, it)).collect();
    Node::map([
        ("part", pair.key.to_snake_case().into()),
        ("name", format!("{}-{}", subject.item.name, pair.key).into()),
        ("protocol", protocol.to_uppercase().into()),
        ("port", port.into()),
        ("allow", allow.into()),
        ("certificate", written.get("certificate").into()),
        (
            "member_protocol",
            member_protocol(protocol).to_uppercase().into(),
        ),
        ("member_port", written.get("member_port").or(port).into()),
        ("method", method.to_uppercase().into()),
        ("health_check", health_check::of(subject, written).into()),
        ("members", members::of(subject, written).into()),
    ])
}

fn check_certificate(subject: &mut Subject, listener: &Pair) {
    let ends_tls = protocol(&listener.value) == "terminated_https";
    let problem = match listener.value.pair("certificate") {
        None if ends_tls => error(
            Code::MissingKey,
            "a listener that ends TLS needs a certificate",
        )
        .at(listener.span)
        .help("add `certificate`, or pass TLS on to the members with `protocol: https`"),
        Some(certificate) if !ends_tls => error(
            Code::ConflictingKeys,
            "only a listener that ends TLS has a certificate",
        )
        .at(certificate.span)
        .help("write `protocol: terminated_https`, or remove `certificate`"),
        _ => return,
    };
    subject.report(problem);
}

/// A network's key stands for its range.
fn allowed(subject: &mut Subject, written: &Node) -> Option<Node> {
    if written.link().is_some() {
        subject.subnet_owner(written)?;
        return key_code(written, "subnet.cidr");
    }
    if written.text().is_none() {
        return Some(written.clone());
    }
    let range = subject.range(written)?;
    let network = subject.linked(subject.fields.get("network")?);
    let own = network.and_then(|network| range_of(network.fields.get("cidr")));
    if own.is_some_and(|own| own.addr().is_ipv6() != range.addr().is_ipv6()) {
        let message = "the load balancer's address is of the other IP version";
        let problem = error(Code::InvalidAddress, message).at(written.span);
        subject.report(problem.help("remove this range"));
    }
    Some(range.to_string().into())
}

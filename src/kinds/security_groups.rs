//! `security_groups`. A rule is named after its content, so that no edit renumbers another.

mod adoption;

use std::collections::HashMap;

use heck::ToSnakeCase;

use super::definition::Definition;
use super::openstack::{RULE, SECURITY_GROUP};
use super::subject::Subject;
use crate::diagnostic::{Code, error};
use crate::providers;
use crate::source::Span;
use crate::yaml::Node;

/// Every port, or everyone.
const ANY: &str = "any";

/// Those that Neutron knows by name; the first five have ports.
const PROTOCOLS: [&str; 24] = [
    "tcp",
    "udp",
    "sctp",
    "udplite",
    "dccp",
    "any",
    "icmp",
    "ipv6-icmp",
    "ah",
    "egp",
    "esp",
    "gre",
    "igmp",
    "ipip",
    "ipv6-encap",
    "ipv6-frag",
    "ipv6-nonxt",
    "ipv6-opts",
    "ipv6-route",
    "ospf",
    "pgm",
    "rsvp",
    "vrrp",
    "icmpv6",
];

pub(super) const DEFINITION: Definition = Definition {
    kind: "security_groups",
    prepare,
    main_type: SECURITY_GROUP,
    plain_fields: &[("description", "description")],
    recognise: adoption::recognise,
    complete_rows: adoption::add_rules,
    reserved_keys: &[ANY],
    ..Definition::EMPTY
};

fn prepare(subject: &mut Subject) {
    if subject.item.is_existing() {
        return;
    }
    // Instances name their groups, and Nova refuses a name that two groups have.
    subject.claim_name(subject.place.id.as_str());
    if subject.item.name == "default" && !subject.fields.has("import") {
        let problem = error(
            Code::ReservedName,
            "every project already has a group called `default`",
        )
        .at(subject.item.span);
        subject.report(problem.help("use `existing: default`, or `import` it"));
    }
    let mut first: HashMap<String, Span> = HashMap::new();
    let mut rules = Vec::new();
    for written in subject
        .fields
        .items_of("rules")
        .iter()
        .filter(|rule| !rule.holds_invalid())
    {
        for rule in expand(subject, written) {
            match first.insert(content(&rule), written.span) {
                Some(other) => {
                    let problem = error(Code::DuplicateRule, "the group already has this rule");
                    let problem = problem.at(written.span).label(other, "first given here");
                    subject.report(problem.help("remove one"));
                }
                None => rules.push(rule),
            }
        }
    }
    subject.set("rules", rules);
}

/// One rule for each of the ports and each of the peers.
fn expand(subject: &mut Subject, written: &Node) -> Vec<Node> {
    let direction = match (written.has("from"), written.has("to")) {
        (true, false) => "from",
        (false, true) => "to",
        _ => {
            let message = "a rule has exactly one of `from` and `to`";
            let help = "`from` allows inbound traffic and `to` outbound; `any` is everyone";
            subject.report(
                error(Code::ConflictingKeys, message)
                    .at(written.span)
                    .help(help),
            );
            return Vec::new();
        }
    };
    let every_port = [Node::from(None::<Node>)];
    let ports = written
        .get("ports")
        .map_or(&every_port[..], Node::one_or_many);
    let peers = written.one_or_many_of(direction).iter();
    let peers: Vec<(Node, bool)> = peers.flat_map(|peer| spelt_out(peer, written)).collect();
    let mut rules = Vec::new();
    for port in ports {
        for (peer, is_any) in &peers {
            let pair = Node::map([("ports", port.clone()), (direction, peer.clone())]);
            let single = written.with(written.overridden_by(&pair).value);
            // A rule for anyone names no range, and the cloud keeps the difference.
            let is_any = Node::map([("is_for_any", (*is_any).into())]);
            rules.extend(rule(subject, &single, direction).map(|it| it.overridden_by(&is_any)));
        }
    }
    rules
}

/// `any` is everyone of each IP version that the rule can have. Each comes with whether it was `any`.
fn spelt_out(peer: &Node, rule: &Node) -> Vec<(Node, bool)> {
    if peer.link().is_some() || peer.text() != Some(ANY) {
        return vec![(peer.clone(), false)];
    }
    let protocol = rule.text_of("protocol").unwrap_or_default();
    let ranges = match rule.text_of("ethertype") {
        Some("IPv4") => &["0.0.0.0/0"][..],
        None if !protocol.to_ascii_lowercase().contains("v6") => &["0.0.0.0/0", "::/0"],
        _ => &["::/0"],
    };
    let ranges = ranges.iter();
    ranges
        .map(|&range| (peer.with(Node::from(range).value), true))
        .collect()
}

/// The rule's name, with one spelling for each protocol.
fn content(rule: &Node) -> String {
    let part = rule.text_of("part").unwrap_or_default();
    let protocol = rule.text_of("protocol").unwrap_or("any");
    match number_of(protocol) {
        Some(number) => part.replacen(&protocol.to_snake_case(), number, 1),
        None => part.to_owned(),
    }
}

fn number_of(protocol: &str) -> Option<&'static str> {
    let numbers = &providers::rule(&RULE.into()).spellings["protocol"];
    numbers.get(protocol).map(String::as_str)
}

/// `protocol` is a name or a number.
fn has_ports(protocol: &str) -> bool {
    let mut names = PROTOCOLS[..5].iter();
    names.any(|&name| name == protocol || number_of(name) == Some(protocol))
}

/// A rule with one peer, under `field`, and at most one range of ports.
fn rule(subject: &mut Subject, rule: &Node, field: &str) -> Option<Node> {
    let peer = rule.get(field)?;
    let (direction, short) = match field {
        "from" => ("ingress", "in"),
        _ => ("egress", "out"),
    };
    let group = subject.linked(peer);
    let range = if group.is_some() {
        None
    } else {
        Some(subject.range(peer)?)
    };
    let asks_ipv6 = rule
        .text_of("ethertype")
        .map(|ethertype| ethertype == "IPv6");
    let is_ipv6 = range.map_or(asks_ipv6 == Some(true), |range| range.addr().is_ipv6());
    if asks_ipv6.is_some_and(|asked| asked != is_ipv6) {
        let problem = error(Code::ConflictingKeys, "the CIDR is of the other IP version")
            .at(rule.span_of("ethertype"));
        subject.report(problem.help("remove `ethertype`; the CIDR gives it"));
    }
    let protocol = protocol(subject, rule, is_ipv6)?;
    let ports = ports(subject, rule, &protocol)?;
    let is_everyone = range.is_some_and(|range| range.prefix_len() == 0);
    if direction == "egress"
        && protocol == "any"
        && is_everyone
        && subject.fields.flag("default_egress") != Some(false)
    {
        let problem = error(
            Code::DuplicateRule,
            "every new group already allows all outbound traffic",
        )
        .at(rule.span);
        subject.report(problem.help("remove the rule, or set `default_egress: false`"));
    }

    let version = if is_ipv6 { "_v6" } else { "" };
    let peer_name = match (group, range) {
        (Some(group), _) => format!("group_{}{version}", group.label),
        (_, Some(range)) if !is_everyone => {
            format!("{}_{}", range.addr(), range.prefix_len()).replace("::", "_x_")
        }
        _ => format!("anywhere{version}"),
    };
    let port_name = match ports {
        Some((first, last)) if first == last => first.to_string(),
        Some((first, last)) => format!("{first}_to_{last}"),
        None => String::new(),
    };
    Some(Node::map([
        (
            "part",
            format!("{short}_{protocol}_{port_name}_{peer_name}")
                .to_snake_case()
                .into(),
        ),
        ("direction", direction.into()),
        ("ethertype", if is_ipv6 { "IPv6" } else { "IPv4" }.into()),
        ("protocol", (protocol != "any").then_some(protocol).into()),
        (
            "ports",
            ports
                .map(|(first, last)| vec![i64::from(first), i64::from(last)])
                .into(),
        ),
        ("cidr", range.map(|range| range.to_string()).into()),
        ("group", group.map(|_| peer).into()),
        ("description", rule.get("description").into()),
    ]))
}

fn protocol(subject: &mut Subject, rule: &Node, is_ipv6: bool) -> Option<String> {
    let default = if rule.has("ports") { "tcp" } else { "any" };
    let name = rule
        .text_of("protocol")
        .unwrap_or(default)
        .to_ascii_lowercase();
    let problem = error(
        Code::InvalidValue,
        format!("`{name}` is not a protocol of this IP version"),
    )
    .at(rule.span_of("protocol"));
    match name.as_str() {
        // Neutron stores all three as the last, and any other spelling would differ on every plan.
        "icmp" | "icmpv6" | "ipv6-icmp" if is_ipv6 => return Some("ipv6-icmp".to_owned()),
        _ if !is_ipv6 && name.contains("v6") => subject.report(problem.help("use an IPv6 range")),
        _ if PROTOCOLS.contains(&name.as_str()) || name.parse::<u8>().is_ok() => return Some(name),
        _ => subject.report(problem.suggest(&name, PROTOCOLS)),
    }
    None
}

/// `Some(None)` is every port, which is how Neutron stores 1-65535.
fn ports(subject: &mut Subject, rule: &Node, protocol: &str) -> Option<Option<(u16, u16)>> {
    let Some(text) = rule.text_of("ports").filter(|text| *text != ANY) else {
        return Some(None);
    };
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let fault = match (first.parse::<u16>(), last.parse::<u16>()) {
        _ if !has_ports(protocol) => {
            format!("protocol `{protocol}` has no ports")
        }
        (Ok(1), Ok(u16::MAX)) => return Some(None),
        (Ok(first @ 1..), Ok(last)) if first <= last => return Some(Some((first, last))),
        _ => "ports run from 1 to 65535, the lower one first".to_owned(),
    };
    subject.report(error(Code::InvalidValue, fault).at(rule.span_of("ports")));
    None
}

//! A place on a network: an instance's interface, a `ports` entry or a load balancer's address.
//!
//! Each is written as a network's key, or as a map with `network` and perhaps `ip`.

pub(super) mod adoption;

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use ipnet::IpNet;

use crate::names::snake_case;

use super::networks;
use super::subject::{Subject, key_code};
use crate::diagnostic::{Code, Diagnostic, error, warning};
use crate::model::Item;
use crate::yaml::Node;

pub(super) fn network_key(written: &Node) -> &Node {
    written.get("network").unwrap_or(written)
}

/// Checks one, and gives it as the templates read it.
pub(super) fn describe(subject: &mut Subject, written: &Node) -> Option<Node> {
    let key = network_key(written);
    let name = key.text()?;
    let network = subject.linked(key);
    let public_name = match network {
        Some(_) => None,
        None => public_network(subject, key),
    };
    // Going through the subnet makes its user wait for it.
    let network_id = match network {
        Some(network) if network.is_existing() && network.kind.name == "networks" => "id",
        _ => "subnet.network_id",
    };
    let has_subnet = network.is_some_and(networks::has_subnet);
    let subnet_id = key_code(key, "subnet.id").filter(|_| has_subnet);
    let ip = fixed_address(subject, written);
    let mut pairs = Vec::new();
    for pair in written.items_of("address_pairs") {
        pairs.extend(address_pair(subject, pair));
    }
    if public_name.is_some() && !pairs.is_empty() {
        subject.report(pairs_on_external_network(written));
    }
    check_port_security(subject, written);
    Some(Node::map([
        ("part", snake_case(name).as_str().into()),
        ("network", network.map(|_| key).into()),
        ("public_name", public_name.into()),
        ("network_id", key_code(key, network_id).into()),
        ("subnet_id", subnet_id.into()),
        ("ip", ip.into()),
        ("address_pairs", pairs.into()),
        ("vnic_type", written.get("vnic_type").into()),
        ("port_security", written.get("port_security").into()),
    ]))
}

fn public_network<'a>(subject: &mut Subject<'a>, key: &Node) -> Option<&'a str> {
    let account = subject.account();
    if let Some(preset) = account.preset.filter(|preset| preset.requires_floating_ip) {
        let (kind, preset) = (&subject.item.kind.name, &preset.name);
        let message = format!("{kind} on {preset} cannot join the external network");
        subject.report(
            error(Code::NotOffered, message)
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

/// The address that an item's `ip` comes to, without reporting one that is wrong.
fn stated_address(item: &Item, written: &Node) -> Option<Node> {
    let ip = written.get("ip")?;
    let Some(first) = ip.get("from") else {
        return Some(ip.clone());
    };
    let offset = number_of(item)?.checked_sub(1)?;
    let address: IpAddr = match first.text()?.parse().ok()? {
        IpAddr::V4(first) => Ipv4Addr::from_bits(first.to_bits().checked_add(offset)?).into(),
        IpAddr::V6(first) => {
            Ipv6Addr::from_bits(first.to_bits().checked_add(offset.into())?).into()
        }
    };
    Some(first.with(Node::from(address.to_string()).value))
}

/// The same, unless only an engine can tell it.
pub(super) fn known_address(item: &Item, written: &Node) -> Option<Node> {
    stated_address(item, written).filter(|ip| ip.text().is_some())
}

/// The number that a copy's name ends in. Its position would change when another copy goes.
fn number_of(item: &Item) -> Option<u32> {
    let copy = item.copy.as_deref().unwrap_or("1");
    let stem = copy.trim_end_matches(|c: char| c.is_ascii_digit());
    copy[stem.len()..].parse().ok()
}

fn fixed_address(subject: &mut Subject, written: &Node) -> Option<Node> {
    let (ip, key) = (written.get("ip")?, network_key(written));
    if let Some(first) = ip.get("from") {
        check_counting(subject, ip, first)?;
    }
    let ip = stated_address(subject.item, written)?;
    let network = subject.linked(key).map(|network| &network.fields);
    if let Some(address) = subject.address(&ip, network.and_then(|it| it.get("cidr"))) {
        let origin = key.link().map(|link| subject.stack.origin(link));
        let within = origin.ok_or(&subject.stack.key);
        let what = format!("address {} {within:?} {address}", subject.place.id);
        let problem = |message: String| error(Code::AddressClash, message).at(ip.span);
        if let Some((_, other)) = subject.claim(what, ip.span) {
            let problem =
                problem(format!("{address} is given twice")).label(other.span, "also here");
            subject.report(
                problem.help(
                    "give each its own: for copies, with `ip: {from: ADDRESS}` or `per_copy`",
                ),
            );
        } else if network.and_then(networks::gateway) == Some(address) {
            let problem = problem(format!("{address} is the network's gateway"));
            subject.report(problem.help("choose another address"));
        }
    }
    Some(ip)
}

fn check_counting(subject: &mut Subject, ip: &Node, first: &Node) -> Option<()> {
    subject.address(first, None)?;
    let copy = subject.item.copy.as_deref().unwrap_or_default();
    let problem = if ip.pairs().count() > 1 {
        error(Code::ConflictingKeys, "`from` stands alone").help("remove the other keys")
    } else if stated_address(subject.item, &Node::map([("ip", ip.clone())])).is_none() {
        let message = format!("copy `{copy}` has no number to count up by");
        error(Code::InvalidAddress, message)
            .note("`from` is the address of copy 1, and a copy keeps its own when others go")
            .help("end each copy's name in a number from 1, or give the addresses with `per_copy`")
    } else {
        return Some(());
    };
    subject.report(problem.at(first.span));
    None
}

/// The address of the port that a key names.
pub(super) fn port_address(subject: &Subject, key: &Node) -> Option<Node> {
    let port = subject.linked(key)?;
    let known = known_address(port, &port.fields).filter(|_| !port.is_existing());
    known.or_else(|| key_code(key, "all_fixed_ips[0]"))
}

/// As Neutron reads it back.
fn address_pair(subject: &mut Subject, written: &Node) -> Option<Node> {
    if written.link().is_some() {
        return port_address(subject, written);
    }
    Some(match written.text() {
        Some(text) if text.contains('/') => subject
            .range(written)
            .as_ref()
            .map(IpNet::to_string)?
            .into(),
        Some(_) => subject.address(written, None)?.to_string().into(),
        None => written.clone(),
    })
}

/// Only a warning, since a cloud may have another policy.
fn pairs_on_external_network(written: &Node) -> Diagnostic {
    let message = "by default, Neutron lets only a network's owner set `address_pairs`";
    warning(Code::NotOffered, message)
        .at(written.span_of("address_pairs"))
        .note("on the external network, the apply then fails with 403")
        .help("use a network of your own, or remove `address_pairs`")
}

fn check_port_security(subject: &mut Subject, written: &Node) {
    if written.flag("port_security") != Some(false) {
        return;
    }
    for field in ["address_pairs", "security_groups"] {
        if let Some(pair) = written
            .pair(field)
            .filter(|it| !it.value.items().is_empty())
        {
            let message = format!("a port without port security takes no `{field}`");
            let problem = error(Code::ConflictingKeys, message)
                .at(pair.span)
                .label(written.span_of("port_security"), "turned off here")
                .help(format!("remove `{field}`: all traffic passes already"));
            subject.report(problem);
        }
    }
}

//! `networks`.

use std::net::IpAddr;

use super::Scope;
use super::address::range_of;
use crate::diagnostic::{Code, error};
use crate::model::link_code;
use crate::providers;
use crate::yaml::Node;

pub(super) fn prepare(scope: &mut Scope) {
    let fields = scope.fields;
    check_key(scope);
    if scope.item.is_existing() {
        return scope.set("name_is_id", providers::is_uuid(&scope.item.name));
    }
    subnet(scope);
    if fields.flag("router") == Some(true) {
        scope.refuse_in_local_zone("routers", fields.span_of("router"));
        scope.external_network(fields.span_of("router"));
        if fields.flag("gateway") == Some(false) {
            let problem = error(Code::ConflictingKeys, "a router needs the subnet's gateway")
                .at(fields.span_of("gateway"));
            scope.report(
                problem
                    .label(fields.span_of("router"), "routed here")
                    .help("remove one of the two"),
            );
        }
    }
}

pub(super) fn check_key(scope: &mut Scope) {
    if &*scope.item.key == "public" {
        let problem = error(
            Code::ReservedName,
            "`public` stands for the external network",
        )
        .at(scope.item.span);
        scope.report(problem.help("choose another key, and keep the name with `name: public`"));
    }
}

/// The part that routes a managed network of either kind to the outside, if it has one.
pub(super) fn route(scope: &Scope, index: usize) -> Option<Node> {
    let network = &scope.stack.items[index];
    let (switch, part) = if network.kind.name == "networks" {
        ("router", "router_interface")
    } else {
        ("gateway", "gateway")
    };
    let is_routed = network.fields.flag(switch) == Some(true) && !network.is_existing();
    is_routed.then(|| Node::code(&link_code(index, part)))
}

/// Checks `cidr`, `dns`, `pool` and `gateway`.
pub(super) fn subnet(scope: &mut Scope) {
    let (fields, cidr) = (scope.fields, scope.fields.get("cidr"));
    if let Some(range) = cidr.and_then(|cidr| scope.range(cidr)) {
        scope.set("cidr", range.to_string());
        scope.set("ipv6", range.addr().is_ipv6());
        if range.prefix_len() + 2 > range.max_prefix_len() || range.prefix_len() == 0 {
            let problem = error(
                Code::InvalidAddress,
                format!("a subnet cannot be a /{}", range.prefix_len()),
            );
            scope.report(
                problem
                    .at(fields.span_of("cidr"))
                    .help("use a prefix such as /24"),
            );
        }
    }
    for server in fields.items_of("dns") {
        scope.address(server, None);
    }
    if let Some(written) = fields
        .get("gateway")
        .filter(|gateway| gateway.boolean().is_none())
    {
        scope.address(written, cidr);
    }
    let Some(pool) = fields.get("pool") else {
        return;
    };
    let [Some(start), Some(end)] = ["start", "end"].map(|key| scope.address(pool.get(key)?, cidr))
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
    scope.report(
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

//! From a state's security groups and their rules to `security_groups`.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::estate::{Estate, Object, Row, link, stated, text};
use crate::kinds::openstack::RULE;

pub(super) fn recognise(_: &mut Estate, row: &mut Row) -> Option<()> {
    row.switch_off("default_egress", row.main().is("delete_default_rules"));
    Some(())
}

/// Rules come once every group has its row, since they name each other.
pub(super) fn add_rules(estate: &mut Estate) {
    for index in estate.rows_of("security_groups").to_vec() {
        let group = &estate.rows[index];
        if group.is_lookup() {
            continue;
        }
        let (objects, rules): (Vec<_>, Vec<_>) = rules_of(estate, group).into_iter().unzip();
        for object in objects {
            estate.add_part(index, object);
        }
        estate.rows[index].set("rules", rules);
    }
}

/// Each rule that the kind can say, once, with inbound ones first.
fn rules_of<'a>(estate: &Estate<'a>, group: &Row) -> Vec<(&'a Object, Value)> {
    let mut objects = estate.free(RULE, "security_group_id", group.main().id());
    objects.sort_by_key(|object| {
        (
            object.text("direction") == "egress",
            object.get("port_range_min").as_u64(),
        )
    });
    let mut seen = BTreeSet::new();
    let mut rules = Vec::new();
    for object in objects {
        if let Some(rule) = rule(estate, group, object)
            && seen.insert(rule.to_string())
        {
            rules.push((object, rule));
        }
    }
    rules
}

fn rule(estate: &Estate, group: &Row, rule: &Object) -> Option<Value> {
    let protocol = rule.text("protocol");
    let is_inbound = rule.text("direction") == "ingress";
    let ports = ports(rule)?;
    let peer = peer(estate, group, rule)?;
    let is_everyone = peer == "any" || text(&peer).ends_with("/0");
    let repeats_default = !is_inbound && protocol.is_empty() && is_everyone;
    if repeats_default && !group.fields.contains_key("default_egress") {
        return None;
    }
    // Ports imply TCP, and a range implies its IP version.
    let is_protocol_implied = protocol == "tcp" && !ports.is_null();
    let ethertype = rule.text("ethertype");
    let needs_ethertype = peer == "any" || (ethertype == "IPv6" && peer.is_object());
    let fields = stated([
        (
            "protocol",
            &(!is_protocol_implied).then_some(protocol).into(),
        ),
        ("ports", &ports),
        ("ethertype", &needs_ethertype.then_some(ethertype).into()),
        (if is_inbound { "from" } else { "to" }, &peer),
        ("description", rule.get("description")),
    ]);
    Some(fields.into())
}

/// Null for every port.
fn ports(rule: &Object) -> Option<Value> {
    match ["port_range_min", "port_range_max"].map(|end| rule.get(end).as_u64().unwrap_or(0)) {
        [0, 0] => Some(Value::Null),
        // For ICMP the two numbers are a type and a code.
        _ if !["tcp", "udp", "sctp"].contains(&rule.text("protocol")) => None,
        [first, last] if first == last => Some(first.into()),
        [first, last] => Some(format!("{first}-{last}").into()),
    }
}

fn peer(estate: &Estate, group: &Row, rule: &Object) -> Option<Value> {
    match (rule.text("remote_group_id"), rule.text("remote_ip_prefix")) {
        _ if !rule.text("remote_address_group_id").is_empty() => None,
        ("", "") => Some("any".into()),
        ("", range) => Some(range.into()),
        (id, _) => estate
            .row("security_groups", group.place, "id", id)
            .map(link),
    }
}

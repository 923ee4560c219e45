//! What a project holds, by the cloud's API, with names in place of IDs and of the addresses that
//! the cloud chose.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::support::{Lab, Tenant};

/// Each collection, with its service, its path and the fields that are compared.
const COLLECTIONS: [(&str, &str, &str, &str); 13] = [
    (
        "servers",
        "nova",
        "/servers/detail",
        "name flavor image key_name metadata tags config_drive user_data os-extended-volumes:volumes_attached",
    ),
    (
        "volumes",
        "cinder",
        "/volumes/detail",
        "name size volume_type bootable description status",
    ),
    (
        "networks",
        "neutron",
        "/v2.0/networks",
        "name mtu port_security_enabled subnets",
    ),
    (
        "subnets",
        "neutron",
        "/v2.0/subnets",
        "name cidr gateway_ip enable_dhcp dns_nameservers allocation_pools",
    ),
    (
        "routers",
        "neutron",
        "/v2.0/routers",
        "name routes description",
    ),
    (
        "security_groups",
        "neutron",
        "/v2.0/security-groups",
        "name description",
    ),
    (
        "security_group_rules",
        "neutron",
        "/v2.0/security-group-rules",
        "security_group_id direction ethertype protocol port_range_min port_range_max remote_ip_prefix remote_group_id",
    ),
    (
        "loadbalancers",
        "octavia",
        "/v2/lbaas/loadbalancers",
        "name vip_subnet_id provider",
    ),
    (
        "listeners",
        "octavia",
        "/v2/lbaas/listeners",
        "name protocol protocol_port allowed_cidrs default_pool_id",
    ),
    (
        "pools",
        "octavia",
        "/v2/lbaas/pools",
        "name protocol lb_algorithm targets",
    ),
    (
        "healthmonitors",
        "octavia",
        "/v2/lbaas/healthmonitors",
        "name type delay timeout max_retries url_path expected_codes pools",
    ),
    (
        "ports",
        "neutron",
        "/v2.0/ports",
        "id network_id device_owner fixed_ips security_groups port_security_enabled allowed_address_pairs",
    ),
    (
        "floatingips",
        "neutron",
        "/v2.0/floatingips",
        "port_id floating_network_id description",
    ),
];

/// One line for each object. Alike ones are numbered.
pub fn of(tenant: &Tenant, region: &str, chosen: &BTreeSet<String>) -> BTreeSet<String> {
    let mut names: BTreeMap<String, String> = BTreeMap::new();
    let mut objects = Vec::new();
    for (collection, service, path, fields) in COLLECTIONS {
        let answer = tenant.api(region, service, "GET", path, None);
        for mut object in answer[collection].as_array().unwrap().clone() {
            let id = text(&object["id"]);
            match collection {
                "servers" => object["user_data"] = Lab::get().user_data(region, &id),
                "pools" => object["targets"] = members(tenant, region, &id),
                // The group on such a port is Octavia's own, which the project cannot see.
                "ports" if object["device_owner"] == "Octavia" => {
                    object["security_groups"] = Value::Null
                }
                _ => {}
            }
            let name = match collection {
                "ports" => name_port(&object, chosen, &mut names),
                _ => text(&object["name"]),
            };
            names.insert(id, name);
            objects.push((collection, fields, object));
        }
    }
    let mut lines = BTreeSet::new();
    for (collection, fields, object) in objects {
        let values = fields
            .split(' ')
            .map(|field| format!("{field}={}", plain(&object[field], &names)));
        let line = format!("{collection} {}", values.collect::<Vec<_>>().join(" "));
        let _ = (1..).find(|number| lines.insert(format!("{line} #{number}")));
    }
    lines
}

fn members(tenant: &Tenant, region: &str, pool: &str) -> Value {
    let answer = tenant.api(
        region,
        "octavia",
        "GET",
        &format!("/v2/lbaas/pools/{pool}/members"),
        None,
    );
    let members = answer["members"].as_array().unwrap().iter();
    members
        .map(|it| {
            Value::from_iter(
                ["name", "address", "protocol_port", "weight"].map(|field| it[field].clone()),
            )
        })
        .collect()
}

/// Also names the addresses that the cloud chose for it.
fn name_port(
    port: &Value,
    chosen: &BTreeSet<String>,
    names: &mut BTreeMap<String, String>,
) -> String {
    let named = |id: String| {
        names
            .get(id.trim_start_matches("lb-"))
            .cloned()
            .unwrap_or_default()
    };
    let own = Some(text(&port["name"])).filter(|name| !name.starts_with("octavia-"));
    let name = format!(
        "{} of {} on {}",
        own.unwrap_or_default(),
        named(text(&port["device_id"])),
        named(text(&port["network_id"]))
    );
    for address in port["fixed_ips"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| text(&it["ip_address"]))
    {
        if !chosen.contains(&address) {
            names.insert(address, format!("an address of {name}"));
        }
    }
    name
}

/// With names for IDs, lists in order, and without what differs by itself.
fn plain(value: &Value, names: &BTreeMap<String, String>) -> String {
    let sorted = |mut items: Vec<String>| {
        items.sort();
        format!("[{}]", items.join(", "))
    };
    match value {
        Value::String(text) => names.get(text).unwrap_or(text).clone(),
        Value::Array(items) => sorted(items.iter().map(|item| plain(item, names)).collect()),
        Value::Object(pairs) => {
            let kept = pairs
                .iter()
                .filter(|(key, _)| !["links", "mac_address"].contains(&key.as_str()));
            // The ends of a pool are addresses too, and a port may happen to have one.
            let own = |key: &str, value| {
                if ["start", "end"].contains(&key) {
                    text(value)
                } else {
                    plain(value, names)
                }
            };
            sorted(
                kept.map(|(key, value)| format!("{key}: {}", own(key, value)))
                    .collect(),
            )
        }
        Value::Null => String::new(),
        other => other.to_string(),
    }
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

//! From a state's load balancers, with their listeners, pools, monitors and members.

use std::collections::{BTreeSet, HashMap, HashSet};

use serde_json::{Map, Value};

use super::health_check::usual_type;
use crate::estate::{Estate, Object, Row, as_key, link, network_of, stated};
use crate::kinds::openstack::{INSTANCE, SUBNET};
use crate::kinds::{floating_ips, interface};

const LISTENER: &str = "openstack_lb_listener_v2";
const POOL: &str = "openstack_lb_pool_v2";

pub(super) fn recognise<'a>(estate: &mut Estate<'a>, row: &mut Row<'a>) -> Option<()> {
    let balancer = row.main();
    let subnet = estate
        .all(SUBNET, "id", balancer.text("vip_subnet_id"))
        .pop();
    let id = subnet.map_or(balancer.text("vip_network_id"), |it| it.text("network_id"));
    let network = interface::adoption::network(estate, row, id, "")?;
    row.fields
        .shift_insert(0, "network".to_owned(), network.clone());
    interface::adoption::choose_subnet(estate, &network, balancer.text("vip_subnet_id"));
    let flavor = estate
        .all("openstack_lb_flavor_v2", "id", balancer.text("flavor_id"))
        .pop();
    row.set("flavor", flavor.map(|flavor| flavor.text("name")));
    // The state does not say who chose it, and clients may know it either way.
    row.set("ip", balancer.text("vip_address"));
    floating_ips::recognise_on_port(estate, row, &network, balancer.text("vip_port_id"));
    let mut listeners = Map::new();
    for listener in estate.free(LISTENER, "loadbalancer_id", balancer.id()) {
        let key = key_of(row, listener, &listeners);
        listeners.extend(fields_of(estate, row, listener).map(|fields| (key, fields.into())));
    }
    row.set("listeners", listeners);
    Some(())
}

fn key_of(row: &Row, listener: &Object, taken: &Map<String, Value>) -> String {
    let name = listener.text("name");
    let own = name.strip_prefix(&format!("{}-", row.name)).unwrap_or(name);
    let key = as_key(own, "listener", &[]);
    if own.is_empty() || taken.contains_key(&key) {
        let protocol = listener.text("protocol").to_lowercase();
        return format!("{protocol}-{}", listener.get("protocol_port"));
    }
    key
}

/// `None` for a listener with no pool of its own.
fn fields_of<'a>(
    estate: &Estate<'a>,
    row: &mut Row<'a>,
    listener: &'a Object,
) -> Option<Map<String, Value>> {
    let pool = estate.free(POOL, "listener_id", listener.id()).pop()?;
    let protocol = listener.text("protocol").to_lowercase();
    let method = pool.text("lb_method").to_lowercase();
    let mut fields = stated([
        ("protocol", &protocol.as_str().into()),
        ("port", listener.get("protocol_port")),
        ("method", &method.into()),
        ("allow", listener.get("allowed_cidrs")),
        ("certificate", listener.get("default_tls_container_ref")),
    ]);
    let monitor = estate
        .free("openstack_lb_monitor_v2", "pool_id", pool.id())
        .pop();
    let check = monitor.map_or(false.into(), |it| health_check(it, &protocol));
    fields.insert("health_check".to_owned(), check);
    row.objects
        .extend([listener, pool].into_iter().chain(monitor));
    Some(fields)
}

fn health_check(monitor: &Object, protocol: &str) -> Value {
    let check_type = monitor.text("type").to_lowercase();
    let is_http = check_type.starts_with("http");
    let of_http = |name| {
        if is_http {
            monitor.get(name)
        } else {
            &Value::Null
        }
    };
    let is_usual = check_type == usual_type(protocol, is_http);
    Value::Object(stated([
        ("type", &(!is_usual).then_some(check_type.as_str()).into()),
        ("path", of_http("url_path")),
        ("codes", of_http("expected_codes")),
        ("interval", monitor.get("delay")),
        ("timeout", monitor.get("timeout")),
        ("retries", monitor.get("max_retries")),
    ]))
}

/// In the order of the listeners.
pub(super) fn add_members(estate: &mut Estate) {
    for index in estate.rows_of("load_balancers").to_vec() {
        let row = &estate.rows[index];
        let pools = row.objects.iter().filter(|it| it.resource_type == POOL);
        let pools: Vec<&Object> = pools.copied().collect();
        for (position, pool) in pools.into_iter().enumerate() {
            let fields = take_members(estate, index, pool);
            let listeners = estate.rows[index].fields["listeners"].as_object_mut();
            if let Some(Value::Object(listener)) =
                listeners.and_then(|it| it.values_mut().nth(position))
            {
                listener.extend(fields);
            }
        }
    }
}

/// `members` and `member_port`. A member on another port than the first stays a raw resource.
fn take_members<'a>(estate: &mut Estate<'a>, row: usize, pool: &Object) -> Map<String, Value> {
    let mut members = estate.free("openstack_lb_member_v2", "pool_id", pool.id());
    let port = members
        .first()
        .map_or(&Value::Null, |it| it.get("protocol_port"));
    members.retain(|member| member.get("protocol_port") == port);
    let mut written = Vec::new();
    for member in members {
        let address = member.text("address");
        let instance = instance_at(estate, &estate.rows[row], address);
        written.push(instance.map_or(address.into(), link));
        estate.add_part(row, member);
    }
    let listener = estate.all(LISTENER, "id", pool.text("listener_id")).pop();
    let is_usual = listener.is_some_and(|it| it.get("protocol_port") == port);
    stated([
        ("members", &written.into()),
        ("member_port", if is_usual { &Value::Null } else { port }),
    ])
}

/// The row of the one instance whose key, as a member, would come to this address.
fn instance_at(estate: &Estate, balancer: &Row, address: &str) -> Option<usize> {
    let network = &balancer.fields["network"];
    let is_reached_there = |&index: &usize| {
        let instance = &estate.rows[index];
        let written = instance.fields.get("networks").and_then(Value::as_array);
        let written = written.map_or(&[][..], Vec::as_slice);
        let stored = instance.main().list("network");
        let is_near = |item: &Value| network_of(item) == network;
        let at = written
            .iter()
            .position(is_near)
            .or((stored.len() == 1).then_some(0));
        // With several interfaces and no ports, only an engine could tell which address that is.
        let is_plain = stored.len() == 1 || instance.fields.contains_key("ports");
        is_plain
            && written.len() == stored.len()
            && at.is_some_and(|at| stored[at]["fixed_ip_v4"] == address)
    };
    let rows = estate
        .with_block(INSTANCE, "network", "fixed_ip_v4", address)
        .into_iter()
        .filter_map(|it| estate.row("instances", balancer.place, "id", it.id()));
    match rows.filter(is_reached_there).collect::<Vec<_>>()[..] {
        [only] => Some(only),
        _ => None,
    }
}

/// Members that are all the copies of an entry become its key, so that the next copy is one too.
pub(super) fn join_copies(rows: &mut [Row]) {
    let mut copies = Copies::new();
    for row in rows.iter().filter(|row| row.kind == "instances") {
        if let Some(copy) = &row.copy {
            let of_entry = copies.entry((row.place, row.key.clone())).or_default();
            of_entry.insert(format!("{}.{copy}", row.key).into());
        }
    }
    for row in rows.iter_mut().filter(|row| row.kind == "load_balancers") {
        let listeners = row
            .fields
            .get_mut("listeners")
            .and_then(Value::as_object_mut);
        for listener in listeners.into_iter().flat_map(Map::values_mut) {
            if let Some(Value::Array(members)) = listener.get_mut("members") {
                join_members(members, row.place, &copies);
            }
        }
    }
}

/// Each `KEY.COPY`, by its place and its key.
type Copies = HashMap<(usize, String), HashSet<Value>>;

fn join_members(members: &mut Vec<Value>, place: usize, copies: &Copies) {
    let listed: HashSet<Value> = members.iter().cloned().collect();
    let keys = listed
        .iter()
        .filter_map(|it| Some(it.as_str()?.split_once('.')?.0));
    for key in keys.collect::<BTreeSet<_>>() {
        if let Some(all) = copies.get(&(place, key.to_owned()))
            && all.is_subset(&listed)
        {
            members.retain(|member| !all.contains(member));
            members.push(key.into());
        }
    }
}

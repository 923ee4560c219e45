//! From a state's ports to the fields that say them.

use serde_json::{Map, Value};

use crate::estate::{Estate, Object, Row, link, linked_row, stated, text};
use crate::kinds::networks;
use crate::kinds::openstack::{NETWORK, SECURITY_GROUP, SUBNET};

/// A network as a field names it. `name` may be empty. `None` for one that no kind could say.
pub(in crate::kinds) fn network(
    estate: &mut Estate,
    row: &Row,
    id: &str,
    name: &str,
) -> Option<Value> {
    let looked_up = estate
        .all(NETWORK, "id", id)
        .pop()
        .map(|it| it.text("name"));
    let name = [name, looked_up.unwrap_or_default(), id];
    let name = name.into_iter().find(|name| !name.is_empty())?;
    match networks::row_of(estate, row.place, id) {
        Some(network) => Some(link(network)),
        None if !estate.free(NETWORK, "id", id).is_empty() => None,
        None if estate.place(row).account.external_network() == Some(name) => Some("public".into()),
        None => estate.lookup("networks", row.place, name).map(link),
    }
}

/// Has a network that is looked up name the subnet with this ID.
pub(in crate::kinds) fn choose_subnet(estate: &mut Estate, network: &Value, id: &str) {
    let source = estate.all(SUBNET, "id", id).pop();
    let name = source
        .map(|it| it.text("name"))
        .filter(|name| !name.is_empty());
    if let Some(row) = linked_row(network).map(|row| &mut estate.rows[row])
        && row.is_lookup()
        && !row.fields.contains_key("subnet")
    {
        row.set("subnet", name.unwrap_or(id));
    }
}

/// `ip`, and the settings that only a port has.
pub(in crate::kinds) fn port_fields(port: &Object) -> Map<String, Value> {
    let pairs = port.list("allowed_address_pairs");
    // One with a MAC address of its own needs a raw block, and then all do.
    let are_plain = pairs
        .iter()
        .all(|pair| text(&pair["mac_address"]).is_empty());
    let pairs = pairs.iter().filter(|_| are_plain);
    let vnic_type = &port.get("binding")[0]["vnic_type"];
    let mut fields = stated([
        ("ip", &port.get("fixed_ip")[0]["ip_address"]),
        (
            "address_pairs",
            &pairs.map(|pair| pair["ip_address"].clone()).collect(),
        ),
        (
            "vnic_type",
            if vnic_type == "normal" {
                &Value::Null
            } else {
                vnic_type
            },
        ),
    ]);
    if port.get("port_security_enabled") == false {
        fields.insert("port_security".to_owned(), false.into());
    }
    fields
}

/// `None` if one of a port's groups has no row, and no data source tells its name.
pub(in crate::kinds) fn groups_of(
    estate: &mut Estate,
    place: usize,
    port: &Object,
) -> Option<Vec<usize>> {
    let group = |id: &Value| {
        let managed = estate.row("security_groups", place, "id", text(id));
        managed.or_else(|| {
            let found = estate.all(SECURITY_GROUP, "id", text(id)).pop()?;
            estate.lookup("security_groups", place, found.text("name"))
        })
    };
    port.list("security_group_ids").iter().map(group).collect()
}

//! `ports`: a virtual address, or an interface that outlives its instance.

use serde_json::Value;

use super::definition::Definition;
use super::openstack::{INSTANCE, PORT};
use super::subject::Subject;
use super::{floating_ips, interface};
use crate::estate::{Estate, Row, link, text};
use crate::yaml::Node;

pub(super) const DEFINITION: Definition = Definition {
    kind: "ports",
    prepare,
    main_type: PORT,
    plain_fields: &[("description", "description")],
    recognise,
    has_copies: true,
    ..Definition::EMPTY
};

fn prepare(subject: &mut Subject) {
    if subject.look_up() {
        return;
    }
    let Some(interface) = interface::describe(subject, subject.fields) else {
        return;
    };
    let port = Node::map([
        ("port_id", subject.own_code("id")),
        ("fixed_ip", interface.get("ip").into()),
    ]);
    floating_ips::bind(subject, &[interface.overridden_by(&port)]);
    subject.set("interface", interface);
}

/// A port that an instance has is left for that instance to take.
fn recognise<'a>(estate: &mut Estate<'a>, row: &mut Row<'a>) -> Option<()> {
    let port = row.main();
    let users = estate.with_block(INSTANCE, "network", "port", port.id());
    if users.iter().any(|instance| instance.is_managed) {
        return None;
    }
    let network = interface::adoption::network(estate, row, port.text("network_id"), "")?;
    let subnet_id = text(&port.get("fixed_ip")[0]["subnet_id"]);
    interface::adoption::choose_subnet(estate, &network, subnet_id);
    row.set("network", network.clone());
    row.fields.extend(interface::adoption::port_fields(port));
    let groups = interface::adoption::groups_of(estate, row.place, port);
    let groups: Value = groups.into_iter().flatten().map(link).collect();
    row.set("security_groups", groups);
    floating_ips::recognise_on_port(estate, row, &network, port.id());
    Some(())
}

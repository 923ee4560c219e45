//! `instances`: what one boots from, its interfaces and its volumes.

mod adoption;
mod attachments;
mod boot;
mod interfaces;

use super::definition::Definition;
use super::openstack::INSTANCE;
use super::subject::Subject;

pub(super) const DEFINITION: Definition = Definition {
    kind: "instances",
    prepare,
    main_type: INSTANCE,
    plain_fields: &[("flavor", "flavor_name")],
    recognise: adoption::recognise,
    has_copies: true,
    role: &["security_groups", "networks"],
    role_if_named: &["flavor", "image"],
    tidy: adoption::drop_usual_port_names,
    ..Definition::EMPTY
};

fn prepare(subject: &mut Subject) {
    let fields = subject.fields;
    subject.check_zone(fields.get("zone"));
    subject.check_flavor(fields.get("flavor"));
    subject.set("flavor_is_id", subject.is_id("flavor"));
    boot::prepare(subject);
    interfaces::prepare(subject);
    attachments::prepare(subject);
}

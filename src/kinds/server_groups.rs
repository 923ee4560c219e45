//! `server_groups`.

use super::definition::Definition;
use crate::estate::{Estate, Row};

pub(super) const DEFINITION: Definition = Definition {
    kind: "server_groups",
    main_type: "openstack_compute_servergroup_v2",
    recognise,
    ..Definition::EMPTY
};

fn recognise(_: &mut Estate, row: &mut Row) -> Option<()> {
    row.set("policy", row.main().list("policies").first()?.clone());
    Some(())
}

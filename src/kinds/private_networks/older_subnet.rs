//! `subnet_type: v1`: the provider's older subnet, which no engine can move to the newer type.

use serde_json::json;

use crate::diagnostic::{Code, error};
use crate::estate::{Estate, Object, Row};
use crate::kinds::networks::OLDER_PRIVATE_SUBNET;
use crate::kinds::subject::Subject;
use crate::model::{Item, link_code};

pub(super) fn is_used_by(item: &Item) -> bool {
    item.fields.text_of("subnet_type") == Some("v1") && !item.is_existing()
}

pub(super) fn check(subject: &mut Subject) {
    let fields = subject.fields;
    if is_used_by(subject.item) && !fields.items_of("dns").is_empty() {
        let problem = error(Code::ConflictingKeys, "a `v1` subnet takes no name servers")
            .at(fields.span_of("dns"))
            .label(fields.span_of("subnet_type"), "chosen here")
            .help("remove `dns`, or give it with `subnet_type: v2` to new regions only, under `per_region`");
        subject.report(problem);
    }
}

/// Gives `subnet.network_id` and `subnet.cidr` the meaning that they have on the newer type.
pub(super) fn code_for_link(item: &Item, link: usize, path: &str) -> Option<String> {
    match path {
        _ if !is_used_by(item) => None,
        // The subnet's own is OVHcloud's `pn-…`. Going by its region makes the user wait for it.
        // `uuid()` is for the plan that adds a region, as in the template.
        "subnet.network_id" => Some(format!(
            "try({}[{}], uuid())",
            link_code(link, "regions_openstack_ids"),
            link_code(link, "subnet.region")
        )),
        "subnet.cidr" => Some(link_code(link, "subnet.network")),
        _ => None,
    }
}

/// Takes the region's subnet into the row. Of several none is taken, since whatever names the
/// entry would be put on that one.
pub(super) fn recognise<'a>(
    estate: &Estate<'a>,
    row: &mut Row<'a>,
    region: &str,
) -> Option<&'a Object> {
    let mut subnets = estate.free(OLDER_PRIVATE_SUBNET, "network_id", row.main().id());
    subnets.retain(|subnet| subnet.text("region") == region);
    let [subnet] = subnets[..] else {
        return None;
    };
    row.objects.push(subnet);
    row.set("subnet_type", "v1");
    row.set("cidr", subnet.text("network"));
    row.set(
        "pool",
        json!({"start": subnet.get("start"), "end": subnet.get("end")}),
    );
    row.switch_off("dhcp", !subnet.is("dhcp"));
    row.switch_off("gateway", subnet.is("no_gateway"));
    Some(subnet)
}

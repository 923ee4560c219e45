//! The IBM Cloud kinds.

use serde_json::{Map, Value, json};

use super::estate::{Estate, Pattern, Row, link, members, stated};
use super::object::{Object, is_blank, text};
use crate::hcl;

const TAGS: (&str, &str) = ("tags", "tags");

pub(super) const KINDS: &[Pattern] = &[
    ("vpcs", "ibm_is_vpc", &[TAGS], vpc),
    (
        "ssh_keys",
        "ibm_is_ssh_key",
        &[("public_key", "public_key"), TAGS],
        resource_group,
    ),
    (
        "vpc_instances",
        "ibm_is_instance",
        &[("profile", "profile"), ("image", "image"), TAGS],
        instance,
    ),
    (
        "secrets_managers",
        "ibm_resource_instance",
        &[("plan", "plan"), TAGS],
        secrets_manager,
    ),
    (
        "vpc_clusters",
        "ibm_container_vpc_cluster",
        &[
            ("flavor", "flavor"),
            ("workers", "worker_count"),
            ("version", "kube_version"),
            ("cos", "cos_instance_crn"),
            ("outbound", "disable_outbound_traffic_protection"),
            TAGS,
        ],
        cluster,
    ),
];

/// The account's group needs no word. Any other is given by its ID, which the state is sure of.
fn resource_group(estate: &mut Estate, row: &mut Row) -> Option<()> {
    let main = row.main();
    let is_usual = estate.place(row).account.node.text_of("resource_group")
        == Some(main.text("resource_group_name"));
    let id = ["resource_group", "resource_group_id"]
        .map(|name| main.text(name))
        .into_iter()
        .find(|id| !id.is_empty());
    row.set(
        "resource_group",
        id.filter(|_| !is_usual)
            .map(|id| json!({"hcl": hcl::quote(id)})),
    );
    Some(())
}

fn vpc<'a>(estate: &mut Estate<'a>, row: &mut Row<'a>) -> Option<()> {
    let vpc = row.main();
    let [subnets, prefixes, mut gateways] = [
        "ibm_is_subnet",
        "ibm_is_vpc_address_prefix",
        "ibm_is_public_gateway",
    ]
    .map(|part| estate.free(part, "vpc", vpc.id()));
    gateways.retain(|gateway| {
        subnets
            .iter()
            .any(|subnet| subnet.text("public_gateway") == gateway.id())
    });
    let range = |part: &Object, cidr: &str| {
        let zone = part
            .text("zone")
            .rsplit('-')
            .next()
            .and_then(|number| number.parse::<u8>().ok());
        let is_routed = gateways
            .iter()
            .any(|gateway| gateway.id() == part.text("public_gateway"));
        stated([
            ("zone", &zone.into()),
            ("cidr", part.get(cidr)),
            ("gateway", &is_routed.into()),
        ])
    };
    // A subnet is called VPC-KEY unless it says otherwise, and reconciling says that.
    let keyed = |parts: &[&'a Object], cidr: &str| -> Map<String, Value> {
        let key = |part: &'a Object| {
            part.text("name")
                .strip_prefix(&format!("{}-", row.name))
                .unwrap_or(part.text("name"))
        };
        let mut keyed = members(parts, key, |part| range(part, cidr));
        keyed
            .values_mut()
            .filter_map(Value::as_object_mut)
            .for_each(|part| _ = part.shift_remove("name"));
        keyed
    };
    let (written, declared) = (keyed(&subnets, "ipv4_cidr_block"), keyed(&prefixes, "cidr"));
    let is_own_prefix = |prefix: &&Object| {
        subnets
            .iter()
            .any(|subnet| subnet.get("ipv4_cidr_block") == prefix.get("cidr"))
    };
    row.set("subnets", written);
    if vpc.text("address_prefix_management") != "manual" {
        row.set("prefixes", "auto");
    } else {
        row.set(
            "prefixes",
            (!prefixes.iter().all(is_own_prefix)).then_some(declared),
        );
        row.objects.extend(prefixes);
    }
    row.objects.extend(gateways.into_iter().chain(subnets));
    resource_group(estate, row)
}

/// The key of a subnet under its VPC's row.
fn subnet_key<'a>(vpc: &'a Row, id: &str) -> Option<&'a str> {
    let cidr = vpc
        .objects
        .iter()
        .find(|part| part.id() == id)?
        .get("ipv4_cidr_block");
    let mut subnets = vpc.fields.get("subnets")?.as_object()?.iter();
    subnets
        .find(|(_, subnet)| subnet["cidr"] == *cidr)
        .map(|(key, _)| key.as_str())
}

/// Only one with a single interface of the newer kind, which is all that the template writes.
fn instance<'a>(estate: &mut Estate<'a>, row: &mut Row<'a>) -> Option<()> {
    let instance = row.main();
    let interface = &instance.get("primary_network_attachment")[0]["virtual_network_interface"][0];
    let vpc = estate.row("vpcs", row.place, "id", instance.text("vpc"))?;
    row.set("vpc", link(vpc));
    row.set(
        "subnet",
        subnet_key(&estate.rows[vpc], text(&interface["subnet"]))?,
    );
    let keys = instance
        .list("keys")
        .iter()
        .map(|id| estate.row("ssh_keys", row.place, "id", text(id)).map(link));
    row.set("keys", keys.collect::<Option<Value>>());
    row.set("boot_size", instance.get("boot_volume")[0]["size"].clone());
    row.set("security_groups", interface["security_groups"].clone());
    is_blank(instance.get("network_attachments")).then(|| resource_group(estate, row))?
}

fn secrets_manager(estate: &mut Estate, row: &mut Row) -> Option<()> {
    row.set(
        "endpoints",
        row.main().get("parameters")["allowed_network"].clone(),
    );
    (row.main().text("service") == "secrets-manager").then(|| resource_group(estate, row))?
}

fn cluster<'a>(estate: &mut Estate<'a>, row: &mut Row<'a>) -> Option<()> {
    let cluster = row.main();
    let vpc = estate.row("vpcs", row.place, "id", cluster.text("vpc_id"))?;
    row.set("vpc", link(vpc));
    let subnets = cluster
        .list("zones")
        .iter()
        .map(|zone| subnet_key(&estate.rows[vpc], text(&zone["subnet_id"])));
    row.set("subnets", subnets.collect::<Option<Value>>()?);
    row.fields.insert(
        "public_endpoint".to_owned(),
        (!cluster.is("disable_public_service_endpoint")).into(),
    );
    resource_group(estate, row)
}

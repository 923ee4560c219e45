//! `vpc_clusters`.

use serde_json::Value;

use super::definition::Definition;
use super::subject::Subject;
use super::{ibm, secrets_managers};
use crate::diagnostic::{Code, error};
use crate::estate::{Estate, Row, link, text};
use crate::model::link_code;
use crate::yaml::Node;

pub(super) const DEFINITION: Definition = Definition {
    kind: "vpc_clusters",
    prepare,
    main_type: "ibm_container_vpc_cluster",
    plain_fields: &[
        ("flavor", "flavor"),
        ("workers", "worker_count"),
        ("version", "kube_version"),
        ("cos", "cos_instance_crn"),
        ("outbound", "disable_outbound_traffic_protection"),
        ("tags", "tags"),
    ],
    recognise,
    ..Definition::EMPTY
};

fn prepare(subject: &mut Subject) {
    let fields = subject.fields;
    ibm::claim_name(subject);
    ibm::resource_group(subject);
    let zones = zones(subject);
    subject.set("zones", zones);
    subject.set(
        "public_endpoint",
        fields
            .flag("public_endpoint")
            .unwrap_or(subject.account().visibility() == "public"),
    );
    let is_openshift = fields
        .text_of("version")
        .is_some_and(|version| version.ends_with("_openshift"));
    subject.set("is_openshift", is_openshift);
    let workers = fields.get("workers").map_or(Some(1), Node::integer);
    if is_openshift && workers == Some(1) && fields.items_of("subnets").len() == 1 {
        let span = fields
            .get("workers")
            .map_or(subject.item.span, |workers| workers.span);
        let problem = error(
            Code::InvalidValue,
            "an OpenShift cluster needs at least two workers",
        )
        .at(span);
        subject.report(problem.help("write `workers: 2`, or add a subnet in another zone"));
    }
    if let Some(cos) = fields
        .pair("cos")
        .filter(|_| !is_openshift && !fields.holds_invalid())
    {
        let problem = error(
            Code::ConflictingKeys,
            "only OpenShift keeps its registry in Object Storage",
        )
        .at(cos.span);
        subject.report(problem.help("remove `cos`, or give a `version` that ends in `_openshift`"));
    }
    ingress(subject);
}

fn zones(subject: &mut Subject) -> Vec<Node> {
    let mut zones: Vec<(&Node, Node)> = Vec::new();
    for key in subject.fields.items_of("subnets") {
        let Some(subnet) = ibm::subnet(subject, Some(key)) else {
            continue;
        };
        if let Some(number) = zone_number(&subnet)
            && let Some((other, _)) = zones
                .iter()
                .find(|(_, other)| zone_number(other) == Some(number))
        {
            let problem = error(
                Code::ConflictingKeys,
                "a cluster takes one subnet in each zone",
            )
            .at(key.span);
            subject.report(
                problem
                    .label(other.span, "in the same zone")
                    .help("keep one of the two"),
            );
        }
        zones.push((key, subnet));
    }
    zones.into_iter().map(|(_, subnet)| subnet).collect()
}

fn zone_number(subnet: &Node) -> Option<i64> {
    subnet.get("number")?.integer()
}

fn ingress(subject: &mut Subject) {
    let Some(key) = subject.fields.get("ingress_secrets") else {
        return;
    };
    let Some((index, manager)) = key.link().zip(subject.linked(key)) else {
        return;
    };
    let is_public = subject.account().visibility() == "public";
    subject.set(
        "endpoint_type",
        if is_public { "public" } else { "private" },
    );
    if is_public && manager.fields.text_of("endpoints") == Some("private-only") {
        let message = format!(
            "Terraform calls public endpoints, and `{}` has none",
            manager.key
        );
        let problem = error(Code::LockOut, message).at(manager.fields.span_of("endpoints"));
        let help =
            "write `endpoints: public-and-private`, or give the account `visibility: private`";
        subject.report(
            problem
                .label(key.span, "its secret group is read on every plan")
                .help(help),
        );
    }
    let restrict = manager
        .fields
        .get("restrict")
        .filter(|_| !manager.is_existing());
    subject.set(
        "rule",
        restrict.map(|_| Node::code(&link_code(index, "rule"))),
    );
    // A cluster that joins widens the rule, and an enforced rule takes up to ten minutes to follow.
    if !subject.fields.has("ingress_wait") {
        subject.set(
            "ingress_wait",
            if restrict.is_some_and(secrets_managers::is_enforced) {
                "10m"
            } else {
                "30s"
            },
        );
    }
}

fn recognise<'a>(estate: &mut Estate<'a>, row: &mut Row<'a>) -> Option<()> {
    let cluster = row.main();
    let vpc = estate.row("vpcs", row.place, "id", cluster.text("vpc_id"))?;
    row.set("vpc", link(vpc));
    let subnets = cluster
        .list("zones")
        .iter()
        .map(|zone| ibm::subnet_key(&estate.rows[vpc], text(&zone["subnet_id"])));
    row.set("subnets", subnets.collect::<Option<Value>>()?);
    row.fields.insert(
        "public_endpoint".to_owned(),
        (!cluster.is("disable_public_service_endpoint")).into(),
    );
    ibm::recognise_resource_group(estate, row)
}

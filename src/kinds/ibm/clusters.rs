//! `vpc_clusters`.

use super::secrets_managers;
use crate::diagnostic::{Code, error};
use crate::kinds::Scope;
use crate::model::link_code;
use crate::yaml::Node;

pub fn prepare(scope: &mut Scope) {
    let fields = scope.fields;
    super::claim_name(scope);
    super::resource_group(scope);
    let zones = zones(scope);
    scope.set("zones", zones);
    scope.set(
        "public_endpoint",
        fields
            .flag("public_endpoint")
            .unwrap_or(scope.account().visibility() == "public"),
    );
    let is_openshift = fields
        .text_of("version")
        .is_some_and(|version| version.ends_with("_openshift"));
    scope.set("is_openshift", is_openshift);
    let workers = fields.get("workers").map_or(Some(1), Node::integer);
    if is_openshift && workers == Some(1) && fields.items_of("subnets").len() == 1 {
        let span = fields
            .get("workers")
            .map_or(scope.item.span, |workers| workers.span);
        let problem = error(
            Code::InvalidValue,
            "an OpenShift cluster needs at least two workers",
        )
        .at(span);
        scope.report(problem.help("write `workers: 2`, or add a subnet in another zone"));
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
        scope.report(problem.help("remove `cos`, or give a `version` that ends in `_openshift`"));
    }
    ingress(scope);
}

fn zones(scope: &mut Scope) -> Vec<Node> {
    let mut zones: Vec<(&Node, Node)> = Vec::new();
    for key in scope.fields.items_of("subnets") {
        let Some(subnet) = super::subnet(scope, Some(key)) else {
            continue;
        };
        let number = |subnet: &Node| subnet.get("number").and_then(Node::integer);
        if let Some((other, _)) = zones
            .iter()
            .find(|(_, other)| number(other).is_some() && number(other) == number(&subnet))
        {
            let problem = error(
                Code::ConflictingKeys,
                "a cluster takes one subnet in each zone",
            )
            .at(key.span);
            scope.report(
                problem
                    .label(other.span, "in the same zone")
                    .help("keep one of the two"),
            );
        }
        zones.push((key, subnet));
    }
    zones.into_iter().map(|(_, subnet)| subnet).collect()
}

fn ingress(scope: &mut Scope) {
    let Some(key) = scope.fields.get("ingress_secrets") else {
        return;
    };
    let Some((index, manager)) = key.link().zip(scope.linked(key)) else {
        return;
    };
    let is_public = scope.account().visibility() == "public";
    scope.set(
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
        scope.report(
            problem
                .label(key.span, "its secret group is read on every plan")
                .help(help),
        );
    }
    let restrict = manager
        .fields
        .get("restrict")
        .filter(|_| !manager.is_existing());
    scope.set(
        "rule",
        restrict.map(|_| Node::code(&link_code(index, "rule"))),
    );
    // A cluster that joins widens the rule, and an enforced rule takes up to ten minutes to follow.
    if !scope.fields.has("ingress_wait") {
        scope.set(
            "ingress_wait",
            if restrict.is_some_and(secrets_managers::is_enforced) {
                "10m"
            } else {
                "30s"
            },
        );
    }
}

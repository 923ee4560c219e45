//! `secrets_managers`, and the context-based restriction on one.

use std::net::IpAddr;

use super::definition::Definition;
use super::ibm;
use super::subject::Subject;
use crate::diagnostic::{Code, error, warning};
use crate::estate::{Estate, Row};
use crate::model::link_code;
use crate::source::Span;
use crate::yaml::Node;

/// The service that registers a Secrets Manager with a cluster's ingress.
const KUBERNETES: &str = "containers-kubernetes";

pub(super) const DEFINITION: Definition = Definition {
    kind: "secrets_managers",
    prepare,
    main_type: "ibm_resource_instance",
    plain_fields: &[("plan", "plan"), ("tags", "tags")],
    recognise,
    ..Definition::EMPTY
};

fn prepare(subject: &mut Subject) {
    let fields = subject.fields;
    if subject.item.is_existing() {
        let own = subject
            .stack
            .node
            .get("secrets_managers")
            .and_then(|entries| entries.get(&subject.item.key));
        if let Some(restrict) = own.and_then(|entry| entry.pair("restrict")) {
            let problem = error(
                Code::ConflictingKeys,
                "`existing` leaves an instance alone, but `restrict` changes who reaches it",
            );
            subject.report(
                problem
                    .at(restrict.span)
                    .help("restrict it where it is managed, or `import` it"),
            );
        }
        return;
    }
    ibm::resource_group(subject);
    if !fields.has("endpoints") {
        let is_public = subject.account().visibility() == "public";
        subject.set(
            "endpoints",
            if is_public {
                "public-and-private"
            } else {
                "private-only"
            },
        );
    }
    let span = fields.span_of("plan");
    if fields.text_of("plan") == Some("trial")
        && let Some((_, other)) = subject.claim(format!("trial of {}", subject.account().key), span)
    {
        let problem = error(
            Code::NotOffered,
            "an account has only one trial of Secrets Manager",
        )
        .at(span);
        subject.report(
            problem
                .label(other.span, "the other one")
                .help("use `plan: standard`"),
        );
    }
    if let Some(restrict) = fields
        .get("restrict")
        .filter(|restrict| !restrict.holds_invalid())
    {
        restriction(subject, restrict);
    }
}

pub(super) fn is_enforced(restrict: &Node) -> bool {
    restrict.text_of("mode") == Some("enabled")
}

fn restriction(subject: &mut Subject, restrict: &Node) {
    let groups = secret_groups(subject);
    let mut services: Vec<&str> = restrict
        .items_of("services")
        .iter()
        .filter_map(Node::text)
        .collect();
    if !groups.is_empty() && !services.contains(&KUBERNETES) {
        services.insert(0, KUBERNETES);
    }
    let [clients, runner] = ["allow", "runner"].map(|key| {
        let callers = restrict.one_or_many_of(key);
        callers
            .iter()
            .map(|caller| address(subject, caller))
            .collect::<Vec<_>>()
    });
    if is_enforced(restrict) {
        check_runner(subject, restrict, &runner);
    }
    let zones = [
        ("services", services.into_iter().map(service).collect()),
        ("clients", clients),
        ("runner", runner),
    ];
    let zones: Vec<Node> = zones
        .into_iter()
        .filter(|(_, addresses)| !addresses.is_empty())
        .map(|(part, addresses)| {
            Node::map([("part", part.into()), ("addresses", addresses.into())])
        })
        .collect();
    if zones.is_empty() && !is_enforced(restrict) {
        let problem = error(Code::MissingKey, "this restriction admits nobody")
            .at(subject.fields.span_of("restrict"));
        subject.report(problem.help("add `allow`, `services` or `runner`"));
    }
    if !subject
        .item
        .name
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || " -_".contains(c))
    {
        let problem = error(
            Code::InvalidName,
            "its network zones take its name, so that holds only letters, digits, spaces, `-` and `_`",
        );
        subject.report(problem.at(subject.fields.span_of("name")));
    }
    subject.set("mode", restrict.text_of("mode").unwrap_or("report"));
    subject.set("zones", zones);
    subject.set("secret_groups", groups);
    subject.set("account_id", subject.account().node.get("account_id"));
}

/// The secret groups of the clusters that keep their ingress secrets here.
fn secret_groups(subject: &Subject) -> Vec<Node> {
    let mut groups = Vec::new();
    for (index, item) in subject.users_of(subject.index) {
        if item.fields.get("ingress_secrets").and_then(Node::link) == Some(subject.index) {
            groups.push(Node::code(&link_code(index, "secret_group")));
        }
    }
    groups
}

fn vpc(crn: Node) -> Node {
    Node::map([
        ("type", "vpc".into()),
        ("value", crn),
        ("is_private", true.into()),
    ])
}

/// Checks `FIRST-LAST`, and returns the first address.
fn address_range(subject: &mut Subject, span: Span, first: &str, last: &str) -> Option<IpAddr> {
    let [start, end] = [first, last].map(|text| {
        subject.address(
            &Node {
                span,
                ..Node::from(text)
            },
            None,
        )
    });
    if start
        .zip(end)
        .is_some_and(|(start, end)| start > end || start.is_ipv4() != end.is_ipv4())
    {
        let message = format!("`{first}-{last}` is not a range from a lower address to a higher");
        subject.report(error(Code::InvalidAddress, message).at(span));
    }
    start
}

fn service(name: &str) -> Node {
    Node::map([("type", "serviceRef".into()), ("service", name.into())])
}

/// One address of a network zone. `is_private` says which endpoints such a caller arrives at.
fn address(subject: &mut Subject, caller: &Node) -> Node {
    if let Some(index) = caller.link() {
        return vpc(Node::code(&link_code(index, "crn")));
    }
    let Some(text) = caller.text().filter(|text| !text.starts_with("crn:")) else {
        return vpc(caller.clone());
    };
    let (kind, first) = match text.split_once('-') {
        _ if text == "schematics" => return service(text),
        Some((first, last)) => ("ipRange", address_range(subject, caller.span, first, last)),
        None if text.contains('/') => ("subnet", subject.range(caller).map(|range| range.addr())),
        None => ("ipAddress", subject.address(caller, None)),
    };
    let is_private = first.map(|first| matches!(first, IpAddr::V4(first) if first.is_private()));
    Node::map([
        ("type", kind.into()),
        ("value", caller.clone()),
        ("is_private", is_private.into()),
    ])
}

/// Secret groups and secrets are read from the instance itself, on every plan.
fn check_runner(subject: &mut Subject, restrict: &Node, runner: &[Node]) {
    if runner.is_empty() {
        let problem = error(Code::LockOut, "this restriction would lock Terraform out")
            .at(restrict.span_of("mode"));
        let help = "add `runner`: `schematics`, or the VPC or address that Terraform runs from";
        return subject.report(problem.help(help));
    }
    let is_public = subject.account().visibility() == "public";
    if runner
        .iter()
        .all(|address| address.flag("is_private") == Some(is_public))
    {
        let problem = match is_public {
            true => error(
                Code::LockOut,
                "Terraform calls public endpoints, which never see a VPC or a private address",
            )
            .help("add the runner's public address, or give the account `visibility: private`"),
            false => warning(
                Code::LockOut,
                "Terraform calls private endpoints, which are unlikely to see a public address",
            )
            .help("add the VPC that Terraform runs in"),
        };
        subject.report(problem.at(restrict.span_of("runner")));
    }
}

fn recognise(estate: &mut Estate, row: &mut Row) -> Option<()> {
    row.set(
        "endpoints",
        row.main().get("parameters")["allowed_network"].clone(),
    );
    (row.main().text("service") == "secrets-manager")
        .then(|| ibm::recognise_resource_group(estate, row))?
}

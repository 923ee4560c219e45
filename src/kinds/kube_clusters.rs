//! `kube_clusters`.

mod pools;

use super::address::{overlap, range_of};
use super::definition::Definition;
use super::subject::Subject;
use super::{networks, ovh};
use crate::diagnostic::{Code, Held, error, warning};
use crate::estate::{Estate, Row, members};
use crate::model::Region;
use crate::yaml::Node;

pub(super) const DEFINITION: Definition = Definition {
    kind: "kube_clusters",
    prepare,
    main_type: "ovh_cloud_project_kube",
    plain_fields: &[("version", "version")],
    recognise,
    ..Definition::EMPTY
};

fn prepare(subject: &mut Subject) {
    let Some(region) = subject.region() else {
        return;
    };
    subject.refuse_in_local_zone("managed Kubernetes", subject.item.span);
    if subject.item.is_existing() {
        return subject.need_id_to_look_up();
    }
    let plan = plan(subject, region);
    network(subject, region);
    check_ranges(subject, plan);
    subject.allow_or_anyone();
    let pools = pools::prepare(subject, region, plan);
    check_size(subject, plan, &pools);
    subject.set("pools", pools);
}

fn plan<'a>(subject: &mut Subject<'a>, region: &Region) -> &'a str {
    let offered = region.facts.and_then(|facts| facts.kube.as_deref());
    if region.facts.is_some()
        && offered.is_none()
        && !region.is_local_zone()
        && !subject.fields.has("import")
    {
        let problem = warning(
            Code::MayFail,
            format!("{} is not known to offer managed Kubernetes", region.name),
        );
        subject.report(
            problem
                .at(subject.item.span)
                .help("leave this region out, with `in`"),
        );
    }
    let written = subject.fields.text_of("plan");
    if offered != Some("standard") && region.zones.is_empty() {
        return written.unwrap_or("free");
    }
    if written == Some("free") {
        let problem = error(
            Code::NotOffered,
            format!("{} has only the `standard` plan", region.name),
        );
        subject.report(
            problem
                .at(subject.fields.span_of("plan"))
                .help("leave `plan` out"),
        );
    }
    subject.set("plan", "standard");
    "standard"
}

fn network(subject: &mut Subject, region: &Region) {
    let fields = subject.fields;
    let routing = fields
        .get("private_routing")
        .filter(|routing| routing.boolean() != Some(false));
    let needs_gateway = match routing {
        _ if !region.zones.is_empty() => {
            Some((format!("a cluster in {}", region.name), subject.item.span))
        }
        Some(routing) => Some(("`private_routing`".to_owned(), routing.span)),
        None => None,
    };
    let (key, network) = match fields.get("network") {
        Some(key) => (Some(key), subject.subnet_owner(key)),
        None => (None, None),
    };
    let route = key.and_then(|key| networks::route(subject, key.link()?));
    let cidr = network.and_then(|network| network.fields.get("cidr"));
    let own_router = routing.filter(|routing| routing.boolean().is_none());
    own_router.and_then(|address| subject.address(address, cidr));
    let lacks_gateway = match network {
        Some(network) => {
            route.is_none()
                && !network.is_existing()
                && (own_router.is_none() || !region.zones.is_empty())
        }
        None => key.is_none(),
    };
    // An imported cluster runs, so whatever it needs is there.
    if let Some((what, span)) = needs_gateway.filter(|_| lacks_gateway && !fields.has("import")) {
        let problem = error(
            Code::MissingKey,
            format!("{what} needs a private network with a gateway"),
        )
        .at(span);
        subject.report(problem.help("give it a `network` that has `gateway: true`"));
    }
    subject.set("route", route);
}

fn check_ranges(subject: &mut Subject, plan: &str) {
    let has_own_ranges = subject
        .fields
        .get("blocks")
        .is_some_and(|blocks| blocks.has("ip_allocation_policy"));
    let Some(key) = subject.fields.get("network").filter(|_| !has_own_ranges) else {
        return;
    };
    let cidr = subject
        .linked(key)
        .and_then(|network| network.fields.get("cidr"));
    let Some((range, cidr)) = range_of(cidr).zip(cidr) else {
        return;
    };
    let mut reserved = subject
        .account()
        .cloud
        .kube_ranges
        .get(plan)
        .into_iter()
        .flatten();
    if let Some(inner) =
        reserved.find(|inner| inner.parse().is_ok_and(|inner| overlap(inner, range)))
    {
        let problem = warning(
            Code::AddressClash,
            format!("{range} overlaps {inner}, which the cluster uses inside"),
        );
        let problem = problem.at(key.span).label(cidr.span, "the network's range");
        subject.report(problem.help("pods may not reach that network: give it another range"));
    }
}

/// Pools that scale need not all be full at once, so only the nodes that are always there count.
fn check_size(subject: &mut Subject, plan: &str, pools: &[Node]) {
    let Some(&most) = subject.account().cloud.kube_nodes.get(plan) else {
        return;
    };
    let sizes = pools.iter().filter_map(|pool| pool.get("nodes"));
    let nodes = sizes
        .filter_map(|nodes| fewest(nodes).integer())
        .fold(0, i64::saturating_add);
    if nodes > most {
        let problem = error(
            Code::InvalidValue,
            format!(
                "a cluster on the `{plan}` plan has at most {most} nodes, and these pools have {nodes}"
            ),
        );
        subject.report(
            problem
                .at(subject.fields.span_of("pools"))
                .help("make the pools smaller, or add a cluster")
                .unless_held(Held::item(subject.index)),
        );
    }
}

fn fewest(nodes: &Node) -> &Node {
    let is_fixed = nodes.flag("autoscale") == Some(false);
    let limit = nodes.get(if is_fixed { "desired" } else { "min" });
    limit.unwrap_or(nodes)
}

fn recognise<'a>(estate: &mut Estate<'a>, row: &mut Row<'a>) -> Option<()> {
    let cluster = row.main();
    ovh::settle(
        estate,
        row,
        cluster.text("region"),
        cluster.text("private_network_id"),
    )?;
    row.set(
        "plan",
        Some(cluster.text("plan")).filter(|plan| *plan != "free"),
    );
    row.set(
        "update_policy",
        Some(cluster.text("update_policy")).filter(|policy| *policy != "ALWAYS_UPDATE"),
    );
    if let Some(allowed) = estate
        .free(
            "ovh_cloud_project_kube_iprestrictions",
            "kube_id",
            cluster.id(),
        )
        .first()
    {
        row.objects.push(allowed);
        row.set("allow", allowed.list("ips"));
    }
    let pools = estate.free("ovh_cloud_project_kube_nodepool", "kube_id", cluster.id());
    row.set(
        "pools",
        members(&pools, |pool| pool.text("name"), pools::fields),
    );
    row.objects.extend(pools);
    Some(())
}

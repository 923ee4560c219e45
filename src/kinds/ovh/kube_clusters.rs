//! `kube_clusters`, and their node pools.

use super::members;
use crate::catalog::OVH;
use crate::diagnostic::{Code, error, warning};
use crate::kinds::address::{overlap, range_of};
use crate::kinds::{Scope, networks};
use crate::model::Region;
use crate::yaml::Node;

pub fn prepare(scope: &mut Scope) {
    let Some(region) = scope.region() else { return };
    scope.refuse_in_local_zone("managed Kubernetes", scope.item.span);
    if scope.item.is_existing() {
        return scope.need_id_to_look_up();
    }
    let plan = plan(scope, region);
    network(scope, region);
    check_ranges(scope, plan);
    scope.allow_or_anyone();
    let pools: Vec<Node> = members(scope.fields.get("pools"))
        .iter()
        .map(|member| pool(scope, region, member))
        .collect();
    scope.set("pools", pools);
}

fn plan<'a>(scope: &mut Scope<'a>, region: &Region) -> &'a str {
    let offered = region.facts.and_then(|facts| facts.kube.as_deref());
    if region.facts.is_some()
        && offered.is_none()
        && !region.is_local_zone()
        && !scope.fields.has("import")
    {
        let problem = warning(
            Code::MayFail,
            format!("{} is not known to offer managed Kubernetes", region.name),
        );
        scope.report(
            problem
                .at(scope.item.span)
                .help("leave this region out, with `in`"),
        );
    }
    let written = scope.fields.text_of("plan");
    if offered != Some("standard") && region.zones.is_empty() {
        return written.unwrap_or("free");
    }
    if written == Some("free") {
        let problem = error(
            Code::NotOffered,
            format!("{} has only the `standard` plan", region.name),
        );
        scope.report(
            problem
                .at(scope.fields.span_of("plan"))
                .help("leave `plan` out"),
        );
    }
    scope.set("plan", "standard");
    "standard"
}

fn network(scope: &mut Scope, region: &Region) {
    let fields = scope.fields;
    let routing = fields
        .get("private_routing")
        .filter(|routing| routing.boolean() != Some(false));
    let needs_gateway = match routing {
        _ if !region.zones.is_empty() => {
            Some((format!("a cluster in {}", region.name), scope.item.span))
        }
        Some(routing) => Some(("`private_routing`".to_owned(), routing.span)),
        None => None,
    };
    let (key, network) = match fields.get("network") {
        Some(key) => (Some(key), scope.subnet_owner(key)),
        None => (None, None),
    };
    let route = key.and_then(|key| networks::route(scope, key.link()?));
    let cidr = network.and_then(|network| network.fields.get("cidr"));
    let own_router = routing.filter(|routing| routing.boolean().is_none());
    own_router.and_then(|address| scope.address(address, cidr));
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
        scope.report(problem.help("give it a `network` that has `gateway: true`"));
    }
    scope.set("route", route);
}

fn check_ranges(scope: &mut Scope, plan: &str) {
    let has_own_ranges = scope
        .fields
        .get("blocks")
        .is_some_and(|blocks| blocks.has("ip_allocation_policy"));
    let Some(key) = scope.fields.get("network").filter(|_| !has_own_ranges) else {
        return;
    };
    let cidr = scope
        .linked(key)
        .and_then(|network| network.fields.get("cidr"));
    let Some((range, cidr)) = range_of(cidr).zip(cidr) else {
        return;
    };
    let mut reserved = OVH.kube_ranges.get(plan).into_iter().flatten();
    if let Some(inner) =
        reserved.find(|inner| inner.parse().is_ok_and(|inner| overlap(inner, range)))
    {
        let problem = warning(
            Code::AddressClash,
            format!("{range} overlaps {inner}, which the cluster uses inside"),
        );
        let problem = problem.at(key.span).label(cidr.span, "the network's range");
        scope.report(problem.help("pods may not reach that network: give it another range"));
    }
}

fn pool(scope: &mut Scope, region: &Region, pool: &Node) -> Node {
    scope.check_zone(pool.get("zone"));
    if let Some(zone) = region.zones.first().filter(|_| !pool.has("zone")) {
        let problem = error(
            Code::MissingKey,
            format!("a pool in {} names one zone", region.name),
        )
        .at(pool.span);
        scope.report(problem.help(format!(
            "add `zone: {zone}`, and a pool for each further zone"
        )));
    }
    let limit = |key: &str| pool.get("nodes")?.get(key)?.integer();
    if let Some((min, max)) = limit("min")
        .zip(limit("max"))
        .filter(|(min, max)| min > max)
    {
        let problem = error(
            Code::InvalidValue,
            format!("`min` is {min}, which is more than `max`, {max}"),
        );
        scope.report(
            problem
                .at(pool.span_of("nodes"))
                .help("lower `min`, or raise `max`"),
        );
    }
    // The name becomes part of the nodes' host names.
    let name = pool
        .text_of("name")
        .map(|name| name.to_ascii_lowercase().replace('_', "-"));
    pool.overridden_by(&Node::map([("name", name.into())]))
}

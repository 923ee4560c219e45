//! `vpcs`: subnets, the address prefixes that they lie in, and a gateway for each zone.

use std::collections::BTreeSet;

use heck::{ToKebabCase, ToSnakeCase};
use ipnet::IpNet;

use crate::diagnostic::{Code, error};
use crate::kinds::Scope;
use crate::kinds::address::{overlap, range_of};
use crate::yaml::{Node, Pair};

/// `{ref: vpcs.KEY.id}` must not come to mean a subnet.
const RESERVED: [&str; 4] = ["vpc", "id", "crn", "name"];
const SMALLEST: u8 = 29;

pub fn prepare(scope: &mut Scope) {
    let fields = scope.fields;
    let [written, declared] =
        ["subnets", "prefixes"].map(|key| fields.pairs_of(key).collect::<Vec<_>>());
    for pair in written
        .iter()
        .filter(|pair| RESERVED.contains(&&*pair.key.to_snake_case()))
    {
        let problem = error(
            Code::ReservedName,
            format!("no subnet can have the key `{}`", pair.key),
        );
        scope.report(problem.at(pair.span).help("choose another key"));
    }
    if scope.item.is_existing() {
        let subnets: Vec<Node> = written
            .iter()
            .map(|subnet| described(scope, subnet))
            .collect();
        return scope.set("subnets", subnets);
    }
    super::claim_name(scope);
    super::resource_group(scope);
    check_ranges(scope, &written);
    check_ranges(scope, &declared);
    let is_auto = fields.text_of("prefixes").is_some();
    let mut prefixes: Vec<Node> = declared
        .iter()
        .map(|prefix| described(scope, prefix))
        .collect();
    let mut subnets = Vec::new();
    for subnet in &written {
        let node = described(scope, subnet);
        let prefix = (!is_auto).then(|| {
            enclosing(scope, subnet, &declared).unwrap_or_else(|| {
                check_own_prefix(scope, subnet, &declared);
                prefixes.push(node.clone());
                subnet
            })
        });
        subnets.push(node.overridden_by(&Node::map([(
            "prefix",
            prefix.map(|pair| pair.key.to_snake_case()).into(),
        )])));
    }
    let routed = written
        .iter()
        .filter(|subnet| subnet.value.flag("gateway") == Some(true));
    let gateways: BTreeSet<i64> = routed
        .filter_map(|subnet| subnet.value.get("zone")?.integer())
        .collect();
    for zone in gateways
        .iter()
        .filter(|_| super::is_name(&scope.item.name))
        .take(1)
    {
        super::check_name(
            scope,
            &format!("{}-gateway-{zone}", scope.item.name),
            scope.item.span,
        );
    }
    scope.set("gateways", Vec::from_iter(gateways));
    scope.set("has_auto_prefixes", is_auto);
    scope.set("prefixes", prefixes);
    scope.set("subnets", subnets);
}

/// A subnet or a prefix, with its `part` and its `name`.
fn described(scope: &mut Scope, pair: &Pair) -> Node {
    let own = pair.value.text_of("name");
    let name = own.map_or_else(
        || format!("{}-{}", scope.item.name, pair.key.to_kebab_case()),
        str::to_owned,
    );
    if own.is_some() || super::is_name(&scope.item.name) {
        super::check_name(
            scope,
            &name,
            pair.value.get("name").map_or(pair.span, |name| name.span),
        );
    }
    pair.value.overridden_by(&Node::map([
        ("part", pair.key.to_snake_case().into()),
        ("name", name.into()),
    ]))
}

fn range(pair: &Pair) -> Option<IpNet> {
    range_of(pair.value.get("cidr"))
}

fn check_ranges(scope: &mut Scope, pairs: &[&Pair]) {
    for (position, pair) in pairs.iter().enumerate() {
        let span = pair.value.span_of("cidr");
        let Some(own) = pair.value.get("cidr").and_then(|cidr| scope.range(cidr)) else {
            continue;
        };
        if own.addr().is_ipv6() || own.prefix_len() > SMALLEST {
            let problem = error(
                Code::InvalidAddress,
                format!("a VPC takes IPv4 ranges of /{SMALLEST} or larger"),
            );
            scope.report(
                problem
                    .at(span)
                    .help("write a range such as `10.10.0.0/24`"),
            );
        }
        if let Some(other) = pairs[..position]
            .iter()
            .find(|other| range(other).is_some_and(|other| overlap(own, other)))
        {
            let problem = error(
                Code::AddressClash,
                format!("`{}` overlaps `{}`", pair.key, other.key),
            )
            .at(span);
            scope.report(
                problem
                    .label(other.value.span_of("cidr"), "the other one")
                    .help("give each a range of its own"),
            );
        }
    }
}

/// The declared prefix that a subnet lies in.
fn enclosing<'a>(scope: &mut Scope, subnet: &Pair, declared: &[&'a Pair]) -> Option<&'a Pair> {
    let own = range(subnet)?;
    let prefix = declared
        .iter()
        .find(|prefix| range(prefix).is_some_and(|prefix| overlap(prefix, own)))?;
    let [zone, prefix_zone] =
        [subnet, prefix].map(|pair| pair.value.get("zone").and_then(Node::integer));
    if zone.zip(prefix_zone).is_some_and(|(a, b)| a != b) || !range(prefix)?.contains(&own) {
        let problem = error(
            Code::AddressClash,
            format!(
                "subnet `{}` must lie wholly in a prefix of its own zone",
                subnet.key
            ),
        );
        let problem = problem
            .at(subnet.value.span_of("cidr"))
            .label(prefix.span, "it overlaps this prefix");
        scope.report(problem.help("change the subnet's `cidr` or `zone`"));
    }
    Some(prefix)
}

/// A subnet that exists lies in a prefix already, and the cloud refuses a second one there.
fn check_own_prefix(scope: &mut Scope, subnet: &Pair, declared: &[&Pair]) {
    let part = subnet.key.to_snake_case();
    let imported = |part: &str| {
        scope
            .fields
            .pairs_of("import")
            .find(|pair| pair.key.to_snake_case() == part && pair.value.text() != Some("new"))
    };
    if let Some(id) = imported(&part).filter(|_| imported(&format!("{part}_prefix")).is_none()) {
        let problem = error(
            Code::InvalidImport,
            format!(
                "subnet `{}` is imported, but its address prefix would be created",
                subnet.key
            ),
        );
        let help = format!(
            "write `prefixes: auto` to leave prefixes alone, or import it as `{part}_prefix`"
        );
        scope.report(problem.at(id.span).help(help));
    }
    if let Some(other) = declared
        .iter()
        .find(|prefix| prefix.key.to_snake_case() == part)
    {
        let problem = error(
            Code::NameClash,
            format!("subnet `{}` is not in the prefix with its key", subnet.key),
        );
        scope.report(
            problem
                .at(subnet.span)
                .label(other.span, "the prefix")
                .help("move the subnet into it, or rename one"),
        );
    }
}

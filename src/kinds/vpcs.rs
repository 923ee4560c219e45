//! `vpcs`: subnets, the address prefixes that they lie in, and a gateway for each zone.

use std::collections::BTreeSet;

use heck::{ToKebabCase, ToSnakeCase};
use ipnet::IpNet;
use serde_json::{Map, Value};

use super::address::range_of;
use super::definition::Definition;
use super::ibm;
use super::ranges::Ranges;
use super::subject::Subject;
use crate::diagnostic::{Code, error};
use crate::estate::{Estate, Object, Row, as_key, stated};
use crate::yaml::{Node, Pair};

/// `{ref: vpcs.KEY.id}` must not come to mean a subnet.
const RESERVED: [&str; 4] = ["vpc", "id", "crn", "name"];
const SMALLEST: u8 = 29;

pub(super) const DEFINITION: Definition = Definition {
    kind: "vpcs",
    prepare,
    main_type: "ibm_is_vpc",
    plain_fields: &[("tags", "tags")],
    recognise,
    ..Definition::EMPTY
};

fn prepare(subject: &mut Subject) {
    let fields = subject.fields;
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
        subject.report(problem.at(pair.span).help("choose another key"));
    }
    if subject.item.is_existing() {
        let subnets: Vec<Node> = written
            .iter()
            .map(|subnet| described(subject, subnet))
            .collect();
        return subject.set("subnets", subnets);
    }
    ibm::claim_name(subject);
    ibm::resource_group(subject);
    check_ranges(subject, &written);
    let declared_ranges = check_ranges(subject, &declared);
    let is_auto = fields.text_of("prefixes").is_some();
    let mut prefixes: Vec<Node> = declared
        .iter()
        .map(|prefix| described(subject, prefix))
        .collect();
    let mut subnets = Vec::new();
    for subnet in &written {
        let node = described(subject, subnet);
        let prefix = (!is_auto).then(|| {
            enclosing(subject, subnet, &declared_ranges).unwrap_or_else(|| {
                check_own_prefix(subject, subnet, &declared);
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
    if let Some(zone) = gateways.first()
        && ibm::is_name(&subject.item.name)
    {
        let name = format!("{}-gateway-{zone}", subject.item.name);
        ibm::check_name(subject, &name, subject.item.span);
    }
    subject.set("gateways", Vec::from_iter(gateways));
    subject.set("has_auto_prefixes", is_auto);
    subject.set("prefixes", prefixes);
    subject.set("subnets", subnets);
}

/// A subnet or a prefix, with its `part` and its `name`.
fn described(subject: &mut Subject, pair: &Pair) -> Node {
    let own = pair.value.text_of("name");
    let name = own.map_or_else(
        || format!("{}-{}", subject.item.name, pair.key.to_kebab_case()),
        str::to_owned,
    );
    if own.is_some() || ibm::is_name(&subject.item.name) {
        ibm::check_name(
            subject,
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

fn check_ranges<'a>(subject: &mut Subject, pairs: &[&'a Pair]) -> Ranges<&'a Pair> {
    let mut earlier = Ranges::default();
    for &pair in pairs {
        check_range(subject, pair, &earlier);
        if let Some(range) = range(pair) {
            earlier.add(range, pair);
        }
    }
    earlier
}

fn check_range(subject: &mut Subject, pair: &Pair, earlier: &Ranges<&Pair>) {
    let span = pair.value.span_of("cidr");
    let Some(own) = pair.value.get("cidr").and_then(|cidr| subject.range(cidr)) else {
        return;
    };
    if own.addr().is_ipv6() || own.prefix_len() > SMALLEST {
        let problem = error(
            Code::InvalidAddress,
            format!("a VPC takes IPv4 ranges of /{SMALLEST} or larger"),
        );
        subject.report(
            problem
                .at(span)
                .help("write a range such as `10.10.0.0/24`"),
        );
    }
    if let Some(other) = earlier.first_overlapping(own) {
        let problem = error(
            Code::AddressClash,
            format!("`{}` overlaps `{}`", pair.key, other.key),
        )
        .at(span);
        subject.report(
            problem
                .label(other.value.span_of("cidr"), "the other one")
                .help("give each a range of its own"),
        );
    }
}

/// The declared prefix that a subnet lies in.
fn enclosing<'a>(
    subject: &mut Subject,
    subnet: &Pair,
    declared: &Ranges<&'a Pair>,
) -> Option<&'a Pair> {
    let own = range(subnet)?;
    let prefix = *declared.first_overlapping(own)?;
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
        subject.report(problem.help("change the subnet's `cidr` or `zone`"));
    }
    Some(prefix)
}

/// Where `import` gives a part's ID.
fn imported<'a>(fields: &'a Node, part: &str) -> Option<&'a Pair> {
    let mut ids = fields.pairs_of("import");
    ids.find(|pair| pair.key.to_snake_case() == part && pair.value.text() != Some("new"))
}

/// A subnet that exists lies in a prefix already, and the cloud refuses a second one there.
fn check_own_prefix(subject: &mut Subject, subnet: &Pair, declared: &[&Pair]) {
    let part = subnet.key.to_snake_case();
    if let Some(id) = imported(subject.fields, &part)
        && imported(subject.fields, &format!("{part}_prefix")).is_none()
    {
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
        subject.report(problem.at(id.span).help(help));
    }
    if let Some(other) = declared
        .iter()
        .find(|prefix| prefix.key.to_snake_case() == part)
    {
        let problem = error(
            Code::NameClash,
            format!("subnet `{}` is not in the prefix with its key", subnet.key),
        );
        subject.report(
            problem
                .at(subnet.span)
                .label(other.span, "the prefix")
                .help("move the subnet into it, or rename one"),
        );
    }
}

fn recognise<'a>(estate: &mut Estate<'a>, row: &mut Row<'a>) -> Option<()> {
    let vpc = row.main();
    let subnets = estate.free("ibm_is_subnet", "vpc", vpc.id());
    let prefixes = estate.free("ibm_is_vpc_address_prefix", "vpc", vpc.id());
    let mut gateways = estate.free("ibm_is_public_gateway", "vpc", vpc.id());
    gateways.retain(|gateway| subnets.iter().any(|subnet| is_routed_by(subnet, gateway)));
    row.set(
        "subnets",
        ranges_by_key(vpc, &subnets, "ipv4_cidr_block", &gateways),
    );
    if vpc.text("address_prefix_management") == "manual" {
        if !prefixes
            .iter()
            .all(|prefix| is_range_of_one(prefix, &subnets))
        {
            row.set("prefixes", ranges_by_key(vpc, &prefixes, "cidr", &gateways));
        }
        row.objects.extend(prefixes);
    } else {
        row.set("prefixes", "auto");
    }
    row.objects.extend(gateways.into_iter().chain(subnets));
    ibm::recognise_resource_group(estate, row)
}

fn is_routed_by(subnet: &Object, gateway: &Object) -> bool {
    subnet.text("public_gateway") == gateway.id()
}

/// The template makes such a prefix unasked.
fn is_range_of_one(prefix: &Object, subnets: &[&Object]) -> bool {
    subnets
        .iter()
        .any(|subnet| subnet.get("ipv4_cidr_block") == prefix.get("cidr"))
}

/// Subnets or prefixes, whose range is in the attribute `cidr`. Each is called VPC-KEY unless it
/// says otherwise, and reconciling says that.
fn ranges_by_key(
    vpc: &Object,
    parts: &[&Object],
    cidr: &str,
    gateways: &[&Object],
) -> Map<String, Value> {
    let start = format!("{}-", vpc.text("name"));
    let mut ranges = Map::new();
    for part in parts {
        let name = part.text("name");
        let key = as_key(name.strip_prefix(&start).unwrap_or(name), "parts", &[]);
        let zone = part.text("zone").rsplit('-').next().unwrap_or_default();
        let is_routed = gateways.iter().any(|gateway| is_routed_by(part, gateway));
        let fields = stated([
            ("zone", &zone.parse::<u8>().ok().into()),
            ("cidr", part.get(cidr)),
            ("gateway", &is_routed.into()),
        ]);
        ranges.insert(key, fields.into());
    }
    ranges
}

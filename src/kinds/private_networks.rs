//! `private_networks`: the network, which belongs to the account, and its subnet at each site.

mod older_subnet;

use std::net::IpAddr;

use super::address::range_of;
use super::definition::Definition;
use super::subject::Subject;
use super::{networks, ovh, vracks};
use crate::diagnostic::{Code, error, warning};
use crate::estate::{Estate, Object, Row, text};
use crate::model::Item;
use crate::providers::IdForm;
use crate::yaml::Node;

pub(super) const DEFINITION: Definition = Definition {
    kind: "private_networks",
    prepare,
    code_for_link: older_subnet::code_for_link,
    main_type: networks::PRIVATE_NETWORK,
    plain_fields: &[("vlan", "vlan_id")],
    recognise,
    shares_keys_with: Some("networks"),
    reserved_keys: &["public"],
    ..Definition::EMPTY
};

fn prepare(subject: &mut Subject) {
    networks::check_key(subject);
    subject.refuse_in_local_zone("vRack; `networks` work there", subject.item.span);
    match subject.stack.whole_of(subject.index) {
        Some(whole) => site(subject, whole),
        None if subject.item.is_existing() => {
            subject.set("by_id", IdForm::PrivateNetwork.fits(&subject.item.name));
        }
        None => network(subject),
    }
}

/// The items of the entry's sites, which follow that of its account.
fn sites<'a>(
    subject: &Subject<'a>,
    whole: usize,
) -> impl Iterator<Item = (usize, &'a Item)> + use<'a> {
    let stack = subject.stack;
    let (key, kind) = (&stack.items[whole].key, &stack.items[whole].kind.name);
    let after = stack.items.iter().enumerate().skip(whole + 1);
    let entry = after.take_while(move |(_, item)| item.key == *key && item.kind.name == *kind);
    entry.filter(move |(index, _)| stack.whole_of(*index) == Some(whole))
}

fn network(subject: &mut Subject) {
    let places = &subject.stack.places;
    // Left out, `regions` would mean all of them.
    let regions =
        sites(subject, subject.index).filter_map(|(_, site)| places[site.place].region_name());
    subject.set("regions", regions.collect::<Vec<_>>());
    let id = imported_id(subject.fields)
        .and_then(Node::text)
        .filter(|id| *id != "new");
    subject.set("imported_id", id.and_then(|id| id.rsplit('/').next()));
    vlan(subject);
    vrack(subject);
}

fn vlan(subject: &mut Subject) {
    let written = subject.fields.get("vlan");
    let Some(vlan) = written.map_or(Some(0), Node::integer) else {
        return;
    };
    let span = written.map_or(subject.item.span, |vlan| vlan.span);
    let imported =
        imported_id(subject.fields).and_then(|id| Some((id, id.text()?.rsplit_once('_')?.1)));
    if let Some((id, actual)) =
        imported.filter(|(_, actual)| actual.parse().is_ok_and(|n: i64| n != vlan))
    {
        let problem = error(
            Code::InvalidImport,
            format!("this would import VLAN {actual} and then replace it by VLAN {vlan}"),
        );
        subject.report(problem.at(id.span).help(format!("write `vlan: {actual}`")));
    } else if let Some((_, other)) = subject.claim(
        format!("vlan {:?} {vlan}", subject.account().project_name()),
        span,
    ) {
        let problem = error(
            Code::AddressClash,
            format!(
                "VLAN {vlan} is used twice in the project of `{}`",
                subject.account().key
            ),
        );
        let problem = problem
            .at(span)
            .label(other.span, format!("also used by stack `{}`", other.stack));
        subject
            .report(problem.help("give each network its own `vlan`, or share one with `existing`"));
    }
}

fn imported_id(fields: &Node) -> Option<&Node> {
    let import = fields.get("import")?;
    import
        .get("network")
        .or(Some(import).filter(|import| !import.is_map()))
}

/// Nothing in the network refers to the project's link with its vRack.
fn vrack(subject: &mut Subject) {
    let named = subject
        .fields
        .get("vrack")
        .and_then(|key| Some((key, subject.linked(key)?)));
    if let Some((key, vrack)) = named.filter(|(_, vrack)| {
        vracks::attachment(vrack).is_none() && vrack.fields.flag("order") == Some(true)
    }) {
        let problem = error(
            Code::MissingKey,
            format!("the project is not attached to vRack `{}`", vrack.key),
        );
        subject.report(
            problem
                .at(key.span)
                .label(vrack.span, "this vRack")
                .help("give it `attach: new`"),
        );
    }
    subject.set("vrack_link", vracks::project_link(subject));
}

fn site(subject: &mut Subject, whole: usize) {
    let (fields, network) = (subject.fields, &subject.stack.items[whole].fields);
    for key in ["name", "vlan", "vrack", "existing", "args"] {
        if let Some(own) = fields.get(key)
            && network.get(key).map(Node::to_json) != Some(own.to_json())
        {
            let problem = error(
                Code::UnknownKey,
                format!("`{key}` belongs to the whole network, not to one region"),
            );
            subject.report(problem.at(own.span).help("move it up to the entry"));
        }
    }
    if let Some(cidr) = fields.get("cidr").filter(|cidr| cidr.is_map()) {
        let problem = error(Code::InvalidValue, "an override has one range").at(cidr.span);
        subject.report(problem.help("give ranges by region on the entry itself"));
    }
    if subject.item.is_existing() {
        return;
    }
    networks::subnet(subject);
    older_subnet::check(subject);
    match fields.get("import") {
        Some(import) if imported_id(network).is_none() => {
            let problem = error(
                Code::InvalidImport,
                "a subnet is imported, but its network would be created",
            );
            subject.report(
                problem
                    .at(import.span)
                    .help("add `network: pn-NNNNNN_VLAN` to `import`"),
            );
        }
        Some(_) => {}
        None => check_neighbours(subject, whole),
    }
}

/// A VLAN is one segment over all its regions, but each region hands out addresses by itself.
fn check_neighbours(subject: &mut Subject, whole: usize) {
    let Some((first, last)) = handed_out(subject.fields) else {
        return;
    };
    for (_, other) in sites(subject, whole)
        .take_while(|(index, _)| *index < subject.index)
        .collect::<Vec<_>>()
    {
        let clash = match gateway_address(subject.fields) {
            _ if handed_out(&other.fields)
                .is_some_and(|(start, end)| start <= last && first <= end) =>
            {
                "hand out the same addresses".to_owned()
            }
            Some(address) if gateway_address(&other.fields) == Some(address) => {
                format!("have a gateway at {address}")
            }
            _ => continue,
        };
        let (here, there) = (&subject.place.id, &subject.stack.places[other.place].id);
        let message = format!("{there} and {here} share a VLAN, and would both {clash}");
        // Such subnets are adopted as they run, and only replacing one would part them.
        let problem = if older_subnet::is_used_by(subject.item) && older_subnet::is_used_by(other) {
            warning(Code::AddressClash, message)
        } else {
            error(Code::AddressClash, message)
        };
        let problem = problem
            .at(subject.fields.span_of("cidr"))
            .label(other.fields.span_of("cidr"), "the other one");
        let is_refused = problem.is_error();
        subject.report(
            problem.help("give `cidr` by region, or each region its own `pool` with `per_region`"),
        );
        if is_refused {
            return;
        }
    }
}

/// Only for a site that has a gateway.
fn gateway_address(fields: &Node) -> Option<IpAddr> {
    networks::gateway(fields).filter(|_| fields.flag("gateway") == Some(true))
}

fn handed_out(fields: &Node) -> Option<(IpAddr, IpAddr)> {
    match fields.get("pool") {
        Some(pool) => pool
            .text_of("start")?
            .parse()
            .ok()
            .zip(pool.text_of("end")?.parse().ok()),
        None => range_of(fields.get("cidr")).map(|range| (range.network(), range.broadcast())),
    }
}

/// One row for each of its regions, all with the one network as their main resource.
fn recognise<'a>(estate: &mut Estate<'a>, row: &mut Row<'a>) -> Option<()> {
    let mut rows = Vec::new();
    for region in row.main().list("regions") {
        rows.push(recognise_site(estate, row, text(region))?);
    }
    *row = rows.pop()?;
    for other in rows {
        estate.add(other);
    }
    Some(())
}

fn recognise_site<'a>(estate: &Estate<'a>, whole: &Row<'a>, region: &str) -> Option<Row<'a>> {
    let place = *ovh::sites(estate, whole, region).first()?;
    let mut row = Row::new(whole.kind, whole.main(), place);
    row.fields = whole.fields.clone();
    let subnet = recognise_subnet(estate, &mut row, region)
        .or_else(|| older_subnet::recognise(estate, &mut row, region))?;
    let gateways = estate.free("ovh_cloud_project_gateway", "subnet_id", subnet.id());
    if let Some(gateway) = gateways.first() {
        row.objects.push(gateway);
        row.set("gateway", true);
        if gateway.text("model") != "s" {
            row.set("gateway_model", gateway.text("model"));
        }
    }
    Some(row)
}

fn recognise_subnet<'a>(
    estate: &Estate<'a>,
    row: &mut Row<'a>,
    region: &str,
) -> Option<&'a Object> {
    let id = networks::openstack_id(row.main(), region)?;
    let subnet = *estate
        .free(networks::PRIVATE_SUBNET, "network_id", id)
        .first()?;
    row.objects.push(subnet);
    row.set("cidr", subnet.text("cidr"));
    row.switch_off("dhcp", subnet.get("dhcp") == false);
    if subnet.get("use_default_public_dns_resolver") == false {
        row.set("dns", subnet.list("dns_nameservers"));
    }
    row.switch_off("gateway", subnet.get("enable_gateway_ip") == false);
    Some(subnet)
}

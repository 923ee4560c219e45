//! `private_networks`: the network, which belongs to the account, and its subnet at each site.

use std::net::IpAddr;

use crate::diagnostic::{Code, error};
use crate::kinds::address::range_of;
use crate::kinds::{Scope, networks};
use crate::model::{Item, link_code};
use crate::providers::IdForm;
use crate::yaml::Node;

pub fn prepare(scope: &mut Scope) {
    networks::check_key(scope);
    scope.refuse_in_local_zone("vRack; `networks` work there", scope.item.span);
    match scope.stack.whole_of(scope.index) {
        Some(whole) => site(scope, whole),
        None if scope.item.is_existing() => {
            scope.set(
                "by_id",
                IdForm::PrivateNetwork.mismatch(&scope.item.name).is_none(),
            );
        }
        None => network(scope),
    }
}

/// The items of the entry's sites, which follow that of its account.
fn sites<'a>(scope: &Scope<'a>, whole: usize) -> impl Iterator<Item = (usize, &'a Item)> + use<'a> {
    let stack = scope.stack;
    let (key, kind) = (&stack.items[whole].key, &stack.items[whole].kind.name);
    let after = stack.items.iter().enumerate().skip(whole + 1);
    let entry = after.take_while(move |(_, item)| item.key == *key && item.kind.name == *kind);
    entry.filter(move |(index, _)| stack.whole_of(*index) == Some(whole))
}

fn network(scope: &mut Scope) {
    let places = &scope.stack.places;
    // Left out, `regions` would mean all of them.
    let regions =
        sites(scope, scope.index).filter_map(|(_, site)| places[site.place].region_name());
    scope.set("regions", regions.collect::<Vec<_>>());
    let id = imported_id(scope.fields)
        .and_then(Node::text)
        .filter(|id| *id != "new");
    scope.set("imported_id", id.and_then(|id| id.rsplit('/').next()));
    vlan(scope);
    vrack(scope);
}

fn vlan(scope: &mut Scope) {
    let written = scope.fields.get("vlan");
    let Some(vlan) = written.map_or(Some(0), Node::integer) else {
        return;
    };
    let span = written.map_or(scope.item.span, |vlan| vlan.span);
    let imported =
        imported_id(scope.fields).and_then(|id| Some((id, id.text()?.rsplit_once('_')?.1)));
    if let Some((id, actual)) =
        imported.filter(|(_, actual)| actual.parse().is_ok_and(|n: i64| n != vlan))
    {
        let problem = error(
            Code::InvalidImport,
            format!("this would import VLAN {actual} and then replace it by VLAN {vlan}"),
        );
        scope.report(problem.at(id.span).help(format!("write `vlan: {actual}`")));
    } else if let Some((_, other)) =
        scope.claim(format!("vlan {:?} {vlan}", scope.account().project()), span)
    {
        let problem = error(
            Code::AddressClash,
            format!(
                "VLAN {vlan} is used twice in the project of `{}`",
                scope.account().key
            ),
        );
        let problem = problem
            .at(span)
            .label(other.span, format!("also used by stack `{}`", other.stack));
        scope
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
fn vrack(scope: &mut Scope) {
    let attaches = |vrack: &Item| {
        vrack
            .fields
            .get("attach")
            .is_some_and(|attach| attach.boolean() != Some(false))
    };
    let named = scope
        .fields
        .get("vrack")
        .and_then(|key| Some((key, scope.linked(key)?)));
    if let Some((key, vrack)) =
        named.filter(|(_, vrack)| !attaches(vrack) && vrack.fields.flag("order") == Some(true))
    {
        let problem = error(
            Code::MissingKey,
            format!("the project is not attached to vRack `{}`", vrack.key),
        );
        scope.report(
            problem
                .at(key.span)
                .label(vrack.span, "this vRack")
                .help("give it `attach: new`"),
        );
    }
    let is_link = |item: &Item| {
        item.kind.name == "vracks" && item.place == scope.item.place && attaches(item)
    };
    let link = scope.stack.items[..scope.index].iter().position(is_link);
    scope.set(
        "vrack_link",
        link.map(|index| Node::code(&link_code(index, "project"))),
    );
}

fn site(scope: &mut Scope, whole: usize) {
    let (fields, network) = (scope.fields, &scope.stack.items[whole].fields);
    for key in ["name", "vlan", "vrack", "existing", "args"] {
        let is_own = |own: &&Node| {
            network
                .get(key)
                .is_none_or(|shared| shared.to_json() != own.to_json())
        };
        if let Some(own) = fields.get(key).filter(is_own) {
            let problem = error(
                Code::UnknownKey,
                format!("`{key}` belongs to the whole network, not to one region"),
            );
            scope.report(problem.at(own.span).help("move it up to the entry"));
        }
    }
    if let Some(cidr) = fields.get("cidr").filter(|cidr| cidr.is_map()) {
        let problem = error(Code::InvalidValue, "an override has one range").at(cidr.span);
        scope.report(problem.help("give ranges by region on the entry itself"));
    }
    if scope.item.is_existing() {
        return;
    }
    networks::subnet(scope);
    match fields.get("import") {
        Some(import) if imported_id(network).is_none() => {
            let problem = error(
                Code::InvalidImport,
                "a subnet is imported, but its network would be created",
            );
            scope.report(
                problem
                    .at(import.span)
                    .help("add `network: pn-NNNNNN_VLAN` to `import`"),
            );
        }
        Some(_) => {}
        None => check_neighbours(scope, whole),
    }
}

/// A VLAN is one segment over all its regions, but each region hands out addresses by itself.
fn check_neighbours(scope: &mut Scope, whole: usize) {
    let Some((first, last)) = handed_out(scope.fields) else {
        return;
    };
    let gateway =
        |fields: &Node| networks::gateway(fields).filter(|_| fields.flag("gateway") == Some(true));
    for (_, other) in sites(scope, whole)
        .take_while(|(index, _)| *index < scope.index)
        .collect::<Vec<_>>()
    {
        let clash = match gateway(scope.fields) {
            _ if handed_out(&other.fields)
                .is_some_and(|(start, end)| start <= last && first <= end) =>
            {
                "hand out the same addresses".to_owned()
            }
            Some(address) if gateway(&other.fields) == Some(address) => {
                format!("have a gateway at {address}")
            }
            _ => continue,
        };
        let (here, there) = (&scope.place.id, &scope.stack.places[other.place].id);
        let problem = error(
            Code::AddressClash,
            format!("{there} and {here} share a VLAN, and would both {clash}"),
        );
        let problem = problem
            .at(scope.fields.span_of("cidr"))
            .label(other.fields.span_of("cidr"), "the other one");
        return scope.report(
            problem.help("give `cidr` by region, or each region its own `pool` with `per_region`"),
        );
    }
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

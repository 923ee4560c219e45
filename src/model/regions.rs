//! Reads an account's regions, and checks them against the catalog and against the account.

use std::collections::HashMap;
use std::sync::Arc;

use super::account::Account;
use super::region::Region;
use crate::catalog;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, error, list, warning};
use crate::names::snake_case;
use crate::source::Span;
use crate::yaml::Node;

/// A wrong region is kept, so that the entries which name it are not reported too.
pub(super) fn resolve(account: &Account, diagnostics: &mut Diagnostics) -> Vec<Arc<Region>> {
    let mut first = HashMap::new();
    let mut regions = Vec::new();
    for node in account.node.items_of("regions") {
        let written = node.get("name").unwrap_or(node);
        let Some(name) = written.text() else { continue };
        let region = read(account, node, name, written.span);
        if let Some(earlier) = first.insert(snake_case(&region.name), region.span) {
            let problem = error(Code::NameClash, format!("region {name} is listed twice"))
                .at(region.span)
                .label(earlier, "first listed here")
                .help("remove one");
            diagnostics.push(problem);
            continue;
        }
        diagnostics.extend(check(account, &region, node.is_map()));
        regions.push(Arc::new(region));
    }
    regions
}

fn read(account: &Account, declared: &Node, name: &str, span: Span) -> Region {
    let facts = catalog::region(account.catalog().unwrap_or_default(), name);
    let name = facts.map_or(name, |facts| &facts.name);
    let country = declared.text_of("country").map(str::to_ascii_uppercase);
    let storage = declared.text_of("storage").map(str::to_owned);
    let zones = declared.get("zones").map(texts);
    let zones = zones.or(facts.map(|facts| facts.zones.clone()));
    let mark = account.cloud.local_zone_mark.as_deref();
    let auth_url = account.auth_url();
    Region {
        name: name.to_owned(),
        span,
        country: country.or(facts.map(|facts| facts.country.clone())),
        auth_url: auth_url.map(|url| url.replace("{region}", &name.to_ascii_lowercase())),
        storage: storage.or(facts.and_then(|facts| facts.storage.clone())),
        zones: zones.unwrap_or_default(),
        local_zone: mark
            .is_some_and(|mark| facts.map_or(name.contains(mark), |facts| facts.local_zone)),
        facts,
    }
}

fn texts(list: &Node) -> Vec<String> {
    let texts = list.items().iter().filter_map(Node::text);
    texts.map(str::to_owned).collect()
}

fn check(account: &Account, region: &Region, is_declared: bool) -> Option<Diagnostic> {
    if let Some(facts) = region.facts {
        return in_other_realm(account, region, facts).or_else(|| doubtful(region, facts));
    }
    let known = account.catalog()?;
    only_for_storage(region, known)
        .or_else(|| (!is_declared).then(|| unknown(account, region, known)))
}

fn in_other_realm(
    account: &Account,
    region: &Region,
    facts: &catalog::Region,
) -> Option<Diagnostic> {
    let own = account.realm_endpoint()?;
    if own.realm == facts.realm {
        return None;
    }
    let cloud = catalog::cloud_of(own);
    let home = cloud.endpoints_in(&facts.realm).next()?;
    let realm = &cloud.realms[&facts.realm];
    let decided_by = match account.endpoint {
        Some(_) => account.node.span_of("subsidiary"),
        None => account.node.span_of("auth_url"),
    };
    let message = format!("{} {}", region.name, realm.region_is);
    let help = format!("put it under an account of its own with {}", realm.needs);
    let problem = error(Code::RegionWrongSubsidiary, message)
        .label(region.span, format!("served only by {}", home.auth_url))
        .label(
            decided_by,
            format!("this account signs in at {}", own.auth_url),
        );
    Some(problem.help(help))
}

fn doubtful(region: &Region, facts: &catalog::Region) -> Option<Diagnostic> {
    let name = &region.name;
    let doubt = if facts.legacy {
        format!("{name} is an old region, and may be closed to your project")
    } else if facts.unconfirmed {
        format!("the exact name of {name} is not confirmed")
    } else {
        return None;
    };
    let problem = warning(Code::DoubtfulRegion, doubt).at(region.span);
    Some(problem.help("compare it with `openstack region list`"))
}

fn only_for_storage(region: &Region, known: &[catalog::Region]) -> Option<Diagnostic> {
    let name = &region.name;
    let compute: Vec<&str> = known
        .iter()
        .filter(|other| other.stores_in(name) && !other.legacy)
        .map(|other| other.name.as_str())
        .collect();
    if compute.is_empty() {
        return None;
    }
    let message = format!("{name} is a storage region, with no compute or networks");
    let help = format!(
        "use {}; buckets and databases there get {name} by themselves",
        list(compute)
    );
    Some(
        error(Code::StorageRegion, message)
            .at(region.span)
            .help(help),
    )
}

fn unknown(account: &Account, region: &Region, known: &[catalog::Region]) -> Diagnostic {
    let name = &region.name;
    let endpoint = account.realm_endpoint();
    let reachable = known.iter().filter(|other| {
        !other.legacy && endpoint.is_none_or(|endpoint| endpoint.realm == other.realm)
    });
    let help =
        format!("if it is new, declare it: `{{name: {name}, country: FR}}`, with its own country");
    error(
        Code::UnknownRegion,
        format!("the catalog has no region `{name}`"),
    )
    .at(region.span)
    .suggest(name, reachable.map(|other| other.name.as_str()))
    .help(help)
}

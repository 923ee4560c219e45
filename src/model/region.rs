//! An account's regions, checked against the catalog and against the account.

use std::collections::HashMap;
use std::rc::Rc;

use heck::ToSnakeCase;

use super::account::{Account, Cloud};
use crate::catalog::{self, IBM_REGIONS, OVH};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, error, list, warning};
use crate::source::Span;
use crate::yaml::Node;

pub struct Region {
    /// In the catalog's spelling.
    pub name: String,
    pub span: Span,
    pub country: Option<String>,
    pub auth_url: Option<String>,
    /// On OVHcloud, its name for buckets, databases and registries.
    pub storage: Option<String>,
    /// Empty unless it has several.
    pub zones: Vec<String>,
    pub facts: Option<&'static catalog::Region>,
}

/// A wrong region is kept, so that the entries which name it are not reported too.
pub(super) fn resolve(account: &Account, diagnostics: &mut Diagnostics) -> Vec<Rc<Region>> {
    let (endpoint, known) = (account.realm_endpoint(), account.catalog());
    let mut first: HashMap<String, Span> = HashMap::new();
    let mut regions = Vec::new();
    for node in account.node.items_of("regions") {
        let written = node.get("name").unwrap_or(node);
        let Some(name) = written.text() else { continue };
        let facts = known.and_then(|known| catalog::region(known, name));
        let region = Region::new(
            account,
            node,
            facts.map_or(name, |facts| &facts.name),
            written.span,
            facts,
        );
        if let Some(earlier) = first.insert(region.name.to_snake_case(), region.span) {
            let problem =
                error(Code::NameClash, format!("region {name} is listed twice")).at(region.span);
            diagnostics.push(
                problem
                    .label(earlier, "first listed here")
                    .help("remove one"),
            );
            continue;
        }
        let problem = match (facts, known) {
            (Some(facts), _) => check_known(account, &region, facts, endpoint),
            (None, Some(known)) => check_unknown(&region, known, endpoint, node.is_map()),
            (None, None) => None,
        };
        diagnostics.extend(problem);
        regions.push(Rc::new(region));
    }
    regions
}

impl Account {
    /// The catalog's regions for this account's cloud. A private cloud has none.
    pub fn catalog(&self) -> Option<&'static [catalog::Region]> {
        match self.cloud {
            Cloud::Ibm => Some(&IBM_REGIONS),
            _ if self.cloud == Cloud::Ovh || self.realm_endpoint().is_some() => Some(&OVH.regions),
            _ => self.preset.map(|preset| &preset.regions[..]),
        }
    }

    /// A plain OpenStack account that signs in at OVHcloud has the same regions, and the same traps.
    fn realm_endpoint(&self) -> Option<&'static catalog::Endpoint> {
        self.endpoint
            .or_else(|| OVH.signing_in_at(self.node.text_of("auth_url")?))
    }
}

impl Region {
    fn new(
        account: &Account,
        declared: &Node,
        name: &str,
        span: Span,
        facts: Option<&'static catalog::Region>,
    ) -> Self {
        let zones = declared.get("zones").map(|zones| {
            zones
                .items()
                .iter()
                .filter_map(Node::text)
                .map(str::to_owned)
                .collect()
        });
        Self {
            name: name.to_owned(),
            span,
            country: declared
                .text_of("country")
                .map(str::to_ascii_uppercase)
                .or(facts.map(|facts| facts.country.clone())),
            auth_url: account
                .auth_url()
                .map(|url| url.replace("{region}", &name.to_ascii_lowercase())),
            storage: declared
                .text_of("storage")
                .map(str::to_owned)
                .or(facts.and_then(|facts| facts.storage.clone())),
            zones: zones
                .or(facts.map(|facts| facts.zones.clone()))
                .unwrap_or_default(),
            facts,
        }
    }

    pub fn is_local_zone(&self) -> bool {
        self.facts
            .map_or(self.name.contains("-LZ-"), |facts| facts.local_zone)
    }
}

fn check_known(
    account: &Account,
    region: &Region,
    facts: &catalog::Region,
    endpoint: Option<&catalog::Endpoint>,
) -> Option<Diagnostic> {
    let name = &region.name;
    if let Some(endpoint) = endpoint.filter(|endpoint| endpoint.realm != facts.realm) {
        let home = OVH
            .endpoints
            .iter()
            .find(|home| home.realm == facts.realm)?;
        let (owner, subsidiary) = match facts.realm.as_str() {
            "us" => ("belongs to OVHcloud US", "`subsidiary: US`"),
            _ => (
                "is out of reach of OVHcloud US",
                "a subsidiary outside the US",
            ),
        };
        let decided_by = if account.endpoint.is_some() {
            "subsidiary"
        } else {
            "auth_url"
        };
        let problem = error(Code::RegionWrongSubsidiary, format!("{name} {owner}"))
            .label(region.span, format!("served only by {}", home.auth_url))
            .label(
                account.node.span_of(decided_by),
                format!("this account signs in at {}", endpoint.auth_url),
            );
        return Some(problem.help(format!(
            "put it under an account of its own with {subsidiary}"
        )));
    }
    let doubt = match facts {
        _ if facts.legacy => format!("{name} is an old region, and may be closed to your project"),
        _ if facts.unconfirmed => format!("the exact name of {name} is not confirmed"),
        _ => return None,
    };
    Some(
        warning(Code::DoubtfulRegion, doubt)
            .at(region.span)
            .help("compare it with `openstack region list`"),
    )
}

fn check_unknown(
    region: &Region,
    known: &[catalog::Region],
    endpoint: Option<&catalog::Endpoint>,
    is_declared: bool,
) -> Option<Diagnostic> {
    let name = &region.name;
    let stores_there = |other: &&catalog::Region| {
        other
            .storage
            .as_ref()
            .is_some_and(|storage| storage.eq_ignore_ascii_case(name))
    };
    let compute: Vec<&str> = known
        .iter()
        .filter(stores_there)
        .filter(|other| !other.legacy)
        .map(|other| other.name.as_str())
        .collect();
    if !compute.is_empty() {
        let problem = error(
            Code::StorageRegion,
            format!("{name} is a storage region, with no compute or networks"),
        )
        .at(region.span);
        return Some(problem.help(format!(
            "use {}; buckets and databases there get {name} by themselves",
            list(compute)
        )));
    }
    let reachable = known.iter().filter(|other| {
        !other.legacy && endpoint.is_none_or(|endpoint| endpoint.realm == other.realm)
    });
    (!is_declared).then(|| {
        error(
            Code::UnknownRegion,
            format!("the catalog has no region `{name}`"),
        )
        .at(region.span)
        .suggest(name, reachable.map(|other| other.name.as_str()))
        .help(format!(
            "if it is new, declare it: `{{name: {name}, country: FR}}`, with its own country"
        ))
    })
}

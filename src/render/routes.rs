//! The least API routes that a stack needs, for providers whose keys can be held to a list of them.

use std::collections::{BTreeMap, BTreeSet};

use super::draft::{Draft, Part, Role};
use crate::catalog::{self, Api};
use crate::hcl::Block;
use crate::lock::{Fate, StackRecord};
use crate::names::ResourceType;
use crate::providers;

/// The routes that one resource or data source needs, still with their placeholders.
struct Calls<'a> {
    account: &'a str,
    resource_type: ResourceType,
    routes: Vec<&'a String>,
    block: Option<&'a Block>,
    /// The ID of an imported object. It keeps it, so the key can be held to that one object.
    id: Option<&'a str>,
}

pub(super) fn by_account(
    draft: Option<&Draft>,
    record: &StackRecord,
) -> BTreeMap<String, Vec<String>> {
    let mut all = of_removals(record);
    if let Some(draft) = draft {
        let parts = draft.parts.iter().filter(|part| part.role != Role::Output);
        all.extend(parts.filter_map(|part| of_part(part, draft, record)));
    }
    let mut routes: BTreeMap<&str, BTreeSet<String>> = BTreeMap::new();
    for calls in &all {
        if let Some(api) = api_of(&calls.resource_type) {
            let of_account = routes.entry(calls.account).or_default();
            of_account.extend(calls.lines(api, record));
        }
    }
    routes
        .into_iter()
        .map(|(account, routes)| (account.to_owned(), sorted_by_path(routes)))
        .collect()
}

fn api_of(resource_type: &ResourceType) -> Option<&'static Api> {
    catalog::provider(resource_type.provider())?.api.as_ref()
}

fn of_part<'a>(part: &'a Part, draft: &'a Draft, record: &'a StackRecord) -> Option<Calls<'a>> {
    let resource_type = part.resource_type();
    api_of(&resource_type)?;
    let known = &part.rule().routes;
    let mut calls = Calls {
        account: &draft.stack.places[draft.item_of(part).place].account.key,
        resource_type,
        routes: known.lookup.iter().collect(),
        block: Some(&part.block),
        id: None,
    };
    if let Some(resource) = record.resources.get(&draft.address_of(part)) {
        calls.routes = known.read.iter().chain(&known.update).collect();
        calls.id = resource.imported.as_deref().filter(|_| !resource.replacing);
        if calls.id.is_none() {
            calls.routes.extend(&known.create);
        }
        if !resource.protected || resource.replacing {
            calls.routes.extend(&known.delete);
        }
    }
    Some(calls)
}

fn of_removals(record: &StackRecord) -> Vec<Calls<'_>> {
    let mut all = Vec::new();
    for (address, resource) in &record.removed {
        let known = &providers::rule(&address.resource_type()).routes;
        let mut routes = Vec::from_iter(&known.read);
        if resource.fate != Some(Fate::Forget) {
            routes.extend(&known.delete);
        }
        all.push(Calls {
            account: resource.place.account(),
            resource_type: address.resource_type(),
            routes,
            block: None,
            id: None,
        });
    }
    all
}

impl Calls<'_> {
    /// Its lines in the README.
    fn lines(&self, api: &Api, record: &StackRecord) -> Vec<String> {
        let mut lines = vec![api.sign_in.clone()];
        if self.routes.is_empty() {
            let name = &self.resource_type;
            lines.push(format!(
                "(and those of {name}, which scaffold does not know)"
            ));
        }
        let project = format!(" {}/{}", api.projects, self.project(record).unwrap_or("*"));
        for route in &self.routes {
            let route = route.replacen(" P", &project, 1);
            let segments: Vec<String> = route.split('/').map(|name| self.filled(name)).collect();
            lines.push(segments.join("/"));
        }
        lines
    }

    fn project<'a>(&self, record: &'a StackRecord) -> Option<&'a str> {
        let (_, provider) = record.providers.iter().find(|(address, provider)| {
            address.provider() == self.resource_type.provider()
                && provider.place.as_str() == self.account
        })?;
        provider.identity.get("project").map(String::as_str)
    }

    /// `{argument}` becomes its value, or `*` if that is not known before the apply.
    fn filled(&self, segment: &str) -> String {
        let placeholder = segment.strip_prefix('{');
        let value = match placeholder.and_then(|rest| rest.strip_suffix('}')) {
            None => return segment.to_owned(),
            Some("id") => self.id.and_then(|id| id.rsplit('/').next()).map(Into::into),
            Some(argument) => self.block.and_then(|block| block.literal(argument)),
        };
        value.filter(|text| is_plain(text)).unwrap_or("*".into())
    }
}

fn is_plain(text: &str) -> bool {
    text.chars()
        .all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
}

fn sorted_by_path(routes: BTreeSet<String>) -> Vec<String> {
    let mut routes = Vec::from_iter(routes);
    routes.sort_by_cached_key(|route| route.split_once(' ').map(|(_, path)| path.to_owned()));
    routes
}

//! The least OVH API routes that a stack needs, from the rules of the types that it holds.

use std::collections::{BTreeMap, BTreeSet};

use super::{Draft, Role};
use crate::hcl::Block;
use crate::lock::{Fate, StackRecord};
use crate::names::{PlaceId, ResourceType};
use crate::providers;

/// The provider checks its credentials with these.
const SIGN_IN: &str = "GET /auth/details";

pub(super) fn by_account(
    draft: Option<&Draft>,
    record: &StackRecord,
) -> BTreeMap<String, Vec<String>> {
    let mut routes: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    let mut add = |place: &PlaceId,
                   resource_type: ResourceType,
                   needed: Vec<&[String]>,
                   block: Option<&Block>,
                   id: Option<&str>| {
        let account = place.account();
        let api = record
            .providers
            .iter()
            .find(|(address, provider)| address.starts_with("ovh.") && provider.place == account);
        let project = api
            .and_then(|(_, provider)| provider.identity.get("project"))
            .map_or("*", String::as_str);
        let of_account = routes
            .entry(account.to_owned())
            .or_insert_with(|| BTreeSet::from([SIGN_IN.to_owned()]));
        if needed.iter().all(|routes| routes.is_empty()) {
            of_account.insert(format!(
                "(and those of {resource_type}, which scaffold does not know)"
            ));
        }
        of_account.extend(
            needed
                .into_iter()
                .flatten()
                .map(|route| filled(route, project, block, id)),
        );
    };
    for (draft, part) in draft
        .iter()
        .flat_map(|draft| draft.parts.iter().map(move |part| (draft, part)))
    {
        if part.role == Role::Output || part.resource_type().provider() != "ovh" {
            continue;
        }
        let known = &part.rule().routes;
        let (mut needed, mut id) = (vec![&known.lookup[..]], None);
        if let Some(resource) = record.resources.get(&draft.address_of(part)) {
            needed = vec![&known.read, &known.update];
            // An imported object keeps its ID, so the key can be held to that one object.
            id = resource.imported.as_deref().filter(|_| !resource.replacing);
            needed.extend(id.is_none().then_some(&known.create[..]));
            needed.extend((!resource.protected || resource.replacing).then_some(&known.delete[..]));
        }
        add(
            &draft.stack.places[draft.item_of(part).place].id,
            part.resource_type(),
            needed,
            Some(&part.block),
            id,
        );
    }
    for (address, resource) in record
        .removed
        .iter()
        .filter(|(address, _)| address.provider() == "ovh")
    {
        let known = &providers::rule(&address.resource_type()).routes;
        let deleting = if resource.fate == Some(Fate::Forget) {
            &[][..]
        } else {
            &known.delete
        };
        add(
            &resource.place,
            address.resource_type(),
            vec![&known.read, deleting],
            None,
            None,
        );
    }
    let by_path = |routes: BTreeSet<String>| {
        let mut routes = Vec::from_iter(routes);
        routes.sort_by_cached_key(|route| route.split_once(' ').map(|(_, path)| path.to_owned()));
        routes
    };
    routes
        .into_iter()
        .map(|(account, routes)| (account, by_path(routes)))
        .collect()
}

/// What is not known before the apply becomes `*`.
fn filled(route: &str, project: &str, block: Option<&Block>, imported: Option<&str>) -> String {
    let is_plain = |text: &String| {
        text.chars()
            .all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
    };
    let segment = |segment: &str| match segment
        .strip_prefix('{')
        .and_then(|rest| rest.strip_suffix('}'))
    {
        Some("id") => imported
            .and_then(|id| id.rsplit('/').next())
            .map(str::to_owned)
            .filter(is_plain),
        Some(argument) => block
            .and_then(|block| block.literal(argument))
            .filter(is_plain),
        None => Some(segment.to_owned()),
    };
    let route = route.replacen(" P", &format!(" /cloud/project/{project}"), 1);
    route
        .split('/')
        .map(|name| segment(name).unwrap_or_else(|| "*".to_owned()))
        .collect::<Vec<_>>()
        .join("/")
}

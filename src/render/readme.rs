//! What a stack's README says: its sites, what to export, and the API routes that it needs.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};
use tera::Context;

use super::draft::{Draft, Module, Part, Role};
use super::environment::environment;
use super::routes;
use crate::lock::StackRecord;
use crate::model::{Place, Region};

/// A stack that has left the inventory has no draft.
pub(super) fn context(
    project: &str,
    name: &str,
    draft: Option<&Draft>,
    record: &StackRecord,
    has_history: bool,
) -> Context {
    let (mut sites, mut accounts, mut clouds) = (Vec::new(), Vec::new(), BTreeSet::new());
    if let Some(draft) = draft {
        for (place, module) in draft.stack.places.iter().zip(&draft.modules) {
            let row = row(place, module, draft);
            if place.region.is_none() {
                accounts.push(row.clone());
            }
            if place.region.is_some() || !module.parts.is_empty() {
                sites.push(row);
            }
            clouds.extend(place.account.clouds_yaml());
        }
    }
    let mut context = Context::new();
    context.insert("project", project);
    context.insert("stack", name);
    context.insert("sites", &sites);
    context.insert("accounts", &accounts);
    context.insert("clouds", &clouds);
    context.insert("environment", &environment(draft, record));
    context.insert("routes", &routes::by_account(draft, record));
    context.insert("has_history", &has_history);
    let has_ansible = draft.is_some_and(|draft| draft.ansible.is_some());
    context.insert("ansible", &has_ansible);
    let needs = draft.iter().flat_map(|draft| &draft.stack.needs);
    let needed_by = draft.iter().flat_map(|draft| &draft.stack.needed_by);
    context.insert("needs", &needs.map(|need| &*need.key).collect::<Vec<_>>());
    context.insert(
        "needed_by",
        &needed_by.map(|key| &**key).collect::<Vec<_>>(),
    );
    context
}

fn row(place: &Place, module: &Module, draft: &Draft) -> Value {
    let parts = module.parts.iter().map(|&index| &draft.parts[index]);
    let managed: Vec<&Part> = parts.filter(|part| part.role == Role::Managed).collect();
    let signs_in_at = match &place.region {
        Some(region) => region.auth_url.as_deref(),
        None => place.account.api_endpoint(),
    };
    json!({
        "id": place.id,
        "module": place.module,
        "account_module": place.account.prefix(),
        "region": place.region_name(),
        "location": place.region.as_deref().map(location).unwrap_or_default(),
        "signs_in_at": signs_in_at.unwrap_or_default(),
        "resources": managed.len(),
        "contents": contents(&managed, draft),
    })
}

/// Its city and its country, as far as they are known.
fn location(region: &Region) -> String {
    let city = region.facts.map(|facts| facts.city.as_str());
    let known = [
        city.filter(|city| !city.is_empty()),
        region.country.as_deref(),
    ];
    known.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

/// How many items of each kind there are, as lines of a box in the diagram.
fn contents(managed: &[&Part], draft: &Draft) -> String {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for part in managed.iter().filter(|part| part.is_main()) {
        *counts.entry(&draft.item_of(part).kind.name).or_default() += 1;
    }
    let lines = counts.iter();
    lines
        .map(|(kind, count)| format!("<br>{kind}: {count}"))
        .collect()
}

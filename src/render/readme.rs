//! What a stack's README says: its sites, what to export, and the API routes that it needs.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;
use tera::Context;

use super::{Draft, Role, environment, routes};
use crate::lock::StackRecord;
use crate::model::Auth;

pub(super) fn context(
    project: &str,
    name: &str,
    draft: Option<&Draft>,
    record: &StackRecord,
    has_history: bool,
) -> Context {
    let (mut sites, mut accounts, mut clouds) = (Vec::new(), Vec::new(), BTreeSet::new());
    for (draft, (place, module)) in draft.iter().flat_map(|draft| {
        draft
            .stack
            .places
            .iter()
            .zip(&draft.modules)
            .map(move |pair| (draft, pair))
    }) {
        let managed = module
            .parts
            .iter()
            .map(|&index| &draft.parts[index])
            .filter(|part| part.role == Role::Managed);
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        managed
            .clone()
            .filter(|part| part.name.is_empty())
            .for_each(|part| *counts.entry(&draft.item_of(part).kind.name).or_default() += 1);
        let contents: String = counts
            .iter()
            .map(|(kind, count)| format!("<br>{kind}: {count}"))
            .collect();
        let (account, region) = (&place.account, place.region.as_deref());
        let city = region
            .and_then(|region| region.facts)
            .map(|facts| facts.city.as_str())
            .filter(|city| !city.is_empty());
        let location: Vec<&str> = city
            .into_iter()
            .chain(region.and_then(|region| region.country.as_deref()))
            .collect();
        let row = json!({
            "id": place.id,
            "module": place.module,
            "account_module": account.prefix(),
            "region": place.region_name(),
            "location": location.join(", "),
            "signs_in_at": region.map_or(account.api_endpoint(), |region| region.auth_url.as_deref()).unwrap_or_default(),
            "resources": managed.count(),
            "contents": contents,
        });
        accounts.extend(region.is_none().then(|| row.clone()));
        sites.extend((region.is_some() || !module.parts.is_empty()).then_some(row));
        if let Auth::CloudsYaml(cloud) = &account.auth {
            clouds.insert(cloud.as_str());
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
    context
}

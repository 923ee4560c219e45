//! An entry's `in`: the places that it names, among those that have its provider.

use super::{Cloud, Place, Stack};
use crate::diagnostic::{Code, Diagnostics, error, list};
use crate::names::ResourceType;
use crate::schema::{Kind, Scope};
use crate::yaml::{Node, Pair};

/// Indices into the stack's places, in order. A spanning entry gets its sites and their accounts.
pub(super) fn places(
    kind: &Kind,
    entry: &Pair,
    stack: &Stack,
    diagnostics: &mut Diagnostics,
) -> Vec<usize> {
    let written = entry.value.get("in");
    let selectors = written.map_or(&[][..], Node::one_or_many);
    let provider = kind
        .provider
        .as_deref()
        .or_else(|| entry.value.text_of("type").map(ResourceType::provider_of));
    let is_of_cloud = provider.is_some_and(Cloud::has_provider);
    let names_region =
        |text: &str| text != "all" && stack.accounts().all(|account| &*account.key != text);
    let at_sites = match kind.scope {
        Scope::Site | Scope::Spanning => true,
        Scope::Account => false,
        Scope::Any => {
            Cloud::ALL
                .iter()
                .any(|cloud| Some(cloud.site_provider()) == provider)
                || selectors.iter().filter_map(Node::text).any(names_region)
        }
    };
    let has_provider = |place: &Place| {
        !is_of_cloud
            || place
                .account
                .cloud
                .providers()
                .iter()
                .any(|name| Some(*name) == provider)
    };
    let fits = |place: &Place| has_provider(place) && place.region.is_some() == at_sites;
    let candidates: Vec<usize> = (0..stack.places.len())
        .filter(|&index| fits(&stack.places[index]))
        .collect();
    let what = provider
        .filter(|_| is_of_cloud)
        .map_or(String::new(), |name| format!(" with the {name} provider"));
    let unit = if at_sites { "site" } else { "account" };
    if candidates.is_empty() {
        let problem = error(
            Code::UnknownPlace,
            format!("stack `{}` has no {unit}{what}", stack.key),
        );
        diagnostics.push(
            problem
                .label(entry.span, format!("{} need one", kind.name))
                .help("add an account or a region of that cloud"),
        );
        return Vec::new();
    }

    let mut chosen = Vec::new();
    if written.is_none() || written.is_some_and(Node::holds_invalid) {
        chosen.clone_from(&candidates);
    }
    if written.is_none() && candidates.len() > 1 && entry.value.is_map() {
        let problem = error(
            Code::AmbiguousPlace,
            format!("`{}` could go to {} places", entry.key, candidates.len()),
        )
        .at(entry.span);
        let places = list(candidates.iter().map(|&index| &stack.places[index].id));
        diagnostics.push(problem.help(format!("add `in: all`, or `in` with some of {places}")));
    }
    for (node, text) in selectors
        .iter()
        .filter_map(|node| Some((node, node.text()?)))
    {
        let before = chosen.len();
        chosen.extend(
            candidates
                .iter()
                .filter(|&&index| text == "all" || stack.places[index].is_named_by(text)),
        );
        if chosen.len() > before {
            continue;
        }
        diagnostics.push(
            match stack.places.iter().find(|place| place.is_named_by(text)) {
                None => Place::unknown(text, node.span, &stack.places),
                Some(place) if has_provider(place) && !at_sites => {
                    let problem = error(
                        Code::WrongPlace,
                        format!("{} belong to an account, not to a region", kind.name),
                    );
                    problem
                        .at(node.span)
                        .help(format!("write `{}`", place.account.key))
                }
                Some(_) => {
                    let problem = error(Code::WrongPlace, format!("`{text}` has no {unit}{what}"))
                        .at(node.span);
                    problem.suggest(
                        "",
                        candidates
                            .iter()
                            .map(|&index| stack.places[index].id.as_str()),
                    )
                }
            },
        );
    }
    if kind.scope == Scope::Spanning {
        let account_of = |&site: &usize| {
            stack.places[..site]
                .iter()
                .rposition(|place| place.region.is_none())
        };
        let accounts: Vec<usize> = chosen.iter().filter_map(account_of).collect();
        chosen.extend(accounts);
    }
    chosen.sort_unstable();
    chosen.dedup();
    chosen
}

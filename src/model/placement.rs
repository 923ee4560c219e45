//! An entry's `in`: the places that it names, among those that have its provider.

use super::place::Place;
use super::stack::Stack;
use crate::catalog;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, error, list};
use crate::names::ResourceType;
use crate::schema::{Kind, Scope};
use crate::source::Span;
use crate::yaml::{Node, Pair};

/// Indices into the stack's places, in order. A spanning entry gets its sites and their accounts.
pub(super) fn places(
    kind: &Kind,
    entry: &Pair,
    stack: &Stack,
    diagnostics: &mut Diagnostics,
) -> Vec<usize> {
    let need = Need::of(kind, entry, stack);
    let candidates: Vec<usize> = (0..stack.places.len())
        .filter(|&index| need.is_met_by(&stack.places[index]))
        .collect();
    if candidates.is_empty() {
        let message = format!("stack `{}` has no {}", stack.key, need.in_words());
        let problem = error(Code::UnknownPlace, message)
            .label(entry.span, format!("{} need one", kind.name))
            .help("add an account or a region of that cloud");
        diagnostics.push(problem);
        return Vec::new();
    }

    let written = entry.value.get("in");
    let mut chosen = Vec::new();
    if written.is_none_or(Node::holds_invalid) {
        chosen.clone_from(&candidates);
    }
    if written.is_none() && candidates.len() > 1 && entry.value.is_map() {
        diagnostics.push(ambiguous(entry, stack, &candidates));
    }
    for (selector, span) in selectors(entry) {
        let named = candidates
            .iter()
            .filter(|&&index| selector == "all" || stack.places[index].is_named_by(selector));
        let before = chosen.len();
        chosen.extend(named);
        if chosen.len() == before {
            diagnostics.push(need.not_met_by(selector, span, kind, stack));
        }
    }
    if kind.scope == Scope::Spanning {
        let accounts = chosen.iter().filter_map(|&site| account_of(stack, site));
        chosen.extend(accounts.collect::<Vec<_>>());
    }
    chosen.sort_unstable();
    chosen.dedup();
    chosen
}

/// What an entry needs of a place.
struct Need<'a> {
    /// `None` for a provider that belongs to no account, and so is everywhere.
    provider: Option<&'a str>,
    /// A site, rather than an account as a whole.
    is_site: bool,
}

impl<'a> Need<'a> {
    fn of(kind: &'a Kind, entry: &'a Pair, stack: &Stack) -> Self {
        let of_type = entry.value.text_of("type").map(ResourceType::provider_of);
        let provider = kind.provider.as_deref().or(of_type);
        let is_site = match kind.scope {
            Scope::Site | Scope::Spanning => true,
            Scope::Account => false,
            Scope::Any => {
                provider.is_some_and(catalog::is_site_provider)
                    || selectors(entry).any(|(selector, _)| names_region(selector, stack))
            }
        };
        Self {
            provider: provider.filter(|name| catalog::is_cloud_provider(name)),
            is_site,
        }
    }

    fn is_met_by(&self, place: &Place) -> bool {
        self.has_provider_at(place) && place.region.is_some() == self.is_site
    }

    fn has_provider_at(&self, place: &Place) -> bool {
        let cloud = place.account.cloud;
        self.provider.is_none_or(|name| cloud.has_provider(name))
    }

    fn in_words(&self) -> String {
        let unit = if self.is_site { "site" } else { "account" };
        match self.provider {
            Some(name) => format!("{unit} with the {name} provider"),
            None => unit.to_owned(),
        }
    }

    /// Why a selector names no place that would do.
    fn not_met_by(&self, selector: &str, span: Span, kind: &Kind, stack: &Stack) -> Diagnostic {
        let places = &stack.places;
        let Some(named) = places.iter().find(|place| place.is_named_by(selector)) else {
            return Place::unknown(selector, span, places);
        };
        if self.has_provider_at(named) && !self.is_site {
            let message = format!("{} belong to an account, not to a region", kind.name);
            let problem = error(Code::WrongPlace, message).at(span);
            return problem.help(format!("write `{}`", named.account.key));
        }
        let fitting = places.iter().filter(|place| self.is_met_by(place));
        let message = format!("`{selector}` has no {}", self.in_words());
        error(Code::WrongPlace, message)
            .at(span)
            .suggest("", fitting.map(|place| place.id.as_str()))
    }
}

fn selectors(entry: &Pair) -> impl Iterator<Item = (&str, Span)> {
    let written = entry.value.one_or_many_of("in");
    written
        .iter()
        .filter_map(|node| Some((node.text()?, node.span)))
}

fn names_region(selector: &str, stack: &Stack) -> bool {
    selector != "all" && stack.accounts().all(|account| &*account.key != selector)
}

/// Each account stands before its sites.
fn account_of(stack: &Stack, site: usize) -> Option<usize> {
    let before = &stack.places[..site];
    before.iter().rposition(|place| place.region.is_none())
}

fn ambiguous(entry: &Pair, stack: &Stack, candidates: &[usize]) -> Diagnostic {
    let message = format!("`{}` could go to {} places", entry.key, candidates.len());
    let places = list(candidates.iter().map(|&at| stack.places[at].id.as_str()));
    error(Code::AmbiguousPlace, message)
        .at(entry.span)
        .help(format!("add `in: all`, or `in` with some of {places}"))
}

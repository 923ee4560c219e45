//! `per_region` and `per_copy`: which apply, and the mistakes in them.

use super::entry::Entry;
use crate::diagnostic::{Code, Diagnostics, error, warning};
use crate::model::item::Item;
use crate::model::place::Place;
use crate::yaml::{Node, Pair};

/// Keys that hold for the entry as a whole, or for all copies at a place.
const NOT_BY_REGION: [&str; 3] = ["in", "renamed_from", "per_region"];
const NOT_BY_COPY: [&str; 4] = ["in", "per_region", "per_copy", "copies"];

/// The overrides of `per_region` that take in a place, from the widest to the narrowest.
pub(super) fn at<'a>(place: &Place, entry: &'a Node) -> Vec<&'a Pair> {
    let all = entry.pairs_of("per_region");
    let mut overrides: Vec<&Pair> = all.filter(|pair| place.is_named_by(&pair.key)).collect();
    overrides.sort_by_key(|pair| place.narrowness(&pair.key));
    overrides
}

/// A blueprint may have overrides for places that only other stacks have.
pub(super) fn check_places(entry: &Entry, places: &[usize], diagnostics: &mut Diagnostics) {
    let all_places = &entry.stack.places;
    for pair in entry.pair.value.pairs_of("per_region") {
        if places
            .iter()
            .any(|&at| all_places[at].is_named_by(&pair.key))
        {
            continue;
        }
        if !entry.is_selector(&pair.key) {
            diagnostics.push(Place::unknown(&pair.key, pair.span, all_places));
        } else if is_own(entry, pair) && !places.is_empty() {
            let message = format!("`{}` is not placed in {}", entry.pair.key, pair.key);
            let problem = warning(Code::UnusedOverride, message)
                .at(pair.span)
                .help("add the place to `in`, or remove the override");
            diagnostics.push(problem);
        }
    }
}

pub(super) fn check_keys(entry: &Entry, diagnostics: &mut Diagnostics) {
    for regional in entry.pair.value.pairs_of("per_region") {
        refuse_keys(&regional.value, &NOT_BY_REGION, diagnostics);
    }
    for own in by_copy(&entry.pair.value) {
        refuse_keys(&own.value, &NOT_BY_COPY, diagnostics);
    }
}

fn refuse_keys(overrides: &Node, keys: &[&str], diagnostics: &mut Diagnostics) {
    for pair in keys.iter().filter_map(|key| overrides.pair(key)) {
        let message = format!("`{}` cannot be overridden here", pair.key);
        let problem = error(Code::UnknownKey, message).at(pair.span);
        diagnostics.push(problem.help("move it up to the entry"));
    }
}

/// Each key of `per_copy` must be the name of a copy at some place.
pub(super) fn check_copies(entry: &Entry, items: &[Item], diagnostics: &mut Diagnostics) {
    let mut overrides = by_copy(&entry.pair.value).peekable();
    if overrides.peek().is_none() {
        return;
    }
    let mut copies: Vec<&str> = items
        .iter()
        .filter_map(|item| item.copy.as_deref())
        .collect();
    // By length first, so that numbers are in their order.
    copies.sort_by_key(|name| (name.len(), *name));
    copies.dedup();
    for pair in overrides {
        if copies.contains(&&*pair.key) || !is_own(entry, pair) {
            continue;
        }
        let message = format!("`{}` has no copy `{}`", entry.pair.key, pair.key);
        let problem = error(Code::UnknownReference, message).at(pair.span);
        diagnostics.push(if copies.is_empty() {
            problem.help("add `copies`")
        } else {
            problem.suggest(&pair.key, copies.iter().copied())
        });
    }
}

/// The overrides of `per_copy`, those under `per_region` too.
fn by_copy(entry: &Node) -> impl Iterator<Item = &Pair> {
    let regional = entry.pairs_of("per_region").map(|pair| &pair.value);
    regional
        .chain([entry])
        .flat_map(|layer| layer.pairs_of("per_copy"))
}

/// Whether the stack wrote this under the entry, rather than inheriting it.
fn is_own(entry: &Entry, pair: &Pair) -> bool {
    let section = entry.stack.node.span_of(&entry.kind.name);
    section.contains(pair.span)
}

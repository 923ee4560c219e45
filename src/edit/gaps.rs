//! Values that every site of an entry gives for itself, so that a new site has none.

use std::collections::HashMap;

use super::arrival::Arrival;
use super::assignment::{FieldName, value_at};
use super::ranges::{self, Ranges};
use super::twin;
use crate::names::PlaceId;
use crate::yaml::Node;

pub struct Gap {
    pub field: FieldName,
    /// The nearest sibling, and what that has.
    pub sibling: PlaceId,
    pub value: Node,
    pub filling: Filling,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Filling {
    /// It holds addresses of the sibling's own ranges, which then move to the new ones.
    Addresses,
    /// The siblings agree on it.
    Agreed,
    /// Only the user can say.
    Open,
}

/// Fills the gaps that have one right answer, and returns all.
pub fn fill(arrival: &mut Arrival, by_place: &HashMap<&PlaceId, Ranges>) -> Vec<Gap> {
    let Some((sibling, fields)) = arrival.siblings.last().cloned() else {
        return Vec::new();
    };
    let mut missing = Vec::new();
    find_missing(&arrival.wanted, &fields, &[], &mut missing);
    let mut gaps = Vec::new();
    for (path, value) in missing {
        let siblings = arrival.siblings.iter();
        let given: Option<Vec<&Node>> = siblings.map(|(_, it)| value_at(it, &path)).collect();
        // A site that goes without it shows that the default will do.
        let Some(given) = given else { continue };
        let filling = if holds_address(value, by_place.get(&sibling.id)) {
            Filling::Addresses
        } else if arrival.is_stated(&path) {
            continue;
        } else if is_agreed(arrival, &path, &given) {
            Filling::Agreed
        } else {
            Filling::Open
        };
        if filling != Filling::Open {
            arrival.set(&path, value);
        }
        gaps.push(Gap {
            field: arrival.field(&path),
            sibling: sibling.id.clone(),
            value: value.clone(),
            filling,
        });
    }
    gaps
}

/// What `sibling` has and `own` lacks, each with its path.
fn find_missing<'a>(
    own: &Node,
    sibling: &'a Node,
    path: &[String],
    missing: &mut Vec<(Vec<String>, &'a Node)>,
) {
    for pair in sibling.pairs().filter(|pair| &*pair.key != "import") {
        let path = [path, &[pair.key.to_string()]].concat();
        match own.get(&pair.key) {
            None => missing.push((path, &pair.value)),
            Some(own) if own.is_map() && pair.value.is_map() => {
                find_missing(own, &pair.value, &path, missing);
            }
            Some(_) => {}
        }
    }
}

fn holds_address(value: &Node, ranges: Option<&Ranges>) -> bool {
    let mut named = value.texts().into_iter().filter_map(ranges::named_by);
    ranges.is_some_and(|own| named.any(|it| own.has_one_around(it)))
}

/// One site's override may be an exception, so it is taken only if nothing works without it.
fn is_agreed(arrival: &Arrival, path: &[String], given: &[&Node]) -> bool {
    if let [only] = given {
        let required = &arrival.entry.kind.schema().json["required"];
        let mut required = required.as_array().into_iter().flatten();
        let is_required = matches!(path, [field] if required.any(|name| name == field));
        return is_required && !only.texts().into_iter().any(twin::is_id);
    }
    given.iter().all(|it| it.to_json() == given[0].to_json())
}

//! What only one resource can have at a time, such as a volume or an address, and changes hands.
//!
//! An engine destroys one resource and creates another side by side, so the cloud may refuse the
//! new one. As a move and a replacement, the same two steps run in order.

use std::collections::{HashMap, HashSet};

use super::matched::Matching;
use crate::diagnostic::Flag;
use crate::lock::{Dependence, Fingerprint, Located};
use crate::names::{Address, PlaceId, ResourceType};
use crate::providers::Unique;

/// One such thing.
#[derive(PartialEq, Eq, Hash)]
struct Possession<'a> {
    place: &'a PlaceId,
    resource_type: ResourceType,
    is: &'static str,
    /// Each value, and the new address or the digest of what it comes from.
    values: Vec<String>,
}

pub(in crate::regen) struct Handover<'a> {
    pub from: Located<'a>,
    pub to: Located<'a>,
    /// What changes hands, as a noun.
    pub is: &'static str,
}

/// Each new resource that has what another old one has had until now.
pub(in crate::regen) fn find<'a>(matching: &'a Matching) -> Vec<Handover<'a>> {
    let edited = matching
        .sources
        .iter()
        .map(|(new, old)| (matching.new.at(new), matching.old.at(old)));
    let edited = edited
        .filter(|(new, old)| new.args != old.args)
        .map(|(_, old)| old);
    let givers: Vec<Located> = edited.chain(matching.gone()).collect();
    if givers.is_empty() {
        return Vec::new();
    }
    let destinations = matching.destinations();
    let followed = |address: Address| {
        destinations
            .get(&address)
            .map_or(address.clone(), |new| (*new).clone())
    };
    let mut given = HashMap::new();
    for old in givers {
        given.extend(
            possessions(old, followed)
                .into_iter()
                .map(|possession| (possession, old)),
        );
    }
    let mut found = Vec::new();
    // An import takes nothing from anyone. But one that can be a move is, or the destruction of the
    // old address would undo what was imported.
    let may_take = |new: &Located| !new.protected || !matching.is_newly_imported(new.address);
    for to in matching.new.live().filter(may_take) {
        for possession in possessions(to, |address| address) {
            if let Some(&from) = given.get(&possession)
                && matching
                    .source_of(to.address)
                    .is_none_or(|old| !possessions(old, followed).contains(&possession))
                && matching
                    .approvals
                    .for_resource(&[Flag::Forget, Flag::Unapplied], &from)
                    .is_none()
            {
                found.push(Handover {
                    from,
                    to,
                    is: possession.is,
                });
            }
        }
    }
    found
}

/// The new and the old address of each handover that can be a move. What is protected is never
/// taken for something else unasked.
pub(super) fn as_moves(matching: &Matching) -> Vec<(Address, Address)> {
    let destinations = matching.destinations();
    let mut moves: Vec<(Address, Address)> = Vec::new();
    let (mut givers, mut takers) = (HashSet::new(), HashSet::new());
    for Handover { from, to, .. } in find(matching) {
        let is_taken = destinations.contains_key(from.address)
            || matching.sources.contains_key(to.address)
            || takers.contains(to.address)
            || givers.contains(from.address);
        if !is_taken && !from.protected && !to.protected {
            givers.insert(from.address);
            takers.insert(to.address);
            moves.push((to.address.clone(), from.address.clone()));
        }
    }
    moves
}

fn possessions<'a>(
    resource: Located<'a>,
    followed: impl Fn(Address) -> Address,
) -> Vec<Possession<'a>> {
    let words = |fingerprint: &Fingerprint| {
        let sources = fingerprint
            .dependences(resource.address)
            .filter_map(|dependence| match dependence {
                Dependence::Attribute(address) | Dependence::ThroughLookup(address) => {
                    Some(followed(address).to_string())
                }
                Dependence::Lookup { digest, .. } => Some(digest),
                Dependence::Argument(_) => None,
            });
        sources
            .chain([fingerprint.value().to_owned()])
            .collect::<Vec<_>>()
    };
    let owned = resource
        .rule()
        .unique
        .iter()
        .filter(|unique| has(resource, unique));
    owned
        .map(|unique| Possession {
            place: &resource.resource.place,
            resource_type: resource.address.resource_type(),
            is: &unique.is,
            values: unique
                .paths()
                .flat_map(|path| words(resource.argument(path)))
                .collect(),
        })
        .collect()
}

fn has(resource: Located, unique: &Unique) -> bool {
    let is_shared = unique
        .unless
        .as_ref()
        .is_some_and(|path| resource.argument(path).value() == "true");
    !is_shared
        && unique
            .args
            .iter()
            .all(|path| !resource.argument(path).is_unset())
}

//! What the lock must remember of an adoption: the old addresses, and what is forgotten.

use std::collections::HashSet;

use super::leftovers;
use super::pairing::{Pair, Pairing};
use crate::diagnostic::{Code, Diagnostics, error, list};
use crate::estate::{Estate, Object};
use crate::names::{Address, PlaceId};
use crate::regen::{Adoption, Forgotten, Move};

pub(super) fn moves(pairing: &Pairing, is_import: bool) -> Adoption {
    let draft = pairing.draft;
    let moved = |Pair { part, object, .. }: &Pair| {
        // The old code may have said what no state keeps, just as an import loses it.
        let imported = (!part.rule().ignore_imported.is_empty()).then(|| object.id().to_owned());
        let is_protected = imported.is_some() && part.protect.is_none();
        Move {
            from: object.address.clone(),
            to: draft.address_of(part),
            imported,
            is_protected,
        }
    };
    let moves = pairing
        .pairs
        .values()
        .filter(|_| !is_import)
        .map(moved)
        .collect();
    Adoption {
        stack: draft.stack.key.to_string(),
        moves,
        forgotten: Vec::new(),
    }
}

pub(super) fn forget(estate: &Estate, adoption: &mut Adoption) {
    let absorbed = estate
        .rows
        .iter()
        .flat_map(|row| row.absorbed.iter().copied());
    let forgotten = |object: &Object| Forgotten {
        address: object.address.without_keys(),
        place: object.place.map_or(PlaceId::nowhere(), |place| {
            estate.stack.places[place].id.clone()
        }),
        provider: object.provider.clone(),
        source: source(&object.configuration),
    };
    adoption.forgotten = leftovers::of(estate)
        .chain(absorbed)
        .map(forgotten)
        .collect();
}

/// Without the host if that is an engine's own, so that the other engine finds the provider too.
fn source(configuration: &str) -> String {
    let whole = configuration
        .rsplit("[\"")
        .next()
        .and_then(|rest| rest.split('"').next())
        .unwrap_or_default();
    let is_default = |(host, _): &(&str, &str)| {
        host.ends_with(".terraform.io") || host.ends_with(".opentofu.org")
    };
    whole
        .split_once('/')
        .filter(is_default)
        .map_or(whole, |(_, source)| source)
        .to_owned()
}

/// The engines refuse to move an object from an address that the code still declares.
pub(super) fn check_addresses(adoption: &Adoption, diagnostics: &mut Diagnostics) {
    let declared: HashSet<&Address> = adoption.moves.iter().map(|moved| &moved.to).collect();
    let vacated = adoption
        .moves
        .iter()
        .filter(|moved| moved.from != moved.to)
        .map(|moved| &moved.from);
    let vacated = vacated.chain(
        adoption
            .forgotten
            .iter()
            .map(|forgotten| &forgotten.address),
    );
    let reused: Vec<&Address> = vacated
        .filter(|address| declared.contains(address))
        .collect();
    if !reused.is_empty() {
        let problem = error(
            Code::AddressReused,
            "the state has other objects at addresses that the entries would take",
        );
        diagnostics.push(
            problem
                .note(list(reused))
                .help("move them aside with `tofu state mv`, or adopt with `--import`"),
        );
    }
}

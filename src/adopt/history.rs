//! What the lock must remember of an adoption: the old addresses, and what is forgotten.

use std::collections::HashSet;

use super::leftovers;
use super::pairing::{PairedPart, Pairing};
use crate::catalog;
use crate::diagnostic::{Code, Diagnostics, error, list};
use crate::estate::{Estate, Object};
use crate::model::Stack;
use crate::names::{Address, PlaceId};
use crate::regen::{Adoption, Forgotten, Move};
use crate::render::Draft;

/// Each object's move from its old address to that of its resource.
pub(super) fn moves(pairing: &Pairing) -> Vec<Move> {
    let pairs = pairing.pairs.values();
    pairs.map(|pair| move_of(pair, pairing.draft)).collect()
}

fn move_of(pair: &PairedPart, draft: &Draft) -> Move {
    // The old code may have said what no state keeps, just as an import loses it.
    let is_like_import = !pair.part.rule().ignore_imported.is_empty();
    Move {
        from: pair.object.address.clone(),
        to: draft.address_of(pair.part),
        imported: is_like_import.then(|| pair.object.id().to_owned()),
        is_protected: is_like_import && pair.part.protect.is_none() && !pair.part.only_joins(),
    }
}

/// The objects that no resource stands for.
pub(super) fn forgotten(estate: &Estate) -> Vec<Forgotten> {
    leftovers::left(estate)
        .into_iter()
        .map(|object| forget(object, estate.stack))
        .collect()
}

fn forget(object: &Object, stack: &Stack) -> Forgotten {
    let is_of_account = catalog::is_cloud_provider(object.provider().provider());
    let place = match object.place.filter(|_| is_of_account) {
        Some(index) => stack.places[index].id.clone(),
        None => PlaceId::nowhere(),
    };
    Forgotten {
        address: object.address.without_keys(),
        place,
        provider: object.provider().clone(),
        source: object.configuration.source.clone(),
    }
}

/// The engines refuse to move an object from an address that the code still declares.
pub(super) fn check_addresses(adoption: &Adoption, diagnostics: &mut Diagnostics) {
    let declared: HashSet<&Address> = adoption.moves.iter().map(|moved| &moved.to).collect();
    let real_moves = adoption.moves.iter().filter(|moved| moved.from != moved.to);
    let mut vacated: Vec<&Address> = real_moves.map(|moved| &moved.from).collect();
    vacated.extend(adoption.forgotten.iter().map(|object| &object.address));
    vacated.retain(|address| declared.contains(address));
    if !vacated.is_empty() {
        let message = "the state has other objects at addresses that the entries would take";
        let problem = error(Code::AddressReused, message)
            .note(list(vacated))
            .help("move them aside with `tofu state mv`, or adopt with `--import`");
        diagnostics.push(problem);
    }
}

//! The second step of a comparison: what each change does, followed through references.
//!
//! It reads the approvals only where they change what happens. An object that is forgotten keeps its
//! ID, for one, and a replacement on purpose reaches all that refers to it.

mod edits;
mod effect;
mod location;
mod removals;
mod resource_edit;
mod spread;

use std::collections::BTreeMap;

pub(super) use effect::{Effect, Obstacle};
pub(super) use location::{Retargeting, StateMove};
pub(super) use removals::{Doubt, LostRegion, Removals, choices};

use super::matching::Matching;
use crate::names::Address;

pub(super) struct Diff {
    pub state_move: Option<StateMove>,
    pub retargetings: Vec<Retargeting>,
    pub removals: Removals,
    /// By new address. A resource that no change reaches has none.
    pub effects: BTreeMap<Address, Effect>,
}

pub(super) fn diff(matching: &Matching) -> Diff {
    let removals = removals::find(matching);
    Diff {
        state_move: location::state_move(matching),
        retargetings: location::retargetings(matching),
        effects: spread::effects(matching, &removals),
        removals,
    }
}

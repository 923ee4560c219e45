//! What a command asks of a run.

use crate::diagnostic::Approval;
use crate::lock::{Lock, Undo};
use crate::names::PlaceId;
use crate::regen::Adoption;
use crate::state::State;

#[derive(Default)]
pub struct Request {
    pub approvals: Vec<Approval>,
    /// Overwrite generated files that were edited.
    pub force: bool,
    /// Write a lock for generated code that has none, if that code is what the inventory gives.
    pub relock: bool,
    /// Change only these stacks. All are still checked.
    pub stacks: Vec<String>,
    /// Drop the history that this state shows applied, and change only that stack.
    pub prune: Option<State>,
    /// The addresses that a stack's new resources have in a hand-written estate.
    pub adoption: Option<Adoption>,
    /// Compare with this lock, as one that was applied, in place of the project's own.
    pub since: Option<Lock>,
    /// The locks of both parents of a merge that is under way: ours, and then theirs.
    pub parents: Option<[Lock; 2]>,
    /// The way back from the removal of a site.
    pub undo: Option<(PlaceId, Undo)>,
    /// Check the inventory alone, and compare nothing with the lock or the output.
    pub check_only: bool,
}

//! Compares what was generated last with what would be generated now, and decides what may pass.
//!
//! Terraform alone is not safe here: `prevent_destroy` vanishes with its block, a removed region
//! takes its provider with it, and an edited auth URL strands everything. So each difference ends
//! as a line of the forecast, as history in the new record, or as a refusal.
//!
//! Generated is not applied. Whatever passes must plan safely both from a state that has seen
//! the last version and from one that has not.

mod accounts;
mod adoption;
mod approvals;
mod arguments;
mod creations;
mod decisions;
mod effect;
mod fingerprint;
mod forecast;
mod identity;
mod joins;
mod moves;
mod observe;
mod refusals;
mod removals;
mod summary;
mod target;

use std::collections::{BTreeMap, HashMap};

use crate::diagnostic::Flag;
use crate::names::{Address, PlaceId};
pub use adoption::{Adoption, Forgotten, Move};
pub use approvals::Approvals;
pub use forecast::{Action, Change};
pub use observe::{Observed, is_protected, observe};
pub use summary::summary;

use crate::diagnostic::Diagnostics;
use crate::lock::{Resource, StackRecord};
use observe::Hint;
use refusals::Refusals;
use target::Subject;

/// A stack's record in the lock, with the name that it had there.
pub struct Previous {
    pub name: String,
    pub record: StackRecord,
}

/// The stack's new record, and what applying it will do. `observed` is `None` for a stack that has left the inventory.
pub fn compare(
    name: &str,
    previous: Option<Previous>,
    observed: Option<Observed>,
    approvals: &Approvals,
    diagnostics: &mut Diagnostics,
) -> (StackRecord, Vec<Change>) {
    let is_new = previous.is_none();
    let Previous {
        name: former_name,
        record: old,
    } = previous.unwrap_or(Previous {
        name: name.to_owned(),
        record: StackRecord::default(),
    });
    let Observed {
        record: new,
        hints,
        declared,
    } = observed.unwrap_or_else(|| Observed::removed(&old));
    let mut comparison = Comparison {
        name,
        former_name: &former_name,
        old,
        new,
        hints,
        declared,
        former_accounts: HashMap::new(),
        sources: BTreeMap::new(),
        approvals,
        refusals: Refusals::default(),
        changes: Vec::new(),
        diagnostics,
    };
    if !is_new {
        comparison.follow_accounts();
        comparison.check_state_location();
        comparison.check_identities();
        comparison.match_resources();
        comparison.decide_removals();
    }
    comparison.compare_arguments();
    comparison.forecast_new();
    comparison.keep_providers();
    let Comparison {
        new,
        refusals,
        mut changes,
        diagnostics,
        ..
    } = comparison;
    refusals.report(diagnostics);
    forecast::sort(&mut changes);
    (new, changes)
}

struct Comparison<'a> {
    name: &'a str,
    former_name: &'a str,
    /// Once accounts are followed, its places have their new names. Its addresses never change.
    old: StackRecord,
    new: StackRecord,
    /// By new address.
    hints: HashMap<Address, Hint>,
    declared: observe::Declared,
    /// The key that each renamed account had.
    former_accounts: HashMap<String, String>,
    /// For each resource that carries on, its old address by its new one.
    sources: BTreeMap<Address, Address>,
    approvals: &'a Approvals,
    refusals: Refusals,
    changes: Vec<Change>,
    diagnostics: &'a mut Diagnostics,
}

impl Comparison<'_> {
    /// The one of `flags` that names this most exactly. With no resource it is the place as a
    /// whole, and with no place, the stack.
    fn approval(
        &self,
        flags: &[Flag],
        place: &PlaceId,
        resource: Option<&Resource>,
    ) -> Option<Flag> {
        self.approvals.find(flags, &self.subject(place, resource))
    }

    fn subject<'b>(&'b self, place: &'b PlaceId, resource: Option<&'b Resource>) -> Subject<'b> {
        let former_account = self
            .former_accounts
            .get(place.account())
            .map(String::as_str);
        Subject {
            stacks: [self.name, self.former_name],
            place,
            former_account,
            resource,
        }
    }

    fn forecast(&mut self, action: Action, address: &Address, resource: &Resource, detail: String) {
        self.changes
            .push(Change::new(self.name, action, address, resource, detail));
    }
}

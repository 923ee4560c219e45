//! What holds between stacks: which stands on which, the values that pass, and the order to apply them.
//!
//! One stack stands on another by `needs`, by looking up a name that the other manages, or by keeping
//! its state in the other's bucket. What an edit does to the resources above it is found by `regen`,
//! one stack at a time. Here is what can be judged only once every stack has its new record.

mod claims;
mod compared;
mod guards;
mod left_out;
mod order;
mod reads;
mod sequence;
mod versions;

pub use claims::{Lookups, standing};
pub use compared::Compared;
pub use order::Order;
pub use sequence::{Sequence, order_of_change, readers_of_changed_values};
pub use versions::Versions;

use crate::diagnostic::Diagnostics;
use crate::lock::Lock;
use crate::model::Model;
use crate::regen::Approvals;

/// Completes the new records with what passes between stacks, and refuses what would harm another.
pub fn settle(
    model: &Model,
    compared: &mut Compared,
    lock: &mut Lock,
    approvals: &Approvals,
    refusals: &mut Diagnostics,
) -> Sequence {
    reads::follow_renames(compared);
    refusals.extend(claims::broken(model, compared, lock));
    refusals.extend(claims::expiring_states(model, lock));
    refusals.extend(left_out::find(compared, lock));
    refusals.extend(reads::keep_let_go(compared, lock));
    reads::offer(compared, lock);
    let versions = Versions {
        before: &compared.before,
        after: lock,
    };
    refusals.extend(guards::check(versions, compared, approvals));
    sequence::plan(model, versions, approvals, refusals)
}

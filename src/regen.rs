//! Compares what was generated before with what would be generated now, and decides what may pass.
//!
//! Terraform alone is not safe here: `prevent_destroy` vanishes with its block, a removed region
//! takes its provider with it, and an edited auth URL strands everything. So each difference ends
//! as a line of the forecast, as history in the new record, or as a refusal.
//!
//! Generated is not applied. Whatever passes must plan safely both from a state that has seen
//! the old record and from one that has not.

mod adoption;
mod approvals;
mod arguments;
mod below;
mod decide;
mod declared;
mod diff;
mod forecast;
mod former;
mod granted;
mod hidden;
mod lacking;
mod matching;
mod observe;
mod sides;
mod summary;

pub use adoption::{Adoption, Forgotten, Move};
pub use approvals::Approvals;
pub use arguments::{Found, argument_values};
pub use below::{Below, Cause, Loss};
pub use decide::Decision;
pub use forecast::{Change, sort};
pub use lacking::lacking;
pub use observe::{is_protected, observe};
pub use sides::{Observed, Previous, Sides};
pub use summary::{summary, totals};

/// One stack's new record, what applying it will do, and what stands in the way.
pub fn compare(sides: Sides, approvals: &Approvals) -> Decision {
    let matching = matching::match_records(sides, approvals);
    let diff = diff::diff(&matching);
    decide::decide(matching, diff)
}

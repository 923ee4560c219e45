//! `scaffold.lock`: what was generated last, and the history that is still to be applied.
//!
//! It holds no secret and no clock. Arguments are kept as [fingerprints](Fingerprint).

mod conflict;
mod digest;
mod fingerprint;
mod layers;
mod located;
mod record;
mod resource;
mod text;
mod undo;

pub use conflict::{both_sides, has_conflict};
pub use digest::digest;
pub use fingerprint::{Dependence, Fingerprint};
pub use layers::{NeededState, Offer, Read};
pub use located::Located;
pub use record::{PlaceRecord, Provider, StackRecord};
pub use resource::{Fate, Resource};
pub use text::{FILE, Lock};
pub use undo::Undo;

/// The output that shows a state to have been applied with a stack's present history.
pub const MARKER: &str = "scaffold_history";

/// The resource whose keys tell a state which addresses are protected.
pub const GUARD: &str = "terraform_data.protected";

/// Where a key of the guard is moved to, to let it go. No code declares this resource.
pub const RELEASED: &str = "terraform_data.released";

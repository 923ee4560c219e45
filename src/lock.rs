//! `scaffold.lock`: what was generated last, and the history that is still to be applied.
//!
//! It holds no secret and no clock. Arguments are kept as [fingerprints](Fingerprint).

mod digest;
mod fingerprint;
mod layers;
mod located;
mod record;
mod resource;
mod text;

pub use digest::digest;
pub use fingerprint::{Dependence, Fingerprint};
pub use layers::{NeededState, Offer, Read};
pub use located::Located;
pub use record::{PlaceRecord, Provider, StackRecord};
pub use resource::{Fate, Resource};
pub use text::{FILE, Lock};

/// The output that shows a state to have been applied with a stack's present history.
pub const MARKER: &str = "scaffold_history";

//! The JSON Schemas in `schemas/`, which decide what an inventory may hold.
//!
//! Besides validating, they say which scalars are text, which may be computed and which name
//! another entry; see [`shape`].

mod computed;
mod editor;
mod embedded;
mod errors;
mod inventory;
mod key_field;
mod keywords;
mod kinds;
mod resource_types;
mod shape;
#[cfg(test)]
mod tests;
mod whole;

pub use computed::{ONE_COPY_HELP, is_of_every_copy};
pub use editor::editor;
pub use inventory::{INVENTORY, is_key};
pub use key_field::KeyField;
pub use kinds::{KINDS, Kind, Scope, kind};
pub use shape::is_computed;

//! The names by which the inventory, the lock, the engines and the command line point at things.
//!
//! Each is a type, and only its own file knows how its text is put together. Most hold just that
//! text, because the lock stores it and is sorted by it.

mod address;
mod engine;
mod entry_name;
mod place_id;
mod provider_address;
mod reference;
mod resource_type;
mod target;
mod text;

pub use address::Address;
pub use engine::Engine;
pub use entry_name::EntryName;
pub use place_id::PlaceId;
pub use provider_address::ProviderAddress;
pub use reference::{Reference, split_stack};
pub use resource_type::ResourceType;
pub use target::Target;
pub use text::{dots, joined, snake_case};

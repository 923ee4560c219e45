//! Changes to an inventory, such as adding a region. They only produce text, which the caller
//! sends through the same checks as a change made by hand.
//!
//! Each command is a function that looks at the [`Editor`]'s present reading through an outline,
//! gathers changes, and has the editor make them and read the inventory again.

mod account;
mod addresses;
mod changes;
mod cloud_names;
mod editor;
mod growth;
mod import;
mod mentions;
mod moving;
mod outline;
mod placing;
mod reading;
mod region;
mod rename;
mod shrinking;
mod spot;

pub use account::{add_account, check_account};
pub use editor::Editor;
pub use import::{import, import_targets};
pub use moving::move_entry;
pub use reading::{Reading, Unreadable};
pub use region::{add_region, remove_region};
pub use rename::rename;

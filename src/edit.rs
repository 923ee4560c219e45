//! Changes to an inventory, such as adding a region. They only produce text, which the caller
//! sends through the same checks as a change made by hand.
//!
//! Each command is a function that looks at the [`Editor`]'s present reading through an outline,
//! gathers changes, and has the editor make them and read the inventory again.

mod account;
mod addresses;
mod arrival;
mod assignment;
mod changes;
mod cloud_names;
mod editor;
mod furnishing;
mod gaps;
mod growth;
mod import;
mod mentions;
mod moving;
mod new_entry;
mod new_region;
mod old_region;
mod outline;
mod overrides;
mod paths;
mod placing;
mod ranges;
mod reading;
mod removal;
mod rename;
mod shrinking;
mod spot;
mod successor;
mod twin;
mod undoing;

pub use account::{add_account, check_account};
pub use assignment::{Assignment, FieldName, SiteValue, parse_value, value_at, with_value};
pub use editor::Editor;
pub use import::{import, import_targets};
pub use moving::move_entry;
pub use new_entry::{Destination, Mistake, NewEntry, add_entry};
pub use new_region::{NewRegion, Proposal, Reason, add_region, mistakes_of_region};
pub use old_region::remove_region;
pub use reading::{Reading, Unreadable};
pub use removal::remove;
pub use rename::rename;

//! What the inventory means: accounts with their facts filled in, and each entry placed, copied,
//! overridden and linked to the entries that it names.
//!
//! Resolving carries on past mistakes, so that one run reports them all. What a mistake touches
//! is left out or marked broken, and is never rendered.

mod account;
mod accounts;
mod backend;
mod borrowed;
mod budget;
mod entries;
mod files;
mod finder;
mod format;
mod inherit;
mod item;
pub mod json;
mod link_code;
mod links;
mod listed;
mod miss;
mod needs;
mod place;
mod placement;
mod project;
mod provider_schemas;
mod region;
mod regions;
mod residency;
mod resolve;
mod resolver;
mod sign_in;
mod stack;
mod states;
mod values;
mod versions;

pub use account::Account;
pub use backend::Backend;

pub use item::{Borrowed, Item, Placed};
pub use link_code::{link_code, split_link};
pub use miss::Miss;
pub use place::Place;
pub use project::Model;
pub use provider_schemas::shapes;
pub use region::Region;
pub use resolve::resolve;
pub use stack::{Need, Stack};
pub use versions::ends_at;

//! scaffold turns a YAML inventory of cloud accounts and regions into Terraform that is safe to regenerate.
//!
//! ```text
//! text -> document -> (schemas) -> inventory -> (resolve, check) -> model
//!      -> (templates) -> draft -> (lock) -> files -> writes -> disk
//! ```
//!
//! The interface is the command line, and [`main`] runs it. `docs/architecture.md` has the map and the invariants.

mod adopt;
mod backend;
mod catalog;
mod cli;
mod commands;
mod credentials;
mod diagnostic;
mod edit;
mod estate;
mod examples;
mod folder;
#[doc(hidden)]
pub mod fuzz;
mod graph;
mod hcl;
mod inventory;
mod kinds;
mod layers;
mod limits;
mod lock;
mod manual;
mod model;
mod names;
mod pipeline;
mod precedent;
mod providers;
mod prune;
mod regen;
mod render;
mod review;
mod schema;
mod secret;
mod select;
mod show;
mod source;
mod starter;
mod state;
mod table;
mod type_page;
mod validate;
mod wizard;
mod workspace;
mod writes;
mod yaml;

pub use cli::main;

/// For this crate's own tests. It may change in any release.
#[doc(hidden)]
pub mod internals {
    pub use crate::cli::command_line;
    pub use crate::diagnostic::{Approval, Code, Flag};
    pub use crate::hcl::parse as parse_hcl;
    pub use crate::names::Target;
    pub use crate::pipeline::{Request, run};
    pub use crate::workspace::{Step, Workspace, steps};
    pub use crate::writes::{FileChange, Writes};
}

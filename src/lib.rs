//! scaffold turns a YAML inventory of cloud accounts and regions into Terraform that is safe to regenerate.
//!
//! ```text
//! text -> document -> (schemas) -> inventory -> (resolve, check) -> model
//!      -> (templates) -> draft -> (lock) -> files -> plan -> disk
//! ```
//!
//! `docs/architecture.md` has the map and the invariants.

pub mod adopt;
pub mod catalog;
pub mod cli;
pub mod commands;
pub mod credentials;
pub mod diagnostic;
pub mod edit;
pub mod examples;
pub mod folder;
#[doc(hidden)]
pub mod fuzz;
pub mod hcl;
pub mod inventory;
pub mod kinds;
pub mod limits;
pub mod lock;
pub mod manual;
pub mod model;
pub mod pipeline;
pub mod plan;
pub mod prune;
pub mod regen;
pub mod render;
pub mod review;
pub mod rules;
pub mod schema;
pub mod secret;
pub mod select;
pub mod show;
pub mod source;
pub mod starter;
pub mod state;
pub mod table;
pub mod wizard;
pub mod workspace;
pub mod yaml;

pub use commands::main;

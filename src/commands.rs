//! One module a command: read, call the core, print. Only `cli` imports these.

pub mod account;
pub mod add;
pub mod adopt;
pub mod check;
pub mod completions;
pub mod diff;
pub mod explain;
pub mod failure;
pub mod generate;
pub mod import;
pub mod move_entry;
pub mod new;
pub mod prune;
pub mod region;
pub mod remove;
pub mod rename;
pub mod review;
pub mod schema;
pub mod show;
pub mod stacks;
pub mod templates;

// What the commands share.
mod ci_job;
mod editing;
mod engine;
mod generating;
mod invocation;
mod markdown;
mod options;
mod outcome;
mod output;
mod prompt;
mod revisions;
mod terminal;

pub use invocation::{Format, Invocation, Status};

//! A project on disk: its reads and writes.

mod disk;
mod git;
mod links;
mod project;
mod read;
mod steps;

pub use git::Revision;
pub use project::Workspace;
pub use read::{about, read_argument, read_limited, read_state};
pub use steps::{Step, steps};

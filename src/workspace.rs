//! A project on disk: its reads and writes.

mod disk;
mod links;
mod project;
mod read;
mod steps;

pub use project::Workspace;
pub use read::{about, read_argument, read_limited};
pub use steps::{Step, steps};

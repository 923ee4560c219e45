//! Generated files against those on disk: what to write and delete, and what stands in the way.

mod audit;
mod builder;
mod interruption;
mod journal;
mod list;
mod local_state;
mod own_files;
mod written;

pub use builder::WritesBuilder;
pub use journal::{JOURNAL, Journal, marker_in};
pub use list::{FileChange, Writes};
pub use written::Written;

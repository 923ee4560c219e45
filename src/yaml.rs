//! YAML: reading it into [`Node`]s that know where they were written, writing values as a person
//! would, and editing a file in place.

pub mod edit;
mod node;
mod parse;
mod scan;
mod syntax;
pub mod write;

pub use node::{Node, Pair, Type, Value};
pub use parse::parse;

//! Changes to a YAML file that touch only the lines that they must.
//!
//! No library serves: `yaml-edit` misplaces an item in a commented flow list, strands the comment of
//! what it removes and changes all users of an anchor; `yamlpatch` loses lines and CRLF.

mod action;
mod apply;
mod cursor;
mod meaning;
mod splice;
#[cfg(test)]
mod tests;
mod text;
mod tree;

pub use action::{Edit, YamlEdit};
pub use apply::apply;
pub use meaning::plain;
pub use tree::{Tree, path_to};

//! What is wrong, where, and how to mend it. Every code has a section in `docs/diagnostics.md`.

mod code;
mod collection;
mod finding;
mod held;
pub mod human;
pub mod json;
mod leak;
mod suggest;
mod way_out;

pub use code::Code;
pub use collection::Diagnostics;
pub use finding::{Diagnostic, Label, Severity, error, warning};
pub use held::Held;
pub use leak::leak;
pub use suggest::{list, nearest, shell_word};
pub use way_out::{Approval, Flag, WayOut};

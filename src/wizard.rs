//! Turns flags, and questions on a terminal, into answers.
//!
//! Each question is one function that takes its flag's value, so a script and a person go the same
//! way. The caller's check judges every answer, on the inventory that the answers so far would give.

pub mod account;
mod dialog;
pub mod edits;
pub mod entry;
mod field;
mod files;
mod form;
mod menu;
mod places;
pub mod project;
mod question;
pub mod region;
mod stop;
mod terminal;

pub use dialog::{Dialog, Mode};
pub use stop::Stop;
pub use terminal::can_ask;

//! What `scaffold show` and `scaffold region list` print.

mod estate;
mod item;
pub mod regions;
mod tables;
mod values;

pub use estate::show;

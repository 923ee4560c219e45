//! What a new project is made from, and its first files.

mod account;
mod answers;
mod ci;
mod entries;
mod files;
mod steps;
mod templates;

pub use account::Account;
pub use answers::{Answers, Backend, Ci, Member, StarterChoice, name_from};
pub use ci::{Job, Repository};
pub use files::COMPANIONS;
pub use steps::next_steps;

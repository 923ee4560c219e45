//! The binary, run as a user would. These need nothing but Rust.

#[path = "../project.rs"]
mod project;

mod examples;
mod look_up;

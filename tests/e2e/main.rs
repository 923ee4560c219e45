//! Generated code, run by real engines. See docs/testing.md.

#[path = "../project.rs"]
mod project;
mod support;

mod editor;
mod examples;

//! Tells Cargo which folders `include_dir!` embeds, and finds the revision that CI jobs pin.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

fn main() {
    for folder in ["examples", "schemas", "src/providers", "templates"] {
        println!("cargo::rerun-if-changed={folder}");
    }
    let revision = packaged_commit().or_else(checked_out_commit);
    let tag = concat!("v", env!("CARGO_PKG_VERSION"));
    println!(
        "cargo::rustc-env=SCAFFOLD_REVISION={}",
        revision.as_deref().unwrap_or(tag)
    );
}

/// `cargo package` notes it in the crate.
fn packaged_commit() -> Option<String> {
    let note = fs::read_to_string(".cargo_vcs_info.json").ok()?;
    let mut texts = note.split('"').skip_while(|text| *text != "sha1");
    texts.nth(2).map(str::to_owned)
}

fn checked_out_commit() -> Option<String> {
    // A repository further up is some other project's.
    if !Path::new(".git").exists() {
        return None;
    }
    // A debug build may name an older commit, which spares a rebuild after each one.
    if env::var("PROFILE").is_ok_and(|profile| profile == "release") {
        let log = git(&["rev-parse", "--git-path", "logs/HEAD"])?;
        println!("cargo::rerun-if-changed={log}");
    }
    git(&["rev-parse", "HEAD"])
}

fn git(arguments: &[&str]) -> Option<String> {
    let output = Command::new("git").args(arguments).output().ok()?;
    let text = String::from_utf8(output.stdout).ok()?;
    output.status.success().then(|| text.trim().to_owned())
}

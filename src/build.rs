//! Prepares the data that `include_dir!` embeds, and finds the revision that CI jobs pin.

use std::error::Error;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    for folder in [
        "examples",
        "schemas",
        "src/catalog",
        "src/providers",
        "templates",
    ] {
        println!("cargo::rerun-if-changed={folder}");
    }
    let out = env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR");
    for name in ["catalog", "providers"] {
        convert_folder(&Path::new("src").join(name), &Path::new(&out).join(name))?;
    }
    let revision = packaged_commit().or_else(checked_out_commit);
    let tag = concat!("v", env!("CARGO_PKG_VERSION"));
    println!(
        "cargo::rustc-env=SCAFFOLD_REVISION={}",
        revision.as_deref().unwrap_or(tag)
    );
    Ok(())
}

/// Writes each YAML file again as JSON. People write YAML, but parsing it would slow every start.
fn convert_folder(from: &Path, to: &Path) -> Result<(), Box<dyn Error>> {
    // A file that has left the source must not linger from an earlier build.
    if to.exists() {
        fs::remove_dir_all(to)?;
    }
    fs::create_dir(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let path = entry.path();
        if path.extension().is_some_and(|ending| ending == "yaml") {
            let json = as_json(&path).map_err(|cause| format!("{}: {cause}", path.display()))?;
            fs::write(to.join(entry.file_name()).with_extension("json"), json)?;
        }
    }
    Ok(())
}

fn as_json(path: &Path) -> Result<String, Box<dyn Error>> {
    let mut data: serde_yaml::Value = serde_yaml::from_str(&fs::read_to_string(path)?)?;
    data.apply_merge()?;
    Ok(serde_json::to_string(&data)?)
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

//! `include_dir!` does not tell Cargo which folders it embeds, so this does.

fn main() {
    for folder in ["examples", "schemas", "src/providers", "templates"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}

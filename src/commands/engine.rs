//! The engine to name in printed commands.

use std::env;

/// OpenTofu, unless only Terraform is installed.
pub fn engine() -> &'static str {
    if !is_installed("tofu") && is_installed("terraform") {
        "terraform"
    } else {
        "tofu"
    }
}

fn is_installed(program: &str) -> bool {
    let folders = env::var_os("PATH").unwrap_or_default();
    env::split_paths(&folders).any(|folder| folder.join(program).is_file())
}

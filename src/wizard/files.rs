//! The files that answers name.

use std::fs::File;
use std::path::PathBuf;

use super::stop::{Refusal, refuse};
use crate::{source, workspace};

/// Far more than a key or a credentials file holds.
const LIMIT: u64 = 1 << 20;

/// No shell has seen a path typed at a prompt, so `~` and the quotes of a dragged file are still there.
pub fn locate(typed: &str) -> PathBuf {
    let path = typed.trim_matches(['\'', '"']);
    let at_home = path
        .strip_prefix("~/")
        .and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    at_home.unwrap_or_else(|| path.into())
}

pub fn read(typed: &str) -> Result<String, Refusal> {
    text_of(typed).map_err(|cause| {
        refuse(
            format!("cannot read `{typed}`: {cause}"),
            "give a text file's path, from the working folder",
        )
    })
}

fn text_of(typed: &str) -> std::io::Result<String> {
    let file = File::open(locate(typed))?;
    source::decode(&workspace::read_limited(file, 0, LIMIT)?)
}

/// The user's own public keys, as `~/.ssh/NAME.pub`.
pub fn public_keys() -> Vec<String> {
    let Ok(files) = std::fs::read_dir(locate("~/.ssh")) else {
        return Vec::new();
    };
    let mut paths: Vec<String> = files
        .flatten()
        .filter_map(|file| file.file_name().into_string().ok())
        .filter(|name| name.ends_with(".pub") && !name.ends_with("-cert.pub"))
        .map(|name| format!("~/.ssh/{name}"))
        .collect();
    paths.sort();
    paths
}

//! A symbolic link could lead a write or a deletion out of the project, so none is followed.

use std::collections::HashMap;
use std::path::Path;
use std::{fs, io};

/// Fails if one of the paths, or a folder on the way to one, is a link.
pub fn refuse<'a>(root: &Path, paths: impl IntoIterator<Item = &'a str>) -> io::Result<()> {
    // Thousands of paths share a few folders, and each is looked at once.
    let mut exists: HashMap<&str, bool> = HashMap::new();
    for whole in paths {
        for path in from_the_top(whole) {
            if !exists.contains_key(path) {
                exists.insert(path, exists_and_is_no_link(root, path)?);
            }
            // Nothing is under a folder that is not there yet.
            if !exists[path] {
                break;
            }
        }
    }
    Ok(())
}

/// `a`, `a/b` and `a/b/c` for `a/b/c`.
fn from_the_top(path: &str) -> impl Iterator<Item = &str> {
    let folders = path.match_indices('/').map(|(at, _)| &path[..at]);
    folders.chain([path])
}

fn exists_and_is_no_link(root: &Path, path: &str) -> io::Result<bool> {
    match fs::symlink_metadata(root.join(path)) {
        Ok(found) if found.is_symlink() => Err(io::Error::other(format!(
            "{path} is a symbolic link, and scaffold writes through none"
        ))),
        Ok(_) => Ok(true),
        Err(_) => Ok(false),
    }
}

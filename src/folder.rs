//! How the core sees a project's files without doing I/O itself.

use std::collections::BTreeMap;
use std::io;

use crate::source;

/// How every folder matches a pattern: `*` takes in no `/`, and no hidden file, such as an editor's
/// swap file.
pub const MATCHING: glob::MatchOptions = glob::MatchOptions {
    case_sensitive: false,
    require_literal_separator: true,
    require_literal_leading_dot: true,
};

/// Paths are relative to the project and use `/`.
pub trait Folder: Sync {
    /// Fails for a file of more than `limit` bytes.
    fn read(&self, path: &str, limit: u64) -> io::Result<Vec<u8>>;

    /// The files that match, sorted.
    fn glob(&self, pattern: &glob::Pattern) -> io::Result<Vec<String>>;

    fn text(&self, path: &str, limit: u64) -> io::Result<String> {
        source::decode(&self.read(path, limit)?)
    }

    /// The files under a folder that match a pattern. The folder's name is taken literally.
    fn find(&self, folder: &str, pattern: &str) -> io::Result<Vec<String>> {
        let pattern = format!("{}/{pattern}", glob::Pattern::escape(folder));
        self.glob(&glob::Pattern::new(&pattern).map_err(io::Error::other)?)
    }
}

/// Files that are not written yet, over a folder or over nothing.
pub struct Overlay<'a> {
    pub files: &'a BTreeMap<String, String>,
    pub under: Option<&'a dyn Folder>,
}

impl Folder for Overlay<'_> {
    fn read(&self, path: &str, limit: u64) -> io::Result<Vec<u8>> {
        match (self.files.get(path), self.under) {
            (Some(text), _) => Ok(text.clone().into_bytes()),
            (None, Some(under)) => under.read(path, limit),
            (None, None) => Err(io::ErrorKind::NotFound.into()),
        }
    }

    fn glob(&self, pattern: &glob::Pattern) -> io::Result<Vec<String>> {
        let mut paths = match self.under {
            Some(under) => under.glob(pattern)?,
            None => Vec::new(),
        };
        for path in self.files.keys() {
            if pattern.matches_with(path, MATCHING) {
                paths.push(path.clone());
            }
        }
        paths.sort();
        paths.dedup();
        Ok(paths)
    }
}

/// `path` as seen from the folder of `file`, with `.` and `..` worked out.
pub fn beside(file: &str, path: &str) -> String {
    if path.starts_with('/') {
        return path.to_owned();
    }
    let mut names: Vec<&str> = file.split('/').collect();
    names.pop();
    for name in path.split('/') {
        match name {
            "" | "." => {}
            ".." if names.last().is_some_and(|&last| last != "..") => {
                names.pop();
            }
            _ => names.push(name),
        }
    }
    names.join("/")
}

/// Whether a path names something below the folder that it starts from.
pub fn stays_inside(path: &str) -> bool {
    path.split('/').all(is_plain_name)
}

/// A backslash separates folders on Windows.
fn is_plain_name(name: &str) -> bool {
    !matches!(name, "" | "." | "..") && !name.contains(|c: char| c.is_control() || c == '\\')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_star_takes_in_no_hidden_file_and_no_folder() {
        let paths = ["a/.b.yaml", "a/b.yaml", "a/c/d.yaml"];
        let files = &paths.map(|path| (path.to_owned(), String::new())).into();
        let overlay = Overlay { files, under: None };
        assert_eq!(overlay.find("a", "*.yaml").unwrap(), ["a/b.yaml"]);
    }
}

//! The files under a folder, as they are on disk.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use super::read::read_limited;
use crate::folder::{Folder, MATCHING};

pub struct Disk<'a>(pub &'a Path);

impl Folder for Disk<'_> {
    fn read(&self, path: &str, limit: u64) -> io::Result<Vec<u8>> {
        let path = self.0.join(path);
        // Opening a pipe would wait for ever.
        let found = fs::metadata(&path)?;
        if !found.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        read_limited(File::open(path)?, found.len(), limit)
    }

    fn glob(&self, pattern: &glob::Pattern) -> io::Result<Vec<String>> {
        let root = glob::Pattern::escape(&self.0.to_string_lossy());

        let matches = glob::glob_with(&format!("{root}/{pattern}"), MATCHING);
        let mut paths = Vec::new();
        for path in matches.map_err(io::Error::other)? {
            let path = path.map_err(io::Error::other)?;
            if let Ok(relative) = path.strip_prefix(self.0)
                && path.is_file()
            {
                paths.push(relative.to_string_lossy().into_owned());
            }
        }
        paths.sort();
        Ok(paths)
    }
}

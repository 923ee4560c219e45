//! Reads that stop at a limit, and errors that name their file.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// A file named on the command line, or standard input for `-`.
pub fn read_argument(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let read = if path == "-" {
        read_limited(io::stdin(), limit)
    } else {
        File::open(path).and_then(|file| read_limited(file, limit))
    };
    read.map_err(about(path))
}

pub fn read_limited(source: impl Read, limit: u64) -> io::Result<Vec<u8>> {
    // Room for a usual file, which is then read in one call.
    let mut bytes = Vec::with_capacity(8 << 10);
    source.take(limit + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit {
        let message = format!("it is larger than the limit of {} MiB", limit >> 20);
        return Err(io::Error::other(message));
    }
    Ok(bytes)
}

/// For `map_err`: names the path in an error.
pub fn about(path: &Path) -> impl FnOnce(io::Error) -> io::Error + '_ {
    move |cause| io::Error::new(cause.kind(), format!("{}: {cause}", path.display()))
}

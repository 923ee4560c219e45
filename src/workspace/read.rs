//! Reads that stop at a limit, and errors that name their file.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::limits;
use crate::state::State;

/// A file named on the command line, or standard input for `-`.
pub fn read_argument(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let read = if path == "-" {
        read_limited(io::stdin(), 0, limit)
    } else {
        File::open(path).and_then(|file| read_limited(file, 0, limit))
    };
    read.map_err(about(path))
}

/// `expected` is the size to make room for, so that a large file is not copied as it grows.
pub fn read_limited(source: impl Read, expected: u64, limit: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(expected.min(limit) as usize + 1);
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

/// A state, from a file or from standard input.
pub fn read_state(path: &Path) -> io::Result<State> {
    let bytes = read_argument(path, limits::RECORD_BYTES)?;
    // `state pull` prints nothing for a stack that was never applied.
    if bytes.trim_ascii().is_empty() {
        return Ok(State::default());
    }
    State::parse(&bytes)
        .map_err(io::Error::other)
        .map_err(about(path))
}

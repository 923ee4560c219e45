//! What a person at a terminal sees while they wait.

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

/// A quick run shows no progress.
const FIRST_UPDATE: Duration = Duration::from_secs(1);
const BETWEEN_UPDATES: Duration = Duration::from_millis(100);

/// The other run may be waiting for an answer, so this could take for ever.
pub fn say_waiting() {
    if io::stderr().is_terminal() {
        let _ = writeln!(
            io::stderr(),
            "Waiting for another scaffold run in this project."
        );
    }
}

/// One line that is written over and over. It is wiped when dropped.
pub struct Progress {
    /// `None` with no terminal.
    next_update: Option<Instant>,
    is_shown: bool,
}

impl Progress {
    pub fn start() -> Self {
        let is_watched = io::stderr().is_terminal();
        Self {
            next_update: is_watched.then(|| Instant::now() + FIRST_UPDATE),
            is_shown: false,
        }
    }

    pub fn show(&mut self, doing: &str, done: usize, all: usize) {
        if self.next_update.is_some_and(|next| Instant::now() >= next) {
            self.next_update = Some(Instant::now() + BETWEEN_UPDATES);
            let line = format!("{doing} {done} of {all}");
            self.is_shown = write!(io::stderr(), "\r{line:40}").is_ok();
        }
    }

    pub fn wipe(&mut self) {
        if self.is_shown {
            let _ = write!(io::stderr(), "\r{:40}\r", "");
            self.is_shown = false;
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.wipe();
    }
}

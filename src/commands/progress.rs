//! What a slow run shows on a terminal.

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

/// The other run may be waiting for an answer, so this could take for ever.
pub fn say_waiting() {
    if io::stderr().is_terminal() {
        let _ = writeln!(
            io::stderr(),
            "Waiting for another scaffold run in this project."
        );
    }
}

/// One line, once a run has taken a second. It is wiped when dropped.
pub struct Progress {
    next: Option<Instant>,
    is_shown: bool,
}

impl Progress {
    pub fn start() -> Self {
        Self {
            next: io::stderr()
                .is_terminal()
                .then(|| Instant::now() + Duration::from_secs(1)),
            is_shown: false,
        }
    }

    pub fn show(&mut self, doing: &str, done: usize, all: usize) {
        if self.next.is_some_and(|next| Instant::now() >= next) {
            self.next = Some(Instant::now() + Duration::from_millis(100));
            self.is_shown =
                write!(io::stderr(), "\r{:40}", format!("{doing} {done} of {all}")).is_ok();
        }
    }

    pub fn wipe(&mut self) {
        if std::mem::take(&mut self.is_shown) {
            let _ = write!(io::stderr(), "\r{:40}\r", "");
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.wipe();
    }
}

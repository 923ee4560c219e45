use std::process::{Command, Stdio};

use serde_json::Value;

pub const HINT: &str = "run this suite with tests/e2e/run";

/// A finished command.
#[derive(Debug)]
pub struct Output {
    pub ok: bool,
    /// Standard output, then standard error.
    pub text: String,
    pub stdout: String,
    command: String,
}

impl Output {
    #[track_caller]
    pub fn expect_ok(self) -> Self {
        assert!(self.ok, "{} failed:\n{}", self.command, self.text);
        self
    }

    /// The standard output of a command that must have succeeded.
    #[track_caller]
    pub fn json(self) -> Value {
        let output = self.expect_ok();
        match serde_json::from_str(&output.stdout) {
            Ok(value) => value,
            Err(error) => panic!("{}: {error}:\n{}", output.command, output.text),
        }
    }

    /// The text on one line, without the boxes and the wrapping that the engines add.
    pub fn unwrapped(&self) -> String {
        let words = self
            .text
            .split(|c: char| c.is_whitespace() || "│╷╵├─".contains(c));
        words
            .filter(|word| !word.is_empty())
            .collect::<Vec<_>>()
            .join(" ")
    }
}

#[track_caller]
pub fn run(command: &mut Command) -> Output {
    let words = std::iter::once(command.get_program()).chain(command.get_args());
    let shown = words
        .map(|word| word.to_string_lossy())
        .collect::<Vec<_>>()
        .join(" ");
    let output = match command.stdin(Stdio::null()).output() {
        Ok(output) => output,
        Err(error) => panic!("cannot start `{shown}`: {error}; {HINT}"),
    };
    let stdout = String::from_utf8_lossy(&output.stdout).into_owned();
    Output {
        ok: output.status.success(),
        text: format!("{stdout}{}", String::from_utf8_lossy(&output.stderr)),
        stdout,
        command: format!("`{shown}`"),
    }
}

/// A variable that tests/e2e/run exports.
#[track_caller]
pub fn setting(name: &str) -> String {
    match std::env::var(name) {
        Ok(value) => value,
        Err(_) => panic!("{name} is not set; {HINT}"),
    }
}

//! Reports a command that could not run. A program that asked for JSON gets that too.

use std::ffi::OsString;
use std::io;

use clap::error::ErrorKind;
use serde_json::json;

use super::invocation::{Format, Invocation};
use super::output;
use crate::diagnostic::{Code, Diagnostic, error};
use crate::secret;

/// A failed read or write, or an input that is not what the command takes.
pub fn could_not_run(invocation: &Invocation, cause: &io::Error) {
    let cause = invocation.engine().retell(&cause.to_string());
    // If standard error is gone too, the exit status is all that is left to say it with.
    let _ = output::err(&format!("error: {cause}\n"));
    if invocation.format == Format::Json {
        print_json(error(Code::CannotRun, cause));
    }
}

/// A command line that could not be parsed, so only its words show whether JSON was asked for.
pub fn wrong_usage(mistake: &clap::Error, words: &[OsString]) {
    let _ = mistake.print();
    if asks_for_json(words) {
        print_json(usage_diagnostic(mistake));
    }
}

fn print_json(problem: Diagnostic) {
    let _ = output::json(&[problem], &Default::default(), json!({}));
}

fn asks_for_json(words: &[OsString]) -> bool {
    let flags: Vec<&OsString> = words.iter().take_while(|word| *word != "--").collect();
    flags.iter().any(|word| *word == "--format=json")
        || flags.windows(2).any(|pair| pair == ["--format", "json"])
}

/// The parser's text is a message, then tips, the usage and a pointer to `--help`, in paragraphs.
fn usage_diagnostic(mistake: &clap::Error) -> Diagnostic {
    if mistake.kind() == ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand {
        return error(Code::WrongUsage, "a command is missing").help("`--help` lists them");
    }
    let text = secret::mask(&mistake.to_string());
    let mut paragraphs = text
        .trim_start_matches("error: ")
        .split("\n\n")
        .map(one_line);
    let mut problem = error(Code::WrongUsage, paragraphs.next().unwrap_or_default());
    problem.help.extend(paragraphs);
    problem
}

fn one_line(paragraph: &str) -> String {
    let lines: Vec<&str> = paragraph.lines().map(str::trim).collect();
    lines.join(" ")
}

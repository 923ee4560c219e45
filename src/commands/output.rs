//! Printing. A reader that goes away changes neither what is written to disk nor the exit status.

use std::io::{self, ErrorKind, Write};

use serde_json::{Value, json};

use super::engine;
use super::invocation::{Format, Invocation, Status};
use crate::diagnostic::{self, Diagnostic, shell_word};
use crate::source::Sources;
use crate::wizard::Stop;

/// The version of the JSON that `--format json` prints. Keys may be added without changing it.
const JSON_VERSION: u32 = 1;

pub fn out(text: &str) -> io::Result<()> {
    unless_closed(anstream::stdout().write_all(text.as_bytes()))
}

pub fn err(text: &str) -> io::Result<()> {
    unless_closed(anstream::stderr().write_all(text.as_bytes()))
}

fn unless_closed(result: io::Result<()>) -> io::Result<()> {
    match result {
        Err(cause) if cause.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

/// Prints diagnostics, then `text`; or one JSON object, with `fields` beside the diagnostics.
pub fn report(
    invocation: &Invocation,
    diagnostics: &[Diagnostic],
    sources: &Sources,
    text: &str,
    fields: impl FnOnce() -> Value,
) -> io::Result<Status> {
    let mut given: Vec<String> = std::env::args_os()
        .skip(1)
        .map(|word| word.to_string_lossy().into_owned())
        .collect();
    // An approval is of no use in a run that writes nothing.
    given.retain(|word| word != "--check");
    let diagnostics = spelled_out(invocation, diagnostics, &given);
    if invocation.format == Format::Json {
        json(&diagnostics, sources, fields())?;
    } else {
        human(&diagnostics, sources, text)?;
    }
    Ok(status_of(&diagnostics))
}

pub fn human(diagnostics: &[Diagnostic], sources: &Sources, text: &str) -> io::Result<()> {
    err(&diagnostic::human::render(diagnostics, sources))?;
    out(text)
}

pub fn status_of(diagnostics: &[Diagnostic]) -> Status {
    if diagnostics.iter().any(Diagnostic::is_error) {
        Status::Refused
    } else {
        Status::Done
    }
}

/// Prints `text`, or `fields`, for a command that has nothing to find fault with.
pub fn answer(invocation: &Invocation, text: &str, fields: Value) -> io::Result<Status> {
    report(invocation, &[], &Sources::default(), text, || fields)
}

/// Prints an error that is about no file.
pub fn refusal(invocation: &Invocation, problem: Diagnostic, fields: Value) -> io::Result<Status> {
    report(invocation, &[problem], &Sources::default(), "", || fields)
}

/// Reports why questions got no answers. A missing answer means that the command could not run.
pub fn stopped(invocation: &Invocation, stop: Stop) -> io::Result<Status> {
    match stop {
        Stop::Refused(problems) => {
            report(invocation, &problems, &Sources::default(), "", || json!({}))
        }
        Stop::Unanswered(problem) => {
            refusal(invocation, *problem, json!({}))?;
            Ok(Status::Unanswered)
        }
        Stop::Terminal(cause) => Err(cause),
    }
}

/// Prints one object, with `fields` beside the diagnostics.
pub fn json(diagnostics: &[Diagnostic], sources: &Sources, fields: Value) -> io::Result<()> {
    let status = status_of(diagnostics);
    let listed: Vec<Value> = diagnostics
        .iter()
        .map(|found| diagnostic::json::render(found, sources))
        .collect();
    let mut report =
        json!({"version": JSON_VERSION, "ok": status == Status::Done, "diagnostics": listed});
    if let Value::Object(fields) = fields {
        for (key, value) in fields {
            report[key] = value;
        }
    }
    unless_closed(io::stdout().write_all(format!("{report:#}\n").as_bytes()))
}

/// Spells each way out as a whole command: the `given` words, with its flags added.
pub fn spelled_out(
    invocation: &Invocation,
    diagnostics: &[Diagnostic],
    given: &[String],
) -> Vec<Diagnostic> {
    let mut diagnostics: Vec<Diagnostic> = diagnostics
        .iter()
        .map(|found| engine::retold(found, invocation.engine()))
        .collect();
    for found in &mut diagnostics {
        for way in &found.ways_out {
            let command = command_line(&[given.to_vec(), way.arguments()].concat());
            found
                .help
                .push(format!("to {}:\n    {command}", way.meaning(found.code)));
        }
    }
    diagnostics
}

fn command_line(arguments: &[String]) -> String {
    let words: Vec<String> = arguments.iter().map(|word| shell_word(word)).collect();
    format!("scaffold {}", words.join(" "))
}

/// "1 file", "2 files".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

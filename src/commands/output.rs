//! Printing. A reader that goes away changes neither what is written to disk nor the exit status.

use std::io::{self, ErrorKind, Write};

use serde_json::{Value, json};

use super::{Format, Invocation, Status};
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
    result.or_else(|cause| {
        if cause.kind() == ErrorKind::BrokenPipe {
            Ok(())
        } else {
            Err(cause)
        }
    })
}

/// Prints diagnostics, then `text`; or one JSON object, with `fields` beside the diagnostics.
pub fn report(
    invocation: &Invocation,
    diagnostics: &[Diagnostic],
    sources: &Sources,
    text: &str,
    fields: impl FnOnce() -> Value,
) -> io::Result<Status> {
    let is_refused = diagnostics.iter().any(|found| found.is_error());
    let diagnostics = with_commands(diagnostics);
    if invocation.format == Format::Json {
        let listed: Vec<Value> = diagnostics
            .iter()
            .map(|found| diagnostic::json::render(found, sources))
            .collect();
        let mut object = json!({"version": JSON_VERSION, "ok": !is_refused, "diagnostics": listed});
        if let (Value::Object(object), Value::Object(fields)) = (&mut object, fields()) {
            object.extend(fields);
        }
        unless_closed(io::stdout().write_all(format!("{object:#}\n").as_bytes()))?;
    } else {
        err(&diagnostic::human::render(&diagnostics, sources))?;
        out(text)?;
    }
    Ok(if is_refused {
        Status::Refused
    } else {
        Status::Done
    })
}

/// Reports why questions got no answers. A missing answer means that the command could not run.
pub fn stopped(invocation: &Invocation, stop: Stop) -> io::Result<Status> {
    let report =
        |problems: &[_]| report(invocation, problems, &Sources::default(), "", || json!({}));
    match stop {
        Stop::Refused(problems) => report(&problems),
        Stop::Unanswered(problem) => report(&[*problem]).map(|_| Status::Unanswered),
        Stop::Terminal(cause) => Err(cause),
    }
}

/// Spells each way out as the command that was run, with the flags added.
fn with_commands(diagnostics: &[Diagnostic]) -> Vec<Diagnostic> {
    let given: Vec<String> = std::env::args_os()
        .skip(1)
        .map(|word| word.to_string_lossy().into_owned())
        .collect();
    let spell = |mut found: Diagnostic| {
        for way in &found.ways_out {
            let words: Vec<String> = given
                .iter()
                .filter(|word| *word != "--check")
                .chain(&way.arguments())
                .map(|word| shell_word(word))
                .collect();
            found.help.push(format!(
                "to {}:\n    scaffold {}",
                way.meaning(),
                words.join(" ")
            ));
        }
        found
    };
    diagnostics.iter().cloned().map(spell).collect()
}

/// "1 file", "2 files".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

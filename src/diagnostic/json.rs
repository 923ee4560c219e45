//! Diagnostics for programs.

use serde_json::{Value, json};

use super::finding::Diagnostic;
use super::way_out::WayOut;
use crate::source::{Sources, Span};

pub fn render(diagnostic: &Diagnostic, sources: &Sources) -> Value {
    let mut labels = Vec::new();
    for label in &diagnostic.labels {
        if !label.text.is_empty() {
            labels.push(with_position(
                json!({"message": label.text}),
                label.span,
                sources,
            ));
        }
    }
    let approvals: Vec<Vec<String>> = diagnostic.ways_out.iter().map(WayOut::arguments).collect();
    let object = json!({
        "severity": if diagnostic.is_error() { "error" } else { "warning" },
        "code": diagnostic.code.name(),
        "message": diagnostic.message,
        "labels": labels,
        "notes": diagnostic.notes,
        "help": diagnostic.help,
        "approvals": approvals,
    });
    with_position(object, diagnostic.span(), sources)
}

/// The three keys are always there, and are null for what is in no file.
fn with_position(mut object: Value, span: Span, sources: &Sources) -> Value {
    let position = sources.position(span);
    object["file"] = json!(position.as_ref().map(|at| at.path));
    object["line"] = json!(position.as_ref().map(|at| at.line));
    object["column"] = json!(position.as_ref().map(|at| at.column));
    object
}

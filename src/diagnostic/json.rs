//! Diagnostics for programs.

use serde_json::{Value, json};

use super::finding::Diagnostic;
use super::way_out::WayOut;
use crate::source::{Sources, Span};

pub fn render(diagnostic: &Diagnostic, sources: &Sources) -> Value {
    let located = |span: Span, mut object: Value| {
        let position = sources.position(span);
        object["file"] = json!(position.as_ref().map(|at| at.path));
        object["line"] = json!(position.as_ref().map(|at| at.line));
        object["column"] = json!(position.as_ref().map(|at| at.column));
        object
    };
    let labels = diagnostic
        .labels
        .iter()
        .filter(|(_, text)| !text.is_empty());
    let labels: Vec<Value> = labels
        .map(|(span, text)| located(*span, json!({"message": text})))
        .collect();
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
    located(diagnostic.span(), object)
}

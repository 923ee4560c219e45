//! A forecast and its findings, for a pull request.

use crate::diagnostic::Diagnostic;
use crate::regen::{self, Change};

/// A forge cuts a longer summary off, so the harmless rows past this are only counted.
const ROWS: usize = 200;

pub fn forecast(revision: &str, changes: &[Change], findings: &[Diagnostic]) -> String {
    let mut out = format!("## Forecast since {}\n\n", escaped(revision));
    for found in findings {
        let severity = if found.is_error() { "Error" } else { "Warning" };
        out += &format!("**{severity}: {}**\n\n", escaped(&found.message));
        for line in found.notes.iter().chain(&found.help) {
            out += &format!("- {}\n", escaped(line));
        }
        out += "\n";
    }
    if changes.is_empty() {
        return out + "No resource changes.\n";
    }
    let mut sorted: Vec<&Change> = changes.iter().collect();
    sorted.sort_by_key(|change| change.action);
    let shown = sorted
        .partition_point(|change| change.action.is_harmful())
        .max(ROWS)
        .min(sorted.len());
    out += &format!("{}.\n\n", regen::totals(changes));
    out += "| Action | Stack | Site | Resource | Detail |\n| --- | --- | --- | --- | --- |\n";
    out.extend(sorted[..shown].iter().map(|change| row(change)));
    if shown < sorted.len() {
        out += &format!(
            "\nAnd {} more, where nothing is lost.\n",
            sorted.len() - shown
        );
    }
    out
}

fn row(change: &Change) -> String {
    let stress = if change.action.is_harmful() { "**" } else { "" };
    let cells = [
        &change.stack,
        change.place.as_str(),
        &change.target,
        &change.detail,
    ]
    .map(escaped);
    format!(
        "| {stress}{}{stress} | {} |\n",
        change.action,
        cells.join(" | ")
    )
}

/// On one line. What a message has in backticks is code, and all else is plain text.
fn escaped(text: &str) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let pieces: Vec<&str> = line.split('`').collect();
    let mut out = String::new();
    for (index, piece) in pieces.iter().enumerate() {
        let is_code = index % 2 == 1 && index + 1 < pieces.len() && !piece.is_empty();
        if is_code {
            out += &format!("`{}`", piece.replace('|', "\\|"));
            continue;
        }
        for c in piece.chars() {
            out.extend("\\*_[]<>|~&#@$!".contains(c).then_some('\\'));
            out.push(c);
        }
    }
    out
}

//! Diagnostics in the style of rustc.

use std::ops::Range;

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Renderer, Snippet};

use super::code::Code;
use super::finding::{Diagnostic, Label, Severity};
use crate::secret;
use crate::source::{Source, Sources, Span};

/// More than anyone reads; JSON has them all.
const SHOWN: usize = 100;

/// Styled text for a stream that strips colour where it is not wanted.
pub fn render(diagnostics: &[Diagnostic], sources: &Sources) -> String {
    // Any diagnostic may show the line that one of these is on.
    let secrets: Vec<Span> = diagnostics
        .iter()
        .filter(|found| found.code == Code::SecretInInventory)
        .map(Diagnostic::span)
        .collect();
    let renderer = Renderer::styled();
    let mut text = String::new();
    for diagnostic in diagnostics.iter().take(SHOWN) {
        text += &renderer.render(&[group(diagnostic, sources, &secrets)]);
        text += "\n\n";
    }
    if diagnostics.len() > SHOWN {
        text += &format!(
            "and {} more; `--format json` lists them all\n",
            diagnostics.len() - SHOWN
        );
    }
    text
}

fn group<'a>(diagnostic: &'a Diagnostic, sources: &'a Sources, secrets: &[Span]) -> Group<'a> {
    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
    };
    let title = level
        .primary_title(&diagnostic.message)
        .id(diagnostic.code.name());
    let mut group = Group::with_title(title);
    for file in labelled_files(diagnostic) {
        if let Some(source) = sources.get(file) {
            group = group.element(snippet(diagnostic, file, source, secrets));
        }
    }
    for note in &diagnostic.notes {
        group = group.element(Level::NOTE.message(printable(note)));
    }
    for help in &diagnostic.help {
        group = group.element(Level::HELP.message(printable(help)));
    }
    group
}

/// In the order of the labels, so that the file with the mistake comes first.
fn labelled_files(diagnostic: &Diagnostic) -> Vec<u32> {
    let mut files = Vec::new();
    for label in &diagnostic.labels {
        if !files.contains(&label.span.file) {
            files.push(label.span.file);
        }
    }
    files
}

/// The lines of one file from its first label to its last, with the labels.
fn snippet<'a>(
    diagnostic: &'a Diagnostic,
    file: u32,
    source: &'a Source,
    secrets: &[Span],
) -> Snippet<'a, Annotation<'a>> {
    let labels: Vec<&Label> = diagnostic
        .labels
        .iter()
        .filter(|label| label.span.file == file)
        .collect();
    let lines: Vec<usize> = labels
        .iter()
        .map(|label| source.line_of(label.span.start as usize))
        .collect();
    let first = lines.iter().copied().min().unwrap_or(0);
    let last = lines.iter().copied().max().unwrap_or(0);
    let shown = source.line_range(first).start..source.line_range(last).end;
    let secrets = secrets.iter().filter(|span| span.file == file);
    let text = masked(&source.text, &shown, secrets);
    let mut snippet = Snippet::source(text)
        .path(&source.path)
        .line_start(first + 1);
    for (label, line) in labels.into_iter().zip(lines) {
        // Of a value that takes several lines, only the first is underlined.
        let underlined = within(label.span, &(shown.start..source.line_range(line).end));
        let kind = if label.span == diagnostic.span() {
            AnnotationKind::Primary
        } else {
            AnnotationKind::Context
        };
        let text = Some(label.text.as_str()).filter(|text| !text.is_empty());
        snippet = snippet.annotation(kind.span(underlined).label(text));
    }
    snippet
}

/// The text in `shown` with its secrets starred out, byte for byte so that spans still fit.
fn masked<'a>(text: &str, shown: &Range<usize>, secrets: impl Iterator<Item = &'a Span>) -> String {
    let mut part = text[shown.clone()].to_owned();
    for secret in secrets {
        secret::star_out(&mut part, within(*secret, shown));
    }
    secret::mask(&part)
}

/// The part of a span that is in `bounds`, counted from their start.
fn within(span: Span, bounds: &Range<usize>) -> Range<usize> {
    let start = span.range().start.clamp(bounds.start, bounds.end);
    let end = span.range().end.clamp(bounds.start, bounds.end);
    start - bounds.start..end - bounds.start
}

/// Users' text must not steer the terminal.
fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n', "\u{fffd}")
}

//! Diagnostics in the style of rustc.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use super::code::Code;
use super::finding::{Diagnostic, Severity};
use crate::secret;
use crate::source::{Sources, Span};

/// More than anyone reads; JSON has them all.
const SHOWN: usize = 100;

/// Styled text for a stream that strips colour where it is not wanted.
pub fn render(diagnostics: &[Diagnostic], sources: &Sources) -> String {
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
    let mut group = Group::with_title(
        level
            .primary_title(&diagnostic.message)
            .id(diagnostic.code.name()),
    );
    let mut files: Vec<u32> = Vec::new();
    for (span, _) in &diagnostic.labels {
        if !files.contains(&span.file) {
            files.push(span.file);
        }
    }
    for (file, source) in files
        .into_iter()
        .filter_map(|file| Some((file, sources.get(file)?)))
    {
        let labels = || {
            diagnostic
                .labels
                .iter()
                .filter(move |(span, _)| span.file == file)
        };
        let lines = || labels().map(|(span, _)| source.line_of(span.start as usize));
        let (first, last) = (lines().min().unwrap_or(0), lines().max().unwrap_or(0));
        let shown = source.line_range(first).start..source.line_range(last).end;
        let hidden = secrets
            .iter()
            .filter(|span| span.file == file)
            .map(|span| span.range());
        let text = masked(&source.text, shown.clone(), hidden);
        let mut snippet = Snippet::source(text)
            .path(&source.path)
            .line_start(first + 1);
        for (span, label) in labels() {
            let line = source.line_range(source.line_of(span.start as usize));
            let within = |offset: u32| (offset as usize).min(line.end) - shown.start;
            let kind = if *span == diagnostic.span() {
                AnnotationKind::Primary
            } else {
                AnnotationKind::Context
            };
            let label = (!label.is_empty()).then_some(label.as_str());
            snippet =
                snippet.annotation(kind.span(within(span.start)..within(span.end)).label(label));
        }
        group = group.element(snippet);
    }
    let message = |level: Level<'a>, text: &String| level.message(printable(text));
    group
        .elements(
            diagnostic
                .notes
                .iter()
                .map(|note| message(Level::NOTE, note)),
        )
        .elements(
            diagnostic
                .help
                .iter()
                .map(|help| message(Level::HELP, help)),
        )
}

/// The text in `shown` with its secrets starred out, byte for byte so that spans still fit.
fn masked(text: &str, shown: Range<usize>, secrets: impl Iterator<Item = Range<usize>>) -> String {
    let mut part = text[shown.clone()].to_owned();
    for secret in secrets {
        let within = |offset: usize| offset.clamp(shown.start, shown.end) - shown.start;
        secret::star_out(&mut part, within(secret.start)..within(secret.end));
    }
    secret::mask(&part)
}

/// Users' text must not steer the terminal.
fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n', "\u{fffd}")
}

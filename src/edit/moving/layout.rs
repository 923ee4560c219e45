//! Carries an entry's own lines to its new stack, so that its comments and layout go with it.

use std::ops::Range;

use crate::edit::editor::Editor;
use crate::edit::reading::Reading;
use crate::folder::Overlay;
use crate::names::EntryName;
use crate::source::Source;
use crate::yaml::Pair;
use crate::yaml::edit::plain;

/// The lines that a stack has for an entry, without the indentation of its key.
pub(super) fn lines_of(reading: &Reading, stack: &str, entry: &EntryName) -> Option<String> {
    let (source, pair) = written(reading, stack, entry)?;
    let (range, indentation) = extent(&source.text, pair)?;
    let lines = source.text[range].split_inclusive('\n');
    Some(
        lines
            .map(|line| line.strip_prefix(indentation).unwrap_or(line))
            .collect(),
    )
}

/// Puts these lines in place of those that an edit wrote, if they say the very same.
pub(super) fn restore(editor: &mut Editor, stack: &str, entry: &EntryName, lines: Option<String>) {
    if let Some((path, text)) =
        lines.and_then(|lines| with_lines(&editor.now, stack, entry, &lines))
    {
        let mut files = editor.files.clone();
        files.insert(path, text);
        let folder = Overlay {
            files: &files,
            under: Some(editor.folder),
        };
        if let Ok(reading) = Reading::of(&folder)
            && stacks_of(&reading) == stacks_of(&editor.now)
        {
            editor.files = files;
            editor.now = reading;
        }
    }
}

fn stacks_of(reading: &Reading) -> Vec<serde_json::Value> {
    let stacks = reading.inventory.stacks.iter();
    stacks.map(|stack| plain(&stack.value)).collect()
}

/// The path of the stack's file, and its new text.
fn with_lines(
    reading: &Reading,
    stack: &str,
    entry: &EntryName,
    lines: &str,
) -> Option<(String, String)> {
    let (source, pair) = written(reading, stack, entry)?;
    let (range, indentation) = extent(&source.text, pair)?;
    let ending = if source.text.contains("\r\n") {
        "\r\n"
    } else {
        "\n"
    };
    let mut indented = String::new();
    for line in lines.lines() {
        indented.extend([if line.is_empty() { "" } else { indentation }, line, ending]);
    }
    let mut text = source.text.clone();
    text.replace_range(range, &indented);
    Some((source.path.clone(), text))
}

fn written<'a>(
    reading: &'a Reading,
    stack: &str,
    entry: &EntryName,
) -> Option<(&'a Source, &'a Pair)> {
    let stack = reading
        .inventory
        .stacks
        .iter()
        .find(|it| &*it.key == stack)?;
    let pair = stack.value.get(entry.kind())?.pair(entry.key())?;
    Some((reading.sources.get(pair.span.file)?, pair))
}

/// The whole lines of a pair whose key starts a line, with the comments just above, and its indentation.
fn extent<'a>(text: &'a str, pair: &Pair) -> Option<(Range<usize>, &'a str)> {
    let before = text.get(..pair.span.start as usize)?;
    let line_start = before.rfind('\n').map_or(0, |at| at + 1);
    let indentation = &before[line_start..];
    if indentation.contains(|c| c != ' ') {
        return None;
    }
    let comment = format!("{indentation}#");
    let above = text[..line_start].split_inclusive('\n').rev();
    let comments = above.take_while(|line| line.starts_with(&comment));
    let start = line_start - comments.map(str::len).sum::<usize>();

    let deeper = format!("{indentation} ");
    let (mut end, mut scanned) = (line_start, line_start);
    for line in text[line_start..].split_inclusive('\n') {
        let is_inside = scanned == line_start || line.starts_with(&deeper);
        scanned += line.len();
        match (line.trim().is_empty(), is_inside) {
            (true, _) => {}
            (false, true) => end = scanned,
            (false, false) => break,
        }
    }
    Some((start..end, indentation))
}

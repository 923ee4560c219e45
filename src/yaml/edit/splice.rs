//! The bytes to change for each kind of edit, in block style and in flow style.

use std::ops::Range;

use serde_json::Value as Json;

use super::cursor::Cursor;
use crate::yaml::scan::Scan;
use crate::yaml::write;

/// Bytes, and the text that replaces them. An edit's splices are in the order of the file.
pub struct Splice {
    pub range: Range<usize>,
    pub new: String,
}

/// Where in a collection a new member goes.
#[derive(Clone, Copy, PartialEq)]
pub enum End {
    First,
    Last,
}

impl Splice {
    pub fn replace(range: Range<usize>, new: impl Into<String>) -> Self {
        Self {
            range,
            new: new.into(),
        }
    }

    fn insert(at: usize, new: impl Into<String>) -> Self {
        Self::replace(at..at, new)
    }

    fn delete(range: Range<usize>) -> Self {
        Self::replace(range, "")
    }
}

pub fn rename(at: &Cursor, name: &str) -> Option<Vec<Splice>> {
    let key = at.key()?;
    let new = write::quoted_like(&at.text[key.clone()], name).unwrap_or_else(|| write::key(name));
    Some(vec![Splice::replace(key, new)])
}

pub fn replace(at: &Cursor, value: &Json) -> Vec<Splice> {
    if at.parent.is_none() {
        return vec![replace_document(at, value)];
    }
    // The text of a `|` or `>` block may start with a quote, and is still not quoted.
    let is_literal = !at.in_flow && at.text.after_word(at.head_end(), &['|', '>']).is_some();
    let quoted = value
        .as_str()
        .and_then(|new| write::quoted_like(at.written(), new));
    let splice = match quoted {
        Some(quoted) if !is_literal => Splice::replace(at.range(), quoted),
        _ if at.in_flow => replace_in_flow(at, value),
        _ => replace_in_block(at, value),
    };
    vec![splice]
}

fn replace_document(at: &Cursor, value: &Json) -> Splice {
    let new = write::document(value);
    let has_value = !(at.node.is_null() && at.range().is_empty());
    if has_value {
        return Splice::replace(at.range(), new.trim_end());
    }
    // The file may still hold comments.
    let lacks_line_end = !at.text.is_empty() && !at.text.ends_with('\n');
    let gap = if lacks_line_end { "\n" } else { "" };
    Splice::insert(at.text.len(), format!("{gap}{new}"))
}

fn replace_in_flow(at: &Cursor, value: &Json) -> Splice {
    if !at.range().is_empty() {
        return Splice::replace(at.range(), write::flow(value));
    }
    // The value was left out, perhaps with its colon: `{a, b: }`.
    let head = at.head_end();
    let key_end = at.key().map_or(head, |key| key.end);
    Splice::replace(key_end..head, format!(": {}", write::flow(value)))
}

/// A comment beside the old value stays on the line of the key or dash.
fn replace_in_block(at: &Cursor, value: &Json) -> Splice {
    let text = at.text;
    let head = at.head_end();
    let column = text.column(at.member_start());
    let new = if text[..head].ends_with('-') {
        at.indent.after_dash(value, column)
    } else {
        at.indent.after_key(value, column, text.column(head))
    };
    let (first_line, below) = new.split_at(new.find('\n').unwrap_or(new.len()));
    let end = at.range().end.max(head);
    let literal_header_end = text.after_word(head, &['|', '>']);
    let was_below = literal_header_end.is_some() || text.ends_line(head);
    let comment_start = if was_below {
        literal_header_end.unwrap_or(head)
    } else {
        end
    };
    // Spaces that align a column of one-line values stay.
    let start = if was_below || !below.is_empty() {
        head
    } else {
        text.skip_spaces(head) - 1
    };
    let comment = text.rest_of_line(comment_start);
    Splice::replace(
        start..text.line_end(end),
        format!("{first_line}{comment}{below}"),
    )
}

/// Adds a pair to this map, or without a key an item to this list.
pub fn add(at: &Cursor, key: Option<&str>, value: &Json, end: End) -> Vec<Splice> {
    // An item gets the quotes that the one before it has.
    let last_item = at
        .node
        .items()
        .last()
        .map_or("", |item| &at.text[item.span.range()]);
    let quoted = value
        .as_str()
        .and_then(|new| write::quoted_like(last_item, new));
    if at.is_flow() {
        let key = key.map(|key| write::key(key) + ": ").unwrap_or_default();
        let value = quoted.unwrap_or_else(|| write::flow(value));
        return add_in_flow(at, &(key + &value), end);
    }
    let column = at.text.column(at.range().start);
    let member = match (key, quoted) {
        (Some(key), _) => at.indent.pair(key, value, column),
        (None, Some(quoted)) => format!("- {quoted}"),
        (None, None) => format!("-{}", at.indent.after_dash(value, column)),
    };
    vec![add_in_block(at, &member, end)]
}

fn add_in_block(at: &Cursor, member: &str, end: End) -> Splice {
    let text = at.text;
    let start = at.range().start;
    let column = text.column(start);
    if end == End::First {
        // The remarks above the present first member stay with it.
        let top = if text.starts_line(start) {
            text.remarks_start(start) + column
        } else {
            start
        };
        return Splice::insert(top, format!("{member}\n{:column$}", ""));
    }
    // Where blank lines part the members, the new one gets one too.
    let last = at.last_member().map_or(start, |last| last.member_start());
    let is_spaced = last > start && has_blank_line_above(text, text.remarks_start(last));
    let gap = if is_spaced { "\n" } else { "" };
    Splice::insert(
        text.member_end(at.range().end, column),
        format!("{gap}\n{:column$}{member}", ""),
    )
}

fn add_in_flow(at: &Cursor, member: &str, end: End) -> Vec<Splice> {
    let text = at.text;
    let inside = at.range().start + 1;
    let bracket = at.range().end - 1;
    let first = text.next_token(inside);
    if first == bracket {
        return vec![Splice::insert(inside, member)];
    }
    if end == End::First {
        let gap = if text.starts_line(first) {
            line_break_to(text.column(first))
        } else {
            " ".into()
        };
        return vec![Splice::insert(first, format!("{member},{gap}"))];
    }
    let last = at.last_member();
    let last_start = last.map_or(first, |last| last.member_start());
    let last_end = text.last_token_end(last.map_or(inside, |last| last.range().end)..bracket);
    // A list with a trailing comma keeps one.
    let (comma_before, comma_after) = if text[..last_end].ends_with(',') {
        ("", ",")
    } else {
        (",", "")
    };
    if !text.starts_line(last_start) {
        return vec![Splice::insert(
            last_end,
            format!("{comma_before} {member}{comma_after}"),
        )];
    }
    // One member a line. A comment after the last one stays on that one's line.
    let line_end = if text.ends_line(last_end) {
        text.line_end(last_end)
    } else {
        last_end
    };
    let line = format!(
        "{}{member}{comma_after}",
        line_break_to(text.column(last_start))
    );
    vec![
        Splice::insert(last_end, comma_before),
        Splice::insert(line_end, line),
    ]
}

pub fn remove(at: &Cursor) -> Option<Vec<Splice>> {
    let text = at.text;
    let parent = at.parent?.node;
    let start = at.member_start();
    let value_end = at.range().end.max(at.head_end());
    if at.in_flow {
        return Some(vec![Splice::delete(extent_in_flow(text, start, value_end))]);
    }
    let column = text.column(start);
    let end = text.member_end(value_end, column);
    let is_first = start == parent.span.range().start;
    let is_alone = is_first && value_end >= parent.span.range().end;
    let empty = if parent.is_map() { "{}" } else { "[]" };
    let follows_dash = !text.starts_line(start);
    if is_alone && (follows_dash || at.grandparent.is_none()) {
        return Some(vec![Splice::replace(start..end, empty)]);
    }
    if follows_dash {
        // The next member moves up beside the dash.
        let next = text.len() - text[end..].trim_start().len();
        return Some(vec![Splice::delete(start..next)]);
    }
    let mut lines = lines_with_remarks(text, start, end);
    if is_alone {
        // With nothing below it, the parent's key would be null.
        let holder = Cursor {
            node: parent,
            parent: at.grandparent,
            ..*at
        };
        return Some(vec![
            Splice::insert(holder.head_end(), format!(" {empty}")),
            Splice::delete(lines),
        ]);
    }
    // One of the blank lines around it goes too.
    let is_last = end >= parent.span.range().end;
    let is_blank_below = lines.end < text.len() && text.rest_of_line(lines.end).trim().is_empty();
    if has_blank_line_above(text, lines.start) && (is_blank_below || is_last) {
        lines.start = text.line_start(lines.start - 1);
    } else if is_blank_below && is_first {
        lines.end = text.next_line(lines.end);
    }
    Some(vec![Splice::delete(lines)])
}

/// Takes out all the lines of a collection in block style.
pub fn clear(at: &Cursor) -> Vec<Splice> {
    let Range { start, end } = at.range();
    let end = at.text.member_end(end, at.text.column(start));
    vec![Splice::delete(lines_with_remarks(at.text, start, end))]
}

/// The lines of a member in block style, and the remarks above it that are about it alone.
/// Those that also head the next member stay, and so do those that head the file.
fn lines_with_remarks(text: &str, start: usize, end: usize) -> Range<usize> {
    let next = text.next_line(end);
    let is_followed =
        next > end && !text.ends_line(next) && text.indentation(next) == text.column(start);
    let remarks = text.remarks_start(start);
    let top = if is_followed || remarks == 0 {
        start
    } else {
        remarks
    };
    text.whole_lines(top..end)
}

/// A member with one of its commas, or its lines if it has them to itself.
fn extent_in_flow(text: &str, start: usize, end: usize) -> Range<usize> {
    let after_comma = text.after(end, ',');
    let end = after_comma.unwrap_or(end);
    let before = text[..start].trim_end_matches([' ', '\t']);
    if text.starts_line(start) && text.ends_line(end) {
        text.whole_lines(start..end)
    } else if after_comma.is_some() && text.ends_line(end) {
        before.len()..end
    } else if after_comma.is_some() {
        start..text.skip_spaces(end)
    } else if before.ends_with(',') {
        before.len() - 1..end
    } else {
        start..end
    }
}

fn has_blank_line_above(text: &str, line_start: usize) -> bool {
    let above = text[..line_start].strip_suffix('\n');
    above.is_some_and(|above| above[above.line_start(above.len())..].trim().is_empty())
}

fn line_break_to(column: usize) -> String {
    format!("\n{:column$}", "")
}

//! The bytes to change for each kind of edit, in block style and in flow style.

use std::ops::Range;

use serde_json::Value as Json;

use crate::yaml::scan::Scan;
use crate::yaml::write::{self, Indent};
use crate::yaml::{Node, Value};

/// Bytes, and the text that takes their place. An edit's splices are in the order of the file.
pub type Splice = (Range<usize>, String);

#[derive(Clone, Copy)]
pub struct Place<'a> {
    text: &'a str,
    indent: Indent,
    pub node: &'a Node,
    /// The collection that holds the node, and the node's position in it.
    pub parent: Option<(&'a Node, usize)>,
    grandparent: Option<(&'a Node, usize)>,
    in_flow: bool,
}

impl<'a> Place<'a> {
    pub fn top(text: &'a str, indent: Indent, node: &'a Node) -> Self {
        Self {
            text,
            indent,
            node,
            parent: None,
            grandparent: None,
            in_flow: false,
        }
    }

    pub fn enter(&self, position: usize, node: &'a Node) -> Self {
        let (parent, in_flow) = (Some((self.node, position)), self.in_flow || self.is_flow());
        Self {
            node,
            parent,
            grandparent: self.parent,
            in_flow,
            ..*self
        }
    }

    pub fn written(&self) -> &str {
        &self.text[self.node.span.range()]
    }

    pub fn is_flow(&self) -> bool {
        self.text[self.node.span.range().start..].starts_with(['[', '{'])
    }

    /// Whether this is a collection whose entries can be edited one by one: not an alias, `{}`,
    /// `[]`, or the map without braces in `[a: b]`.
    pub fn is_open(&self) -> bool {
        let from_here = &self.text[self.node.span.range().start..];
        matches!(self.node.value, Value::Map(_) | Value::List(_))
            && !["*", "{}", "[]"]
                .iter()
                .any(|start| from_here.starts_with(start))
            && (self.is_flow() || !self.in_flow)
    }

    pub fn rename(&self, name: &str) -> Option<Vec<Splice>> {
        let key = self.key()?;
        let new =
            write::quoted_like(&self.text[key.clone()], name).unwrap_or_else(|| write::key(name));
        Some(vec![(key, new)])
    }

    pub fn replace(&self, value: &Json) -> Vec<Splice> {
        let (text, old) = (self.text, self.node.span.range());
        if self.parent.is_none() {
            let is_empty = self.node.is_null() && old.is_empty();
            let gap = if is_empty && !text.is_empty() && !text.ends_with('\n') {
                "\n"
            } else {
                ""
            };
            let new = write::document(value);
            return vec![match is_empty {
                true => (text.len()..text.len(), format!("{gap}{new}")),
                false => (old, new.trim_end().to_owned()),
            }];
        }
        let head = self.head_end();
        let is_literal = !self.in_flow && text.after_word(head, &['|', '>']).is_some();
        if let Some(new) = value
            .as_str()
            .and_then(|new| write::quoted_like(self.written(), new))
            && !is_literal
        {
            return vec![(old, new)];
        }
        if self.in_flow {
            return vec![match old.is_empty() {
                true => (
                    self.key().map_or(head, |key| key.end)..head,
                    format!(": {}", write::flow(value)),
                ),
                false => (old, write::flow(value)),
            }];
        }
        let column = text.column(self.entry_start());
        let new = match text[..head].ends_with('-') {
            true => self.indent.after_dash(value, column),
            false => self.indent.after_key(value, column, text.column(head)),
        };
        let (line, below) = new.split_at(new.find('\n').unwrap_or(new.len()));
        let end = old.end.max(head);
        let (gap, comment) = match text.after_word(head, &['|', '>']) {
            Some(header_end) => (head, header_end),
            None if text.ends_line(head) => (head, head),
            // Spaces that align a column of values stay.
            None if below.is_empty() => (text.skip_spaces(head) - 1, end),
            None => (head, end),
        };
        vec![(
            gap..text.line_end(end),
            format!("{line}{}{below}", text.rest_of_line(comment)),
        )]
    }

    /// Adds a pair to this map, or without a key an item to this list.
    pub fn add(&self, key: Option<&str>, value: &Json, first: bool) -> Vec<Splice> {
        let (text, span) = (self.text, self.node.span.range());
        let last_item = self
            .node
            .items()
            .last()
            .map_or("", |item| &text[item.span.range()]);
        let quoted = value
            .as_str()
            .and_then(|new| write::quoted_like(last_item, new));
        if self.is_flow() {
            let key = key.map(|key| write::key(key) + ": ").unwrap_or_default();
            return self.add_in_flow(key + &quoted.unwrap_or_else(|| write::flow(value)), first);
        }
        let column = text.column(span.start);
        let entry = match (key, quoted) {
            (Some(key), _) => self.indent.pair(key, value, column),
            (None, Some(quoted)) => format!("- {quoted}"),
            (None, None) => format!("-{}", self.indent.after_dash(value, column)),
        };
        if first {
            let at = if text.starts_line(span.start) {
                text.remarks_start(span.start) + column
            } else {
                span.start
            };
            return vec![insert(at, format!("{entry}\n{:column$}", ""))];
        }
        let last = self
            .last_entry()
            .map_or(span.start, |last| last.entry_start());
        let is_spaced = last > span.start && self.has_blank_line_above(text.remarks_start(last));
        let gap = if is_spaced { "\n" } else { "" };
        vec![insert(
            text.entry_end(span.end, column),
            format!("{gap}\n{:column$}{entry}", ""),
        )]
    }

    fn add_in_flow(&self, entry: String, first: bool) -> Vec<Splice> {
        let (text, span) = (self.text, self.node.span.range());
        let (inside, close) = (span.start + 1, span.end - 1);
        let start = text.next_token(inside);
        if start == close {
            return vec![insert(inside, entry)];
        }
        if first {
            let gap = if text.starts_line(start) {
                format!("\n{:1$}", "", text.column(start))
            } else {
                " ".into()
            };
            return vec![insert(start, format!("{entry},{gap}"))];
        }
        let last = self.last_entry();
        let end =
            text.last_token_end(last.map_or(inside, |last| last.node.span.range().end)..close);
        let last_start = last.map_or(start, |last| last.entry_start());
        let (comma, trailing) = if text[..end].ends_with(',') {
            ("", ",")
        } else {
            (",", "")
        };
        if !text.starts_line(last_start) {
            return vec![insert(end, format!("{comma} {entry}{trailing}"))];
        }
        let line = format!("\n{:1$}{entry}{trailing}", "", text.column(last_start));
        vec![
            insert(end, comma.into()),
            insert(
                if text.ends_line(end) {
                    text.line_end(end)
                } else {
                    end
                },
                line,
            ),
        ]
    }

    pub fn remove(&self) -> Option<Vec<Splice>> {
        let (text, (parent, _)) = (self.text, self.parent?);
        let (start, end) = (
            self.entry_start(),
            self.node.span.range().end.max(self.head_end()),
        );
        if self.in_flow {
            return Some(vec![(self.extent_in_flow(start, end), String::new())]);
        }
        let column = text.column(start);
        let is_alone = start == parent.span.range().start && end >= parent.span.range().end;
        let empty = if parent.is_map() { "{}" } else { "[]" };
        let end = text.entry_end(end, column);
        if !text.starts_line(start) || is_alone && self.grandparent.is_none() {
            // It shares its line with a dash, or is all that the file holds.
            let below = text.len() - text[end..].trim_start().len();
            return Some(vec![if is_alone {
                (start..end, empty.into())
            } else {
                (start..below, String::new())
            }]);
        }
        // A remark that also heads the next entry stays, and so does the one that heads the file.
        let next = text.next_line(end);
        let heads_more = next > end && !text.ends_line(next) && text.indentation(next) == column;
        let top = text.remarks_start(start);
        let mut lines = text.whole_lines(if heads_more || top == 0 { start } else { top }..end);
        if is_alone {
            let holder = Self {
                node: parent,
                parent: self.grandparent,
                ..*self
            };
            return Some(vec![
                insert(holder.head_end(), format!(" {empty}")),
                (lines, String::new()),
            ]);
        }
        let is_last = end >= parent.span.range().end;
        let is_blank_below =
            lines.end < text.len() && text.rest_of_line(lines.end).trim().is_empty();
        if self.has_blank_line_above(lines.start) && (is_blank_below || is_last) {
            lines.start = text.line_start(lines.start - 1);
        } else if is_blank_below && start == parent.span.range().start {
            lines.end = text.next_line(lines.end);
        }
        Some(vec![(lines, String::new())])
    }

    /// An entry with one of its commas, or its lines if it has them to itself.
    fn extent_in_flow(&self, start: usize, end: usize) -> Range<usize> {
        let text = self.text;
        let comma = text.after(end, ',');
        let end = comma.unwrap_or(end);
        let before = text[..start].trim_end_matches([' ', '\t']);
        match (text.starts_line(start), text.ends_line(end), comma) {
            (true, true, _) => text.whole_lines(start..end),
            (false, true, Some(_)) => before.len()..end,
            (_, _, Some(_)) => start..text.skip_spaces(end),
            (false, _, None) if before.ends_with(',') => before.len() - 1..end,
            _ => start..end,
        }
    }

    fn key(&self) -> Option<Range<usize>> {
        let (parent, position) = self.parent?;
        Some(parent.all_pairs().get(position)?.span.range())
    }

    fn last_entry(&self) -> Option<Self> {
        let node = self.node.items().last().or(self
            .node
            .all_pairs()
            .last()
            .map(|pair| &pair.value))?;
        let position = self.node.items().len() + self.node.all_pairs().len() - 1;
        self.node
            .span
            .contains(node.span)
            .then(|| self.enter(position, node))
    }

    /// Where the node's key, dash or anchor starts.
    fn entry_start(&self) -> usize {
        let Some((parent, position)) = self.parent else {
            return self.node.span.range().start;
        };
        let (text, open) = (self.text, parent.span.range().start);
        match (self.key(), position.checked_sub(1)) {
            (Some(key), _) => key.start,
            (None, None) if self.in_flow => text.next_token(open + 1),
            (None, None) => open,
            (None, Some(before)) => {
                let end = parent.items()[before].span.range().end;
                text.next_token(text.after(end, ',').unwrap_or(end))
            }
        }
    }

    /// The end of the colon or dash, or of the anchor after it.
    fn head_end(&self) -> usize {
        let mark = match self.key() {
            Some(key) => self.text.after(key.end, ':').unwrap_or(key.end),
            None => self
                .text
                .after(self.entry_start(), '-')
                .unwrap_or(self.entry_start()),
        };
        self.text
            .after_word(mark, &['&'])
            .filter(|_| !self.in_flow)
            .unwrap_or(mark)
    }

    fn has_blank_line_above(&self, line_start: usize) -> bool {
        let above = self.text[..line_start].strip_suffix('\n');
        above.is_some_and(|above| above[above.line_start(above.len())..].trim().is_empty())
    }
}

fn insert(at: usize, text: String) -> Splice {
    (at..at, text)
}

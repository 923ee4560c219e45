//! A text under edit: finds where each edit belongs, and chooses the splices that make it.

use std::collections::HashSet;

use serde_json::Value as Json;

use super::action::{Edit, YamlEdit};
use super::cursor::Cursor;
use super::meaning::{change, plain};
use super::splice::{self, End, Splice};
use super::tree::Tree;
use crate::diagnostic::Diagnostics;
use crate::yaml::node::Node;
use crate::yaml::parse::parse;
use crate::yaml::scan::Scan;
use crate::yaml::write::{self, Indent};

pub struct EditedText {
    text: String,
    /// The end of the text, last piece first. No edit of this round reads it, and so no splice
    /// has to move it.
    set_aside: Vec<String>,
    tree: Tree,
    /// The text has changed from this offset on since it was parsed. Spans before it still hold.
    stale_from: u32,
    line_end: &'static str,
    indent: Indent,
}

impl EditedText {
    pub fn new(text: &str, root: &Node) -> Self {
        let is_crlf = text
            .split_once('\n')
            .is_some_and(|(line, _)| line.ends_with('\r'));
        Self {
            text: text.to_owned(),
            set_aside: Vec::new(),
            tree: Tree::new(root.clone()),
            stale_from: u32::MAX,
            line_end: if is_crlf { "\r\n" } else { "\n" },
            indent: indent_of(text, root).unwrap_or_default(),
        }
    }

    pub fn root(&self) -> &Node {
        &self.tree.root
    }

    pub fn into_text(self) -> String {
        self.text
    }

    /// The edits must come last first. Each round makes those whose spans still hold, and parses
    /// the text once for the rest, so a thousand edits take a few parses and not a thousand.
    pub fn make_all(&mut self, mut edits: Vec<&Edit>) -> Option<()> {
        while !edits.is_empty() {
            let mut waiting = Vec::new();
            let mut queue = edits.into_iter().peekable();
            while let Some(edit) = queue.next() {
                let Some((cursor, rest)) = self.locate(edit) else {
                    waiting.push(edit);
                    continue;
                };
                let start = cursor.node.span.start;
                let mut splices = self.splices(&cursor, rest, &edit.action)?;
                // The first new key would make a map stale, so it gains them all at once.
                if is_new_last_key(&cursor, rest, &edit.action) {
                    let mut keys = HashSet::from([&rest[0]]);
                    while let Some(&next) = queue.peek()
                        && let Some((at, rest)) = self.locate(next)
                        && std::ptr::eq(at.node, cursor.node)
                        && is_new_last_key(&at, rest, &next.action)
                    {
                        queue.next();
                        if keys.insert(&rest[0]) {
                            splices.extend(self.splices(&at, rest, &next.action)?);
                        } else {
                            waiting.push(next);
                        }
                    }
                }
                self.stale_from = self.stale_from.min(start);
                self.splice(joined(splices))?;
                self.set_end_aside();
            }
            self.reparse()?;
            edits = waiting;
        }
        Some(())
    }

    fn splice(&mut self, splices: Vec<Splice>) -> Option<()> {
        for Splice { range, new } in splices.into_iter().rev() {
            self.text.get(range.clone())?;
            self.stale_from = self.stale_from.min(range.start as u32);
            self.text
                .replace_range(range, &new.replace('\n', self.line_end));
        }
        Some(())
    }

    /// An edit before the stale text looks no further than the next member, past any comments.
    fn set_end_aside(&mut self) {
        const LINES_IN_SIGHT: usize = 3;
        let mut end = self.stale_from as usize;
        for _ in 0..LINES_IN_SIGHT {
            end = self.text.next_line(self.text.next_token(end));
        }
        self.set_aside.push(self.text.split_off(end));
    }

    fn reparse(&mut self) -> Option<()> {
        self.text.extend(self.set_aside.drain(..).rev());
        let mut problems = Diagnostics::default();
        self.tree = Tree::new(parse(&self.text, 0, &mut problems)?);
        self.stale_from = u32::MAX;
        (!problems.has_errors()).then_some(())
    }

    /// The last node on the edit's path that is written there, and the steps that are left.
    /// `None` if the edit would read text that has changed.
    fn locate<'a>(&'a self, edit: &'a Edit) -> Option<(Cursor<'a>, &'a [String])> {
        let mut cursor = Cursor::top(&self.text, self.indent, &self.tree.root);
        let mut rest = &edit.path[..];
        loop {
            if cursor.node.span.start >= self.stale_from {
                return None;
            }
            let Some((step, deeper)) = rest.split_first() else {
                break;
            };
            match self.tree.child(cursor.node, step) {
                Some(child) if cursor.is_open() && child.is_written_in(cursor.node) => {
                    cursor = cursor.enter(child.position, child.node);
                    rest = deeper;
                }
                _ => break,
            }
        }
        (read_until(&cursor, &edit.action) < self.stale_from).then_some((cursor, rest))
    }

    /// `rest` is the part of the edit's path that is not written below the cursor.
    fn splices(&self, cursor: &Cursor, rest: &[String], action: &YamlEdit) -> Option<Vec<Splice>> {
        let Some((key, below)) = rest.split_first() else {
            return match action {
                YamlEdit::Remove => splice::remove(cursor),
                YamlEdit::Clear if cursor.is_open() && !cursor.is_flow() => {
                    Some(splice::clear(cursor))
                }
                YamlEdit::RenameKey(name) => splice::rename(cursor, name),
                YamlEdit::Append(item) if cursor.is_open() => {
                    Some(splice::add(cursor, None, item, End::Last))
                }
                _ => replace_whole(cursor, rest, action),
            };
        };
        // A key that is written in this map can add a value, or hide one that `<<` merges in.
        // It cannot take away or rename a key that is merged in.
        let changes_key_itself =
            below.is_empty() && matches!(action, YamlEdit::Remove | YamlEdit::RenameKey(_));
        let is_alias = cursor.written().starts_with('*');
        if cursor.node.is_map() && !changes_key_itself && (cursor.is_open() || is_alias) {
            let merged_in = self.tree.child(cursor.node, key);
            let mut value = merged_in.map_or(Json::Null, |child| plain(child.node));
            change(&mut value, below, action)?;
            if is_alias {
                let pair = format!("{}: {}", write::key(key), write::flow(&value));
                let merge = format!("{{<<: {}, {pair}}}", cursor.written());
                return Some(vec![Splice::replace(cursor.range(), merge)]);
            }
            let goes_first = below.is_empty() && matches!(action, YamlEdit::SetFirst(_));
            let end = if goes_first { End::First } else { End::Last };
            return Some(splice::add(cursor, Some(key), &value, end));
        }
        if matches!(action, YamlEdit::SetInStyle(_)) && cursor.written() == "{}" {
            let mut value = Json::Null;
            change(&mut value, rest, action)?;
            return Some(vec![Splice::replace(cursor.range(), write::flow(&value))]);
        }
        // Writing the whole map out would cut it off from its anchor, and lose its comments.
        if cursor.is_open() {
            return None;
        }
        replace_whole(cursor, rest, action)
    }
}

/// Whether the edit adds a pair to the end of a map in block style.
fn is_new_last_key(cursor: &Cursor, rest: &[String], action: &YamlEdit) -> bool {
    let goes_last = match action {
        YamlEdit::Set(_) | YamlEdit::SetInStyle(_) => !rest.is_empty(),
        YamlEdit::SetFirst(_) => rest.len() > 1,
        _ => false,
    };
    goes_last && cursor.node.is_map() && cursor.is_open() && !cursor.is_flow()
}

/// Makes one of the insertions at one offset.
fn joined(mut splices: Vec<Splice>) -> Vec<Splice> {
    splices.dedup_by(|next, first| {
        let is_same_spot = next.range.is_empty() && next.range == first.range;
        if is_same_spot {
            first.new.push_str(&next.new);
        }
        is_same_spot
    });
    splices
}

fn replace_whole(cursor: &Cursor, rest: &[String], action: &YamlEdit) -> Option<Vec<Splice>> {
    let mut value = plain(cursor.node);
    change(&mut value, rest, action)?;
    Some(splice::replace(cursor, &value))
}

/// The end of the text that an action at the cursor depends on.
fn read_until(cursor: &Cursor, action: &YamlEdit) -> u32 {
    match cursor.parent {
        // A removal must know whether anything follows. In a map, the next pair shows that.
        // In a list it renumbers the later items, so their edits must all be made first.
        Some(parent) if *action == YamlEdit::Remove => {
            match parent.node.all_pairs().get(parent.position + 1) {
                Some(next) => next.value.span.end,
                None => parent.node.span.end,
            }
        }
        _ => cursor.node.span.end,
    }
}

/// The file's own indentation, as its first nested block map shows it.
fn indent_of(text: &str, root: &Node) -> Option<Indent> {
    let maps = root.pairs().filter(|pair| pair.value.is_map());
    let nested = maps
        .map(|pair| pair.value.span.range().start)
        .find(|&at| text.starts_line(at))?;
    let width = text
        .column(nested)
        .saturating_sub(text.column(root.span.range().start));
    (width > 0).then_some(Indent(width))
}

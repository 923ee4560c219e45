//! A node in its text: what holds it, and where its key, dash or anchor stands.
//!
//! Here a member is one pair of a map or one item of a list, with its key or dash.

use std::ops::Range;

use crate::yaml::node::{Node, Value};
use crate::yaml::scan::Scan;
use crate::yaml::write::Indent;

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub text: &'a str,
    pub indent: Indent,
    pub node: &'a Node,
    pub parent: Option<Holder<'a>>,
    pub grandparent: Option<Holder<'a>>,
    /// Whether the node stands inside `[]` or `{}`.
    pub in_flow: bool,
}

/// A collection, and the position in it of the member that leads to the cursor.
#[derive(Clone, Copy)]
pub struct Holder<'a> {
    pub node: &'a Node,
    pub position: usize,
}

impl<'a> Cursor<'a> {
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
        Self {
            node,
            parent: Some(Holder {
                node: self.node,
                position,
            }),
            grandparent: self.parent,
            in_flow: self.in_flow || self.is_flow(),
            ..*self
        }
    }

    pub fn range(&self) -> Range<usize> {
        self.node.span.range()
    }

    pub fn written(&self) -> &str {
        &self.text[self.range()]
    }

    pub fn is_flow(&self) -> bool {
        self.text[self.range().start..].starts_with(['[', '{'])
    }

    /// Whether this is a collection whose members can be edited one by one: not an alias, `{}`,
    /// `[]`, or the map without braces in `[a: b]`.
    pub fn is_open(&self) -> bool {
        let from_here = &self.text[self.range().start..];
        let is_collection = matches!(self.node.value, Value::Map(_) | Value::List(_));
        let has_no_members = ["*", "{}", "[]"]
            .iter()
            .any(|start| from_here.starts_with(start));
        let lacks_braces = self.in_flow && !self.is_flow();
        is_collection && !has_no_members && !lacks_braces
    }

    /// The node's key, if a map holds it.
    pub fn key(&self) -> Option<Range<usize>> {
        let parent = self.parent?;
        Some(parent.node.all_pairs().get(parent.position)?.span.range())
    }

    /// The last member of this collection, unless `<<` brings it in.
    pub fn last_member(&self) -> Option<Self> {
        let (items, pairs) = (self.node.items(), self.node.all_pairs());
        let last = items.last().or(pairs.last().map(|pair| &pair.value))?;
        let position = items.len() + pairs.len() - 1;
        self.node
            .span
            .contains(last.span)
            .then(|| self.enter(position, last))
    }

    /// Where the node's key, dash or anchor starts.
    pub fn member_start(&self) -> usize {
        let Some(parent) = self.parent else {
            return self.range().start;
        };
        if let Some(key) = self.key() {
            return key.start;
        }
        if let Some(previous) = parent.node.items()[..parent.position].last() {
            let end = previous.span.range().end;
            return self
                .text
                .next_token(self.text.after(end, ',').unwrap_or(end));
        }
        let opening = parent.node.span.range().start;
        if self.in_flow {
            self.text.next_token(opening + 1)
        } else {
            opening
        }
    }

    /// The end of the colon or dash before the node, or of the anchor after that.
    pub fn head_end(&self) -> usize {
        let after_mark = match self.key() {
            Some(key) => self.text.after(key.end, ':').unwrap_or(key.end),
            None => {
                let start = self.member_start();
                self.text.after(start, '-').unwrap_or(start)
            }
        };
        if self.in_flow {
            return after_mark;
        }
        self.text
            .after_word(after_mark, &['&'])
            .unwrap_or(after_mark)
    }
}

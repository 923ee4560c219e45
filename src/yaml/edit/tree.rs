//! Finds the node that a path names, and the path that leads to a span.

use std::cell::RefCell;
use std::collections::HashMap;

use smol_str::SmolStr;

use crate::source::Span;
use crate::yaml::node::{Node, Pair};

/// A map with more keys than this gets an index, so that an edit to each key stays linear.
const FEW_KEYS: usize = 32;

/// A document to look paths up in.
pub struct Tree {
    pub root: Node,
    /// The position of each key in the large maps that were searched, by the map's address in memory.
    indexes: RefCell<HashMap<*const Pair, HashMap<SmolStr, usize>>>,
}

/// A value of a map, or an item of a list.
#[derive(Clone, Copy)]
pub struct Child<'a> {
    pub position: usize,
    /// The span of its key, or of the item itself.
    pub head: Span,
    pub node: &'a Node,
}

impl Tree {
    pub fn new(root: Node) -> Self {
        Self {
            root,
            indexes: RefCell::default(),
        }
    }

    /// `parent` must be a node of this tree.
    pub fn child<'a>(&self, parent: &'a Node, step: &str) -> Option<Child<'a>> {
        let pairs = parent.all_pairs();
        let position = if pairs.is_empty() {
            step.parse().ok()?
        } else if pairs.len() <= FEW_KEYS {
            pairs.iter().position(|pair| &*pair.key == step)?
        } else {
            let mut indexes = self.indexes.borrow_mut();
            let index = indexes
                .entry(pairs.as_ptr())
                .or_insert_with(|| pairs.iter().map(|pair| pair.key.clone()).zip(0..).collect());
            *index.get(step)?
        };
        child_at(parent, position)
    }

    /// The child at each step of a path, as far as the path exists.
    pub fn follow(&self, path: &[String]) -> Vec<Child<'_>> {
        let mut found = Vec::new();
        let mut node = &self.root;
        for step in path {
            let Some(child) = self.child(node, step) else {
                break;
            };
            node = child.node;
            found.push(child);
        }
        found
    }
}

impl Child<'_> {
    /// False for what an alias or `<<` brings into the parent.
    pub fn is_written_in(&self, parent: &Node) -> bool {
        parent.span.contains(self.head)
    }

    /// Its step in a path.
    pub fn step(&self, parent: &Node) -> String {
        match parent.all_pairs().get(self.position) {
            Some(pair) => pair.key.to_string(),
            None => self.position.to_string(),
        }
    }
}

pub fn children(parent: &Node) -> impl Iterator<Item = Child<'_>> {
    (0..).map_while(|position| child_at(parent, position))
}

fn child_at(parent: &Node, position: usize) -> Option<Child<'_>> {
    if let Some(pair) = parent.all_pairs().get(position) {
        return Some(Child {
            position,
            head: pair.span,
            node: &pair.value,
        });
    }
    let item = parent.items().get(position)?;
    Some(Child {
        position,
        head: item.span,
        node: item,
    })
}

/// The path of the key or value that is written at `span`.
pub fn path_to(root: &Node, span: Span) -> Option<Vec<String>> {
    let mut path = Vec::new();
    let mut parent = root;
    loop {
        let child = children(parent)
            .filter(|child| child.is_written_in(parent))
            .find(|child| child.head == span || child.node.span.contains(span))?;
        path.push(child.step(parent));
        if child.head == span || child.node.span == span {
            return Some(path);
        }
        parent = child.node;
    }
}

//! Items of needed stacks, copied into the stack that links to them.
//!
//! A link is then a number, whichever stack it leads to, and a kind checks a network of a needed
//! stack just as it does one of its own.

use std::collections::HashMap;

use super::item::{Borrowed, Item};
use super::stack::Stack;
use crate::hcl::LINK_START;
use crate::yaml::{Node, Type, Value};

/// Numbers what one stack borrows, after its own items.
pub(super) struct Borrower {
    first_link: usize,
    /// By the index of the stack and that of its item.
    links: HashMap<(usize, usize), usize>,
}

impl Borrower {
    pub fn new(stack: &Stack) -> Self {
        Self {
            first_link: stack.items.len(),
            links: HashMap::new(),
        }
    }

    pub fn link(&mut self, stack: usize, item: usize) -> usize {
        let next = self.first_link + self.links.len();
        *self.links.entry((stack, item)).or_insert(next)
    }

    /// The copies, in the order of their links. The lenders' values must be worked out by now.
    pub fn copies(self, own: &Stack, stacks: &[Stack]) -> Vec<Borrowed> {
        let mut sources: Vec<_> = self.links.into_iter().collect();
        sources.sort_by_key(|(_, link)| *link);
        sources
            .into_iter()
            .map(|((stack, index), _)| Borrowed {
                stack,
                index,
                item: copy(&stacks[stack], index, own),
            })
            .collect()
    }
}

fn copy(lender: &Stack, index: usize, own: &Stack) -> Item {
    let item = &lender.items[index];
    let id = &lender.places[item.place].id;
    // Only a `{ref}` reaches a place that the borrower lacks, and no kind looks at its item.
    let place = own.places.iter().position(|place| place.id == *id);
    Item {
        place: place.unwrap_or_default(),
        fields: without_links(&item.fields),
        ..item.clone()
    }
}

/// The lender's links are numbers that mean something else to the borrower.
fn without_links(node: &Node) -> Node {
    match &node.value {
        Value::Scalar(text, Type::Link(_)) => node.with(Value::Scalar(text.clone(), Type::Text)),
        Value::Scalar(code, Type::Code) if code.contains(LINK_START) => {
            node.with(Node::code("null").value)
        }
        _ => node.map_children(|_, child| without_links(child)),
    }
}

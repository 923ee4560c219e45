//! Counts what an inventory expands to, so that too much is refused before it is made.

use crate::diagnostic::{Code, Diagnostics, error};
use crate::limits;
use crate::schema::Kind;
use crate::source::Span;
use crate::yaml::{Node, Pair};

/// What the whole project has used of its limits.
#[derive(Default)]
pub(super) struct Budget {
    items: usize,
    bytes: usize,
}

impl Budget {
    /// One item of a kind, with its members.
    pub fn spend_on(
        &mut self,
        kind: &Kind,
        fields: &Node,
        span: Span,
        diagnostics: &mut Diagnostics,
    ) -> Option<()> {
        let mut items = 1;
        for member in &kind.members {
            let listed = fields.items_of(member).iter().map(combinations);
            items += listed.sum::<usize>() + fields.all_pairs_of(member).len();
        }
        self.spend(items, weight(fields), span, diagnostics)
    }

    /// `None` once the project is past a limit, which is then reported at `span`.
    pub fn spend(
        &mut self,
        items: usize,
        bytes: usize,
        span: Span,
        diagnostics: &mut Diagnostics,
    ) -> Option<()> {
        self.items += items;
        self.bytes += bytes;
        let excess = if self.items > limits::ITEMS {
            format!("{} sites and resources", limits::ITEMS)
        } else if self.bytes > limits::ITEM_BYTES {
            format!("{} MiB of values", limits::ITEM_BYTES >> 20)
        } else {
            return Some(());
        };
        let problem = error(
            Code::OverLimit,
            format!("with every copy at every site, the project has more than {excess}"),
        );
        diagnostics.push(problem.at(span).help("split it into several inventories"));
        None
    }
}

/// A member with lists in it, such as a rule, is a resource for each choice from them.
fn combinations(member: &Node) -> usize {
    let lengths = member.pairs().map(|pair| pair.value.items().len().max(1));
    lengths
        .fold(1, usize::saturating_mul)
        .min(limits::ITEMS + 1)
}

/// About the bytes that a value will take.
fn weight(node: &Node) -> usize {
    let mut bytes = 0;
    node.find(&mut |node| {
        bytes += size_of::<Pair>() + node.text().map_or(0, str::len);
        false
    });
    bytes
}

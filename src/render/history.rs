//! `moved` and `removed` blocks.

use crate::hcl::Block;
use crate::lock::{Fate, Located, StackRecord};
use crate::names::Address;

/// Chains stay chains: two moves to one address are an error in both engines.
pub(super) fn moved(record: &StackRecord) -> Vec<Block> {
    let mut blocks = Vec::new();
    let removed = record.removed.iter().map(Located::from);
    for (from, to) in record.live().chain(removed).flat_map(Located::moves) {
        blocks.push(moved_block(from.as_str(), to.as_str()));
    }
    blocks
}

pub(super) fn moved_block(from: &str, to: &str) -> Block {
    Block::new("moved", &[]).with("from", from).with("to", to)
}

pub(super) fn removed(record: &StackRecord) -> Vec<Block> {
    let mut blocks = Vec::new();
    for module in &record.forgotten_modules {
        blocks.push(removed_block(module, Fate::Forget));
    }
    for (address, resource) in &record.removed {
        match resource.fate {
            Some(Fate::Forget) if record.forgotten_modules.contains(&address.module()) => {}
            Some(fate @ (Fate::Forget | Fate::Destroy)) => {
                blocks.push(removed_block(address, fate))
            }
            Some(Fate::Lapse) | None => {}
        }
    }
    blocks
}

/// `lifecycle` is always written, since the engines disagree on what its absence means.
fn removed_block(from: &Address, fate: Fate) -> Block {
    let destroy = fate == Fate::Destroy;
    let lifecycle = Block::new("lifecycle", &[]).with("destroy", destroy.to_string());
    Block::new("removed", &[])
        .with("from", from.as_str())
        .with_block(lifecycle)
}

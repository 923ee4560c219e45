//! `moved` and `removed` blocks.

use crate::hcl::Block;
use crate::lock::{Fate, StackRecord};
use crate::names::Address;

/// Chains stay chains: two moves to one address are an error in both engines.
pub(super) fn moved(record: &StackRecord) -> Vec<Block> {
    let mut blocks = Vec::new();
    for (address, resource) in record.resources.iter().chain(&record.removed) {
        let destinations = resource.formerly.iter().skip(1).chain([address]);
        for (from, to) in resource.formerly.iter().zip(destinations) {
            blocks.push(
                Block::new("moved", &[])
                    .with("from", from.as_str())
                    .with("to", to.as_str()),
            );
        }
    }
    blocks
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

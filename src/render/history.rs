//! `moved` and `removed` blocks.

use crate::hcl::Block;
use crate::lock::{Fate, StackRecord};

/// Chains stay chains: two moves to one address are an error in both engines.
pub(super) fn moved(record: &StackRecord) -> Vec<Block> {
    let mut blocks = Vec::new();
    for (address, resource) in record.resources.iter().chain(&record.removed) {
        let destinations = resource.formerly.iter().skip(1).chain([address]);
        let moves = resource.formerly.iter().zip(destinations);
        blocks.extend(
            moves.map(|(from, to)| Block::new("moved", &[]).with("from", from).with("to", to)),
        );
    }
    blocks
}

/// `lifecycle` is always written, since the engines disagree on what its absence means.
pub(super) fn removed(record: &StackRecord) -> Vec<Block> {
    let block = |from: &str, destroy: bool| {
        Block::new("removed", &[])
            .with("from", from)
            .with_block(Block::new("lifecycle", &[]).with("destroy", destroy.to_string()))
    };
    let mut blocks: Vec<Block> = record
        .forgotten_modules
        .iter()
        .map(|module| block(module, false))
        .collect();
    for (address, resource) in &record.removed {
        match resource.fate {
            Some(Fate::Forget) if !record.forgotten_modules.contains(&address.module()) => {
                blocks.push(block(address, false))
            }
            Some(Fate::Destroy) => blocks.push(block(address, true)),
            _ => {}
        }
    }
    blocks
}

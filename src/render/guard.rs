//! The guard: one resource whose keys are the protected addresses.
//!
//! `prevent_destroy` goes with its block, but it does cover a key that leaves a block which stays.
//! So the state remembers what was protected, even when git takes the code and the lock back.

use super::history::moved_block;
use super::value;
use crate::hcl::{self, Block};
use crate::lock::{GUARD, Located, RELEASED, StackRecord};
use crate::names::Address;

const EXPLANATION: &str = "\
This lists what is protected, so that the state remembers it. It touches no cloud.
If a plan says \"Instance cannot be destroyed\" of one of its keys, that resource has left
the code with no approval, as by `git revert`, and would have been destroyed. Put it back in
the inventory, or say what is to happen to it: `scaffold generate --since REV`, where REV is
the git revision that was applied last.";

/// It is written even with no keys, since an empty list is how the last one's loss shows.
pub(super) fn blocks(record: &StackRecord) -> Vec<Block> {
    if !record.guard {
        return Vec::new();
    }
    let protected = record.live().filter(|resource| resource.protected);
    let keys = value::list(
        protected
            .map(|it| hcl::quote(it.address.as_str()))
            .collect(),
    );
    let lifecycle = Block::new("lifecycle", &[]).with("prevent_destroy", "true");
    let guard = Block::new("resource", &GUARD.split('.').collect::<Vec<_>>())
        .with("for_each", format!("toset({keys})"))
        .with_block(lifecycle)
        .explained(EXPLANATION);
    let mut blocks = vec![guard];
    let removed = record.removed.iter().map(Located::from);
    for resource in record
        .live()
        .chain(removed)
        .filter(|it| it.protected || it.released)
    {
        for (from, to) in resource.moves() {
            blocks.push(moved_block(&key(GUARD, from), &key(GUARD, to)));
        }
        if resource.released || resource.fate.is_some() {
            let release = moved_block(
                &key(GUARD, resource.address),
                &key(RELEASED, resource.address),
            );
            blocks.push(
                release.explained("Approved: nothing declares `released`, so this key goes."),
            );
        }
    }
    blocks
}

fn key(resource: &str, address: &Address) -> String {
    format!("{resource}[{}]", hcl::quote(address.as_str()))
}

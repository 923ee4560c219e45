//! Entries to items: one for each place and copy, with its overrides applied.

mod entry;
mod expand;
mod import;
mod name;
mod overrides;

use std::collections::HashSet;

use super::budget::Budget;
use super::inherit;
use super::item::Placed;
use super::stack::Stack;
use crate::diagnostic::{Code, Diagnostics, error};
use crate::schema::KINDS;
use crate::yaml::{Node, Pair};
use entry::Entry;

/// `selectors` holds every name of a place in any stack. `None` past a limit.
pub(super) fn place_all(
    stack: &mut Stack,
    blueprints: &[&Node],
    selectors: &HashSet<String>,
    budget: &mut Budget,
    diagnostics: &mut Diagnostics,
) -> Option<()> {
    for kind in KINDS.iter() {
        let entries = inherit::entries(kind, &stack.node, blueprints);
        check_swaps(&entries, diagnostics);
        for pair in entries {
            let errors_before = diagnostics.error_count();
            let entry = Entry {
                kind,
                pair: &pair,
                stack,
                selectors,
            };
            let (places, items) = expand::expand(&entry, budget, diagnostics)?;
            if items.is_empty() && diagnostics.error_count() > errors_before {
                stack.unplaced.push((kind, pair.key.clone()));
            }
            stack.items.extend(items);
            stack.add_entry(Placed { kind, pair, places });
        }
    }
    Some(())
}

/// Each key would keep its address, so nothing later could tell that the two were meant to trade.
fn check_swaps(entries: &[Pair], diagnostics: &mut Diagnostics) {
    let renames: HashSet<(&str, &str)> = entries.iter().filter_map(rename).collect();
    for pair in entries {
        if let Some((former, key)) = rename(pair)
            && renames.contains(&(key, former))
        {
            let message = format!("`{key}` cannot trade names with `{former}` in one step");
            let problem = error(Code::AddressReused, message)
                .at(pair.value.span_of("renamed_from"))
                .help("rename one, apply, run `scaffold prune`, then rename the other");
            diagnostics.push(problem);
        }
    }
}

/// The entry's former key and its present one.
fn rename(entry: &Pair) -> Option<(&str, &str)> {
    Some((entry.value.text_of("renamed_from")?, &entry.key))
}

//! The two locks that git's conflict marks hold.

use std::collections::BTreeSet;

use super::record::StackRecord;
use super::text::Lock;
use crate::diagnostic::Diagnostic;
use crate::names::Address;

/// Whether git has left a conflict in this text.
pub fn has_conflict(text: &str) -> bool {
    ["<<<<<<<", ">>>>>>>"]
        .iter()
        .all(|mark| text.lines().any(|line| line.starts_with(mark)))
}

/// Our side, and then theirs. Each also has the lines that git merged without a conflict.
pub fn both_sides(text: &str) -> Result<[Lock; 2], Box<Diagnostic>> {
    let (mut ours, mut theirs) = (String::new(), String::new());
    let (mut in_ours, mut in_theirs) = (true, true);
    for line in text.lines() {
        let mark = match line.get(..7) {
            Some("<<<<<<<") => Some((true, false)),
            // The common ancestor, which `merge.conflictStyle` can add.
            Some("|||||||") => Some((false, false)),
            Some("=======") => Some((false, true)),
            Some(">>>>>>>") => Some((true, true)),
            _ => None,
        };
        (in_ours, in_theirs) = mark.unwrap_or((in_ours, in_theirs));
        // A line that is left out stays as an empty one, so that errors have the right numbers.
        for (side, is_in) in [(&mut ours, in_ours), (&mut theirs, in_theirs)] {
            side.extend([if is_in && mark.is_none() { line } else { "" }, "\n"]);
        }
    }
    let mut sides = [Lock::parse(&ours)?, Lock::parse(&theirs)?];
    sides
        .iter_mut()
        .flat_map(|side| side.stacks.values_mut())
        .for_each(drop_outdated);
    Ok(sides)
}

/// A move or a removal changes two lines, and git may have merged only one of them. Then one
/// object is recorded twice, and the later record counts.
fn drop_outdated(record: &mut StackRecord) {
    let all = record.resources.values().chain(record.removed.values());
    let mut vacated: BTreeSet<Address> = all.flat_map(|it| it.formerly.clone()).collect();
    // Two that each follow the other are a move and its undoing, and the inventory decides.
    vacated.retain(|address| !is_in_circle(address, record));
    vacated.extend(record.removed.keys().cloned());
    record
        .resources
        .retain(|address, _| !vacated.contains(address));
}

fn is_in_circle(address: &Address, record: &StackRecord) -> bool {
    let formerly = record
        .resources
        .get(address)
        .into_iter()
        .flat_map(|it| &it.formerly);
    let mut earlier = formerly.filter_map(|former| record.resources.get(former));
    earlier.any(|it| it.formerly.contains(address))
}

//! Finds the part that each ID under an item's `import` is meant for.

use std::collections::HashMap;

use super::draft::Draft;
use super::part_names::{self, PartNames};
use crate::diagnostic::{Code, Diagnostics, error};
use crate::model::Item;
use crate::source::Span;
use crate::yaml::Node;

/// In place of an ID: this part is to be created.
pub(super) const NEW: &str = "new";

#[derive(Clone, Copy)]
pub(super) enum GivenId<'a> {
    /// As the user wrote it.
    Id(&'a str, Span),
    New,
}

/// By the part's index in the draft.
#[derive(Default)]
pub(super) struct GivenIds<'a>(HashMap<usize, GivenId<'a>>);

impl<'a> GivenIds<'a> {
    pub fn read(draft: &Draft<'a>, diagnostics: &mut Diagnostics) -> Self {
        let mut given = Self::default();
        let mut names = PartNames::default();
        for (index, item) in draft.stack.items.iter().enumerate() {
            let Some(import) = item.fields.get("import") else {
                continue;
            };
            let range = draft.parts_of(index);
            let parts = &draft.parts[range.clone()];
            for name in always_created(item) {
                if let Some(part) = part_names::find(parts, item, name) {
                    given.0.insert(range.start + part, GivenId::New);
                }
            }
            for pair in import.pairs() {
                if let Some(part) = names.find(parts, item, pair) {
                    given.add(range.start + part, &pair.value, diagnostics);
                }
            }
            if import.text().is_some()
                && let Some(part) = part_of_lone_id(draft, index, import)
            {
                given.add(range.start + part, import, diagnostics);
            }
        }
        names.report(diagnostics);
        given
    }

    pub fn of(&self, part: usize) -> Option<GivenId<'a>> {
        self.0.get(&part).copied()
    }

    /// Each part that has an ID, in no order.
    pub fn ids(&self) -> impl Iterator<Item = (usize, &'a str)> {
        self.0.iter().filter_map(|(&part, given)| match *given {
            GivenId::Id(id, _) => Some((part, id)),
            GivenId::New => None,
        })
    }

    fn add(&mut self, part: usize, id: &'a Node, diagnostics: &mut Diagnostics) {
        let given = match id.text() {
            Some(NEW) => GivenId::New,
            Some(text) => GivenId::Id(text, id.span),
            None => {
                let problem = error(Code::InvalidImport, "a part's ID must be text")
                    .at(id.span)
                    .help("sites and copies come first, and parts last");
                return diagnostics.push(problem);
            }
        };
        self.0.insert(part, given);
    }
}

/// The parts that an item's kind creates even when the item is imported.
fn always_created(item: &Item) -> impl Iterator<Item = &str> {
    let names = item.derived_as("created_parts").flat_map(Node::items);
    names.filter_map(Node::text)
}

/// The position, among an item's parts, of the one that an ID without a part's name is for.
fn part_of_lone_id(draft: &Draft, index: usize, id: &Node) -> Option<usize> {
    let stack = draft.stack;
    let parts = &draft.parts[draft.parts_of(index)];
    if let Some(main) = part_names::find(parts, &stack.items[index], "") {
        return Some(main);
    }
    // At a spanning entry's site, an ID that is not the entry's own is that of the first part there.
    let entry_id = stack.items[stack.whole_of(index)?].fields.get("import")?;
    (entry_id.span != id.span && !parts.is_empty()).then_some(0)
}

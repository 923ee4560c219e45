//! Finds an item's parts by the names that `parts`, `import` and `{ref}` give them.

use std::collections::{BTreeSet, HashMap};

use super::draft::{Draft, Part, Role};
use crate::diagnostic::{Code, Diagnostics, error, nearest};
use crate::model::{Item, Miss};
use crate::names::snake_case;
use crate::source::Span;
use crate::yaml::Pair;

/// The position of a part among an item's. The main one has the empty name, and its kind's `part`.
pub(super) fn find(parts: &[Part], item: &Item, name: &str) -> Option<usize> {
    let name = snake_case(name);
    match position(parts, &name) {
        None if name == item.kind.part => position(parts, ""),
        found => found,
    }
}

/// A resource goes before a data source of the same name.
fn position(parts: &[Part], name: &str) -> Option<usize> {
    [Role::Managed, Role::Lookup].into_iter().find_map(|role| {
        parts
            .iter()
            .position(|part| part.role == role && part.name == name)
    })
}

/// Where the path of a link leads.
pub struct Reached<'a> {
    /// An index into the draft's parts.
    pub part: usize,
    pub attributes: &'a str,
}

/// The part that a path starts with, or else the item's main one, and the attributes that follow.
pub fn follow<'a>(draft: &Draft, index: usize, path: &'a str) -> Result<Reached<'a>, Miss> {
    let stack = draft.stack;
    let (first, rest) = path.split_once('.').unwrap_or((path, ""));
    if !first.is_empty()
        && let Some(part) = named(draft, index, &snake_case(first))
    {
        return Ok(Reached {
            part,
            attributes: rest,
        });
    }
    let own = draft.parts[draft.parts_of(index)].iter();
    let others = own.filter(|part| part.role != Role::Output && !part.is_main());
    let names = others.map(|part| part.name.as_str());
    // An attribute's own attributes are behind an index, so `a.b` hints at a part that is not there.
    let is_meant_as_part = rest.starts_with(|c: char| c.is_ascii_alphabetic())
        && !first.contains('[')
        && (rest == "id" || nearest(first, names.clone()).is_some());
    // A spanning entry's main resource belongs to its item for the account.
    let main = named(draft, index, "").or_else(|| named(draft, stack.whole_of(index)?, ""));
    if let Some(part) = main
        && (!is_meant_as_part || draft.parts[part].is_module_call())
    {
        return Ok(Reached {
            part,
            attributes: path,
        });
    }
    let item = &stack.items[index];
    let is_rendered = !draft
        .parts_of(stack.whole_of(index).unwrap_or(index))
        .is_empty();
    if item.is_broken || !is_rendered {
        return Err(Miss::AlreadyReported);
    }
    let message = format!("`{}` has no part `{first}`", item.entry());
    Err(error(Code::UnknownPart, message)
        .suggest(first, names)
        .into())
}

fn named(draft: &Draft, item: usize, name: &str) -> Option<usize> {
    let range = draft.parts_of(item);
    Some(range.start + position(&draft.parts[range], name)?)
}

/// Finds the parts that keys name, and reports those that no item has: a part may exist at only
/// some of an entry's sites.
#[derive(Default)]
pub(super) struct PartNames {
    /// By the key's position.
    keys: HashMap<Span, Search>,
}

#[derive(Default)]
struct Search {
    name: String,
    is_over: bool,
    /// The parts that the items so far do have.
    known: BTreeSet<String>,
}

impl PartNames {
    pub fn find(&mut self, parts: &[Part], item: &Item, key: &Pair) -> Option<usize> {
        let found = find(parts, item, &key.key);
        let search = self.keys.entry(key.span).or_default();
        search.is_over |= found.is_some() || item.is_broken;
        if !search.is_over {
            search.name = key.key.to_string();
            for part in parts.iter().filter(|part| part.role == Role::Managed) {
                let name = if part.is_main() {
                    &item.kind.part
                } else {
                    &part.name
                };
                search.known.insert(name.clone());
            }
        }
        found
    }

    pub fn report(self, diagnostics: &mut Diagnostics) {
        for (
            span,
            Search {
                name,
                is_over,
                known,
            },
        ) in self.keys
        {
            if !is_over {
                let problem = error(
                    Code::UnknownPart,
                    format!("this entry has no part `{name}`"),
                );
                diagnostics.push(
                    problem
                        .at(span)
                        .suggest(&name, known.iter().map(String::as_str)),
                );
            }
        }
    }
}

//! Entries to items: one for each place and copy, with its overrides applied.

mod import;
mod name;
mod overrides;

use std::collections::HashSet;
use std::rc::Rc;

use heck::ToSnakeCase;

use super::budget::Budget;
use super::{Item, Placed, Stack, inherit, is_existing, placement};
use crate::diagnostic::{Code, Diagnostics, error};
use crate::limits;
use crate::schema::{KINDS, Kind, Scope};
use crate::yaml::{Node, Pair};

/// `selectors` holds every name of a place in any stack. `None` past a limit.
pub(super) fn place_all(
    stack: &mut Stack,
    blueprints: &[&Node],
    selectors: &HashSet<String>,
    budget: &mut Budget,
    diagnostics: &mut Diagnostics,
) -> Option<()> {
    let mut items = Vec::new();
    for kind in KINDS.iter() {
        let entries = inherit::entries(kind, stack, blueprints);
        check_swaps(&entries, diagnostics);
        for pair in &entries {
            let (placed, errors) = (items.len(), diagnostics.error_count());
            let places = Entry {
                kind,
                pair,
                stack,
                selectors,
            }
            .place(&mut items, budget, diagnostics)?;
            stack.entries.push(Placed {
                kind,
                pair: pair.clone(),
                places,
            });
            if items.len() == placed && diagnostics.error_count() > errors {
                stack.unplaced.push((kind, pair.key.clone()));
            }
        }
    }
    stack.items = items;
    Some(())
}

/// Each key would keep its address, so nothing later could tell that the two were meant to trade.
fn check_swaps(entries: &[Pair], diagnostics: &mut Diagnostics) {
    let renamed: Vec<(&Pair, &str)> = entries
        .iter()
        .filter_map(|pair| Some((pair, pair.value.text_of("renamed_from")?)))
        .collect();
    for (pair, former) in &renamed {
        if renamed
            .iter()
            .any(|(other, its_former)| &*other.key == *former && *its_former == &*pair.key)
        {
            let problem = error(
                Code::AddressReused,
                format!(
                    "`{}` cannot trade names with `{former}` in one step",
                    pair.key
                ),
            );
            diagnostics.push(
                problem
                    .at(pair.value.span_of("renamed_from"))
                    .help("rename one, apply, run `scaffold prune`, then rename the other"),
            );
        }
    }
}

struct Entry<'a> {
    kind: &'static Kind,
    pair: &'a Pair,
    stack: &'a Stack,
    selectors: &'a HashSet<String>,
}

impl Entry<'_> {
    fn place(
        &self,
        items: &mut Vec<Item>,
        budget: &mut Budget,
        diagnostics: &mut Diagnostics,
    ) -> Option<Vec<usize>> {
        let (entry, errors, first) = (&self.pair.value, diagnostics.error_count(), items.len());
        let places = placement::places(self.kind, self.pair, self.stack, diagnostics);
        self.check_overrides(&places, diagnostics);
        let mut all_copies: HashSet<Rc<str>> = HashSet::new();
        // Items with no override of their own have the same fields, which are checked once.
        let mut is_plain_checked = false;
        for &index in &places {
            let place = &self.stack.places[index];
            let mut overrides: Vec<&Pair> = entry
                .pairs_of("per_region")
                .filter(|pair| place.is_named_by(&pair.key))
                .collect();
            overrides.sort_by_key(|pair| place.narrowness(&pair.key));
            let here = overrides
                .iter()
                .fold(entry.without(&["per_region", "in"]), |fields, over| {
                    fields.overridden_by(&over.value)
                });
            let (copies, shared) = (
                copies(&here, diagnostics),
                here.without(&["per_copy", "copies"]),
            );

            for (position, copy) in copies.iter().enumerate() {
                let own = copy
                    .as_ref()
                    .and_then(|copy| here.get("per_copy")?.get(copy));
                let fields = own.map_or(shared.clone(), |own| shared.overridden_by(own));
                budget.spend_on(self.kind, &fields, self.pair.span, diagnostics)?;
                let is_plain = overrides.is_empty() && own.is_none();
                let is_hub = self.kind.scope == Scope::Spanning && place.region.is_none();
                if !(is_hub || (is_plain && std::mem::replace(&mut is_plain_checked, true))) {
                    self.check_fields(&fields, diagnostics);
                }
                let is_numbered = own.is_none_or(|own| !own.has("name"));
                let key = self.pair.key.to_snake_case();
                items.push(Item {
                    kind: self.kind,
                    key: self.pair.key.clone(),
                    span: self.pair.span,
                    place: index,
                    copy: copy.clone(),
                    is_first_copy: position == 0,
                    label: copy.as_ref().map_or(key.clone(), |copy| {
                        format!("{key}_{}", copy.to_snake_case())
                    }),
                    name: self.name(&fields, place, copy.as_deref(), is_numbered, diagnostics),
                    is_broken: false,
                    fields: if entry.is_map() {
                        self.with_own_import(fields, place, copy.as_deref(), &copies)
                    } else {
                        entry.clone()
                    },
                    derived: Vec::new(),
                });
            }
            all_copies.extend(copies.into_iter().flatten());
        }
        if !places.is_empty() && !entry.holds_invalid() {
            self.check_copy_overrides(&all_copies, diagnostics);
        }
        if diagnostics.error_count() > errors || entry.holds_invalid() {
            items[first..]
                .iter_mut()
                .for_each(|item| item.is_broken = true);
        }
        Some(places)
    }

    fn check_fields(&self, fields: &Node, diagnostics: &mut Diagnostics) {
        if !self.pair.value.is_map() {
            return;
        }
        if !is_existing(fields) {
            return self
                .kind
                .schema()
                .check_complete(fields, self.pair.span, diagnostics);
        }
        let span = fields.span_of("existing");
        if !self.kind.lookup {
            let problem = error(
                Code::CannotLookUp,
                format!("the provider cannot find {} by name", self.kind.name),
            );
            diagnostics.push(
                problem
                    .at(span)
                    .help("use `import` to manage it, or give its attributes as plain values"),
            );
        } else if let Some(import) = fields.pair("import") {
            let problem = error(
                Code::ConflictingKeys,
                "`existing` leaves an object alone, but `import` manages it",
            );
            diagnostics.push(
                problem
                    .at(import.span)
                    .label(span, "looked up here")
                    .help("keep one of the two"),
            );
        }
    }
}

/// An entry without `copies` has one copy, with no name.
fn copies(fields: &Node, diagnostics: &mut Diagnostics) -> Vec<Option<Rc<str>>> {
    let Some(node) = fields.get("copies").filter(|node| !node.holds_invalid()) else {
        return vec![None];
    };
    let count = node
        .integer()
        .map_or(node.items().len(), |count| count.unsigned_abs() as usize);
    if count > limits::COPIES {
        diagnostics.push(
            error(
                Code::OverLimit,
                format!(
                    "an entry has at most {} copies at one place",
                    limits::COPIES
                ),
            )
            .at(node.span),
        );
        return vec![None];
    }
    match node.integer() {
        Some(_) => (1..=count)
            .map(|number| Some(number.to_string().into()))
            .collect(),
        None => node
            .items()
            .iter()
            .map(|name| name.text().map(Into::into))
            .collect(),
    }
}

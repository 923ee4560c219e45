//! `scaffold show`: the estate by place, or one entry's values and their origins.

use std::collections::HashSet;

use super::item::Shown;
use super::tables;
use super::values::Origins;
use crate::diagnostic::Diagnostics;
use crate::lock::Lock;
use crate::model::{Item, Model, Place, Stack};
use crate::names::Target;
use crate::render::{Drafts, Renderer};
use crate::select::{self, Found};
use crate::source::Sources;

/// The items that the target names, and their text.
pub fn show(
    model: &Model,
    sources: &Sources,
    renderer: &Renderer,
    lock: &Lock,
    target: &Target,
    diagnostics: &mut Diagnostics,
) -> Found<(Vec<Shown>, String)> {
    let stacks = select::stacks(model, target)?;
    let is_entry = target.entry.is_some();
    let chosen: HashSet<*const Item> = if is_entry {
        let items = select::items(model, target)?.items;
        items
            .into_iter()
            .map(|(_, item)| std::ptr::from_ref(item))
            .collect()
    } else {
        items_at(&stacks, target)?
    };
    let mut origins = Origins::new(sources);
    let mut all = Vec::new();
    let mut pages = Vec::new();
    let mut drafts = Drafts::new(model);
    for stack in stacks {
        let draft = drafts.of(stack, renderer, diagnostics);
        let record = lock.stacks.get(&*stack.key);
        let mut indices: Vec<usize> = (0..stack.items.len()).collect();
        indices.retain(|&index| chosen.contains(&std::ptr::from_ref(&stack.items[index])));
        indices.sort_by_key(|&index| stack.items[index].place);
        let mut shown = Vec::new();
        for index in indices {
            let values = if is_entry {
                origins.settings(stack, &stack.items[index])
            } else {
                Vec::new()
            };
            shown.push(Shown::new(&draft, record, index, values));
        }
        let places = stack.places.iter().filter(|place| takes_in(target, place));
        pages.push(if is_entry {
            tables::details(&shown)
        } else {
            tables::overview(stack, places, &shown)
        });
        all.extend(shown);
    }
    pages.retain(|page| !page.is_empty());
    if pages.is_empty() {
        pages.push("There is nothing to show.\n".to_owned());
    }
    Ok((all, pages.join("\n")))
}

/// The items at the places that a target names. It must name at least one.
fn items_at(stacks: &[&Stack], target: &Target) -> Found<HashSet<*const Item>> {
    let places = stacks.iter().flat_map(|stack| &stack.places);
    if let Some(selector) = &target.place
        && !places.clone().any(|place| place.is_named_by(selector))
    {
        return Err(select::unknown(
            "account or region",
            selector,
            places.map(|place| place.id.as_str()),
        ));
    }
    let mut items = HashSet::new();
    for stack in stacks {
        let there = stack
            .items
            .iter()
            .filter(|item| takes_in(target, &stack.places[item.place]));
        items.extend(there.map(std::ptr::from_ref));
    }
    Ok(items)
}

fn takes_in(target: &Target, place: &Place) -> bool {
    target
        .place
        .as_ref()
        .is_none_or(|selector| place.is_named_by(selector))
}

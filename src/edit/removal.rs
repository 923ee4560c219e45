//! `remove`: takes entries out of the inventory, or out of one of their places.

use std::collections::HashMap;

use super::addresses::with_address;
use super::changes::Changes;
use super::editor::Editor;
use super::outline::{Entry, Origin, Outline};
use super::reading::{Reading, Refusable};
use super::rename::after_key_of;
use super::spot::Spot;
use super::{placing, shrinking};
use crate::diagnostic::{Code, Diagnostics, error, list};
use crate::model::Place;
use crate::names::Target;
use crate::render::Drafts;
use crate::render::{Renderer, Role};
use crate::select;
use crate::source::Span;
use crate::yaml::Node;

/// A target without a stack is taken out of every stack and blueprint that has it.
pub fn remove(editor: &mut Editor, targets: &[Target]) -> Refusable {
    let outline = Outline::of(&editor.now);
    for target in targets {
        check_target(&editor.now, &outline, target)?;
    }
    let outputs = written_outputs(&outline);
    for of_stack in outline.entries.chunk_by(|a, b| a.stack.key == b.stack.key) {
        let entries = of_stack.iter().map(|entry| &**entry);
        let (gone, staying): (Vec<&Entry>, Vec<&Entry>) = entries.partition(|it| goes(it, targets));
        for entry in gone {
            refuse_referrers(editor, entry, &staying, outputs.get(&*entry.stack.key))?;
        }
    }
    let mut changes = Changes::default();
    shrinking::drop_entries(&outline, &mut changes, |entry| goes(entry, targets));
    for layer in outline.layers().filter(|it| it.entries.is_empty()) {
        let mut everywhere = targets
            .iter()
            .filter(|it| it.stack.is_none() && it.place.is_none());
        if layer.origin != Origin::Defaults && everywhere.any(|it| it.entry == Some(layer.name())) {
            changes.remove(&layer.spot);
        }
    }
    changes.restore_emptied();
    editor.apply(changes)?;
    if targets.iter().any(|target| target.place.is_some()) {
        let changes = without_places(&Outline::of(&editor.now), targets);
        editor.apply(changes)?;
    }
    Ok(())
}

fn check_target(reading: &Reading, outline: &Outline, target: &Target) -> Refusable {
    if !target.path.is_empty() {
        let problem = error(
            Code::UnknownTarget,
            format!("`{target}` is not a whole entry"),
        );
        return Err(problem
            .help("to take out a copy or a part, edit the entry's `copies` or its fields")
            .into());
    }
    let mut blueprints = outline.layers().filter(|it| it.origin == Origin::Blueprint);
    if target.place.is_some() {
        select::items(&reading.model, target)?;
    } else if target.stack.is_some() || !blueprints.any(|it| target.entry == Some(it.name())) {
        select::entries(&reading.model, target)?;
    }
    Ok(())
}

fn names(target: &Target, entry: &Entry) -> bool {
    let stack = target.stack.as_deref();
    stack.is_none_or(|stack| stack == &*entry.stack.key) && target.entry == Some(entry.name())
}

/// Whether the targets take the entry out of this place.
fn leaves(entry: &Entry, place: &Place, targets: &[Target]) -> bool {
    targets.iter().any(|target| {
        names(target, entry)
            && target
                .place
                .as_deref()
                .is_none_or(|it| place.is_named_by(it))
    })
}

/// Whether nothing of the entry stays.
fn goes(entry: &Entry, targets: &[Target]) -> bool {
    targets.iter().any(|target| names(target, entry))
        && entry.places.iter().all(|it| leaves(entry, it, targets))
}

/// Narrows the `in` of the entries that stay elsewhere, and drops what they said of the places left.
fn without_places(outline: &Outline, targets: &[Target]) -> Changes {
    let mut changes = Changes::default();
    placing::rewrite(outline, &mut changes, |entry| {
        let selectors = placing::selectors(entry.fields);
        placing::without(outline, entry, selectors, |it| leaves(entry, it, targets))
    });
    for layer in outline.layers() {
        for key in layer.place_keys() {
            let mut fates = Vec::new();
            for entry in &layer.entries {
                let named = entry.places.iter().filter(|it| it.is_named_by(key.key()));
                fates.extend(named.map(|place| leaves(entry, place, targets)));
            }
            if !fates.is_empty() && fates.iter().all(|is_left| *is_left) {
                changes.remove(&key);
            }
        }
    }
    changes
}

/// `staying` and `outputs` are those of the entry's stack.
fn refuse_referrers(
    editor: &Editor,
    gone: &Entry,
    staying: &[&Entry],
    outputs: Option<&Node>,
) -> Refusable {
    let mut holders: Vec<(String, Node)> = Vec::new();
    for entry in staying {
        holders.push((entry.name().to_string(), entry.fields.clone()));
    }
    for pair in outputs.into_iter().flat_map(Node::pairs) {
        holders.push((format!("outputs.{}", pair.key), pair.value.clone()));
    }
    let has_code = holders
        .iter()
        .any(|(_, it)| it.find(&mut |it| it.has("hcl")).is_some());
    let addresses = if has_code {
        addresses_of(editor, gone)
    } else {
        Vec::new()
    };
    let mut referrers = Vec::new();
    let mut spans = Vec::new();
    for (name, fields) in holders {
        let found = mentions(&fields, gone, &addresses);
        referrers.extend((!found.is_empty()).then_some(name));
        spans.extend(found);
    }
    if referrers.is_empty() {
        return Ok(());
    }
    let (name, stack) = (gone.name(), &gone.stack.key);
    let message = format!(
        "`{name}` is still used in stack `{stack}`, by {}",
        list(&referrers)
    );
    let problem = error(Code::StillUsed, message)
        .help("change those first, or name the entries among them too, to remove all together");
    Err(spans
        .into_iter()
        .fold(problem, |it, span| it.at(span))
        .into())
}

/// Each stack's outputs with its blueprints' merged in, and their references not yet worked out.
fn written_outputs<'a>(outline: &Outline<'a>) -> HashMap<&'a str, Node> {
    let mut by_stack = HashMap::new();
    for owner in &outline.owners {
        let Some(more) = owner.spot.node.get("outputs") else {
            continue;
        };
        for stack in &owner.stacks {
            let merged = by_stack.entry(&*stack.key).or_insert_with(|| Node::map([]));
            *merged = merged.overridden_by(more);
        }
    }
    by_stack
}

fn addresses_of(editor: &Editor, entry: &Entry) -> Vec<String> {
    let unheard = &mut Diagnostics::default();
    let Some(renderer) = Renderer::new(editor.folder, unheard) else {
        return Vec::new();
    };
    let draft = Drafts::new(&editor.now.model).of(entry.stack, &renderer, unheard);
    let parts = draft.parts.iter().filter(|part| part.role != Role::Output);
    parts
        .filter(|part| draft.item_of(part).entry() == entry.name())
        .map(|part| part.address.to_string())
        .collect()
}

/// Where some fields name the entry: by its key, in a `{ref}`, or by an address in an `{hcl}`.
fn mentions(fields: &Node, entry: &Entry, addresses: &[String]) -> Vec<Span> {
    let (name, whole) = (entry.name(), Spot::unwritten(fields));
    let mut spots = whole.descendants_where(&|node| after_key_of(&name, node).is_some());
    for (spot, reference) in whole.references() {
        if reference.kind == name.kind() && reference.key == name.key() {
            spots.push(spot);
        }
    }
    for (spot, code) in whole.computed("hcl") {
        if addresses
            .iter()
            .any(|it| with_address(code, it, "") != code)
        {
            spots.push(spot);
        }
    }
    spots.iter().map(|spot| spot.node.span).collect()
}

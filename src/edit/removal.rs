//! `remove`: takes entries out of the inventory, or out of one of their places.

use std::collections::HashMap;

use super::addresses::with_address;
use super::changes::Changes;
use super::editor::Editor;
use super::outline::{Entry, Origin, Outline};
use super::reading::{Reading, Refusable};
use super::spot::Spot;
use super::{mentions, placing, shrinking};
use crate::diagnostic::{Code, Diagnostics, error, list};
use crate::model::{Model, Place, Stack};
use crate::names::Target;
use crate::render::{Draft, Drafts, Renderer, Role};
use crate::select;
use crate::source::Span;
use crate::yaml::Node;

/// A target without a stack is taken out of every stack and blueprint that has it.
pub fn remove(editor: &mut Editor, targets: &[Target]) -> Refusable {
    let outline = Outline::of(&editor.now);
    for target in targets {
        check_target(&editor.now, &outline, target)?;
    }
    refuse_used(editor, &outline, targets)?;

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

/// An entry that stays or an output: its name, and its fields.
type Holder = (String, Node);

/// Refuses if what stays names an entry that goes, in the entry's stack or in one that needs it.
fn refuse_used(editor: &Editor, outline: &Outline, targets: &[Target]) -> Refusable {
    let model = &editor.now.model;
    let mut gone: HashMap<&str, Vec<&Entry>> = HashMap::new();
    let mut holders: HashMap<&str, Vec<Holder>> = HashMap::new();
    for entry in &outline.entries {
        if goes(entry, targets) {
            gone.entry(&entry.stack.key).or_default().push(entry);
        } else {
            let holder = (entry.name().to_string(), entry.fields.clone());
            holders.entry(&entry.stack.key).or_default().push(holder);
        }
    }
    for (stack, outputs) in written_outputs(outline) {
        let named = outputs
            .pairs()
            .map(|it| (format!("outputs.{}", it.key), it.value.clone()));
        holders.entry(stack).or_default().extend(named);
    }

    let unheard = &mut Diagnostics::default();
    let renderer = Renderer::new(editor.folder, unheard);
    let mut drafts = Drafts::new(model);
    for user in &model.stacks {
        let holders = holders.remove(&*user.key).unwrap_or_default();
        let has_code = |(_, fields): &Holder| fields.find(&mut |it| it.has("hcl")).is_some();
        // Rendering costs, and only code can name an address.
        let needs_draft = gone.contains_key(&*user.key) && holders.iter().any(has_code);
        let renderer = renderer.as_ref().filter(|_| needs_draft);
        let draft = renderer.map(|renderer| drafts.of(user, renderer, unheard));
        let in_reach = model.in_reach(user).filter_map(|home| gone.get(&*home.key));
        for entry in in_reach.flatten() {
            let addresses = draft
                .as_deref()
                .map_or(Vec::new(), |it| addresses_of(it, entry));
            refuse_holders(entry, user, &holders, |fields| {
                uses(fields, entry, &addresses, model, user)
            })?;
        }
    }
    Ok(())
}

fn refuse_holders(
    gone: &Entry,
    user: &Stack,
    holders: &[Holder],
    uses: impl Fn(&Node) -> Vec<Span>,
) -> Refusable {
    let (mut names, mut spans) = (Vec::new(), Vec::new());
    for (name, fields) in holders {
        let found = uses(fields);
        names.extend((!found.is_empty()).then_some(name));
        spans.extend(found);
    }
    if names.is_empty() {
        return Ok(());
    }
    let (name, stack) = (gone.name(), &user.key);
    let message = format!(
        "`{name}` is still used in stack `{stack}`, by {}",
        list(names)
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

/// Empty for an entry of another stack than the draft's.
fn addresses_of<'a>(draft: &'a Draft, entry: &Entry) -> Vec<&'a str> {
    let (name, is_own) = (entry.name(), draft.stack.key == entry.stack.key);
    let parts = draft.parts.iter().filter(|part| part.role != Role::Output);
    parts
        .filter(|part| is_own && draft.item_of(part).entry() == name)
        .map(|part| part.address.as_str())
        .collect()
}

/// Where some fields of `user` name the entry: by its key, in a `{ref}`, or by an address in an `{hcl}`.
fn uses(
    fields: &Node,
    entry: &Entry,
    addresses: &[&str],
    model: &Model,
    user: &Stack,
) -> Vec<Span> {
    let (name, whole) = (entry.name(), Spot::unwritten(fields));
    let mut spans = Vec::new();
    for mention in mentions::below(&whole).iter().filter(|it| it.names(&name)) {
        // If several stacks have the entry, only the check of the result can tell which is meant.
        if matches!(mention.homes(model, user)[..], [home] if home.key == entry.stack.key) {
            spans.push(mention.spot.node.span);
        }
    }
    for (spot, code) in whole.computed("hcl") {
        if addresses
            .iter()
            .any(|it| with_address(code, it, "") != code)
        {
            spans.push(spot.node.span);
        }
    }
    spans
}

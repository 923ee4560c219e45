//! Gives an account, a stack or an entry a new key, and updates all that refers to it.

use std::collections::{HashMap, HashSet};

use super::changes::Changes;
use super::editor::Editor;
use super::mentions::{self, Mention, Namesakes};
use super::outline::{Outline, Owner};
use super::reading::Refusable;
use super::spot::Spot;
use super::{addresses, cloud_names};
use crate::diagnostic::{Code, Diagnostic, error, list};
use crate::model::{Model, Stack};
use crate::names::{EntryName, PlaceId, Reference, Target};
use crate::yaml::Pair;
use crate::yaml::edit::YamlEdit;
use crate::{schema, select};

/// `keeps_names` writes `name` wherever the name in the cloud would change with the key.
pub fn rename(editor: &mut Editor, target: Target, new: &str, keeps_names: bool) -> Refusable {
    let target = select::with_bare_stack(&editor.now.model, target);
    if !schema::is_key(new) || new == "all" {
        let problem = error(Code::InvalidName, format!("`{new}` cannot be a key")).help(
            "give only the new key: a letter, then letters, digits, `-` or `_`, and not `all`",
        );
        return Err(problem.into());
    }
    match (&target.stack, &target.place, &target.entry) {
        (Some(stack), None, None) => rename_stack(editor, stack, new, keeps_names),
        (None, Some(account), None) if !PlaceId::from(account.as_str()).is_site() => {
            rename_account(editor, account, new, keeps_names)
        }
        (_, None, Some(entry)) if target.path.is_empty() => {
            rename_entry(editor, &target, entry, new, keeps_names)
        }
        _ => {
            let problem = error(
                Code::UnknownTarget,
                format!("`{target}` has no key of its own to rename"),
            )
            .help("name a whole entry (`[STACK:]KIND.KEY`), an account, or a stack (`STACK:`)");
            Err(problem.into())
        }
    }
}

fn rename_account(editor: &mut Editor, old: &str, new: &str, keeps_names: bool) -> Refusable {
    select::account(&editor.now.model, old)?;
    refuse_taken(&editor.now.inventory.accounts, new)?;
    if keeps_names {
        cloud_names::keep_for_account(editor, old)?;
    }
    let mut changes = Changes::default();
    rekey(
        &mut changes,
        &Spot::of_account(select::account(&editor.now.model, old)?),
        new,
    );
    for owner in &Outline::of(&editor.now).owners {
        rename_selectors(owner, old, new, &mut changes);
    }
    addresses::rename_and_follow(editor, changes)?;
    editor.note("The account's variables are renamed with it; each stack's README lists them.");
    Ok(())
}

fn rename_selectors(owner: &Owner, old: &str, new: &str, changes: &mut Changes) {
    let placings = owner
        .layers
        .iter()
        .flat_map(|layer| layer.spot.values_of("in"));
    for spot in placings.chain(owner.spot.values_of("accounts")) {
        if let Some(renamed) = spot
            .node
            .text()
            .and_then(|text| with_account(text, old, new))
        {
            changes.replace(&spot, renamed);
        }
    }
    for spot in owner.layers.iter().flat_map(|layer| layer.place_keys()) {
        if let Some(renamed) = with_account(spot.key(), old, new) {
            changes.rename(&spot, renamed);
        }
    }
    for (spot, reference) in owner.spot.references() {
        let site = reference
            .site
            .as_deref()
            .and_then(|site| with_account(site, old, new));
        if site.is_some() {
            changes.replace(&spot, Reference { site, ..reference }.to_string());
        }
    }
}

/// The selector with the account's new key, if it has the old one.
fn with_account(selector: &str, old: &str, new: &str) -> Option<String> {
    let place = PlaceId::from(selector);
    (place.account() == old).then(|| place.with_account(new).to_string())
}

fn rename_stack(editor: &mut Editor, old: &str, new: &str, keeps_names: bool) -> Refusable {
    select::stack(&editor.now.model, old)?;
    refuse_taken(&editor.now.inventory.stacks, new)?;
    if keeps_names {
        cloud_names::keep_for_stack(editor, old)?;
    }
    let stack = select::stack(&editor.now.model, old)?;
    let mut changes = Changes::default();
    keep_state(stack, &mut changes);
    let has_pinned_backend = !changes.is_empty();
    rekey(&mut changes, &Spot::of_stack(stack), new);
    for holder in mentions::holders(&editor.now) {
        mentions::restack(&holder, old, new, |_| true, &mut changes);
        for need in holder.values_of("needs") {
            if need.node.text() == Some(old) {
                changes.replace(&need, new);
            }
        }
    }
    editor.apply(changes)?;
    if has_pinned_backend {
        editor.note("The backend gets the old name, so that the state stays where it is.");
    }
    Ok(())
}

/// Writes out what a backend takes from its stack's key.
fn keep_state(stack: &Stack, changes: &mut Changes) {
    let mut named = Spot::of_stack(stack).children_of("backend");
    // One with no value counts only if it is alone.
    named.sort_by_key(|spot| spot.node.is_null());
    let (Some(backend), Some(written)) = (&stack.backend, named.into_iter().next()) else {
        return;
    };
    if let Some(setting) = backend.keyed_setting()
        && !written.node.has(setting)
        && let Some(default) = backend.args.text_of(setting)
    {
        changes.set(&written, setting, default);
    }
    for spot in written.descendants() {
        if let Some(text) = spot.node.text().filter(|text| text.contains("{stack}")) {
            changes.replace(&spot, text.replace("{stack}", &stack.key));
        }
    }
}

/// A target without a stack renames it in every stack that has it.
fn rename_entry(
    editor: &mut Editor,
    target: &Target,
    old: &EntryName,
    new: &str,
    keeps_names: bool,
) -> Refusable {
    let found = select::entries(&editor.now.model, target)?;
    let chosen: HashSet<&str> = found.iter().map(|(stack, _)| &*stack.key).collect();
    let model = &editor.now.model;
    let outline = Outline::of(&editor.now);
    let mut changes = Changes::default();
    rename_mentions(model, &outline, old, new, &chosen, &mut changes)?;
    for owner in &outline.owners {
        let (ours, others): (Vec<&Stack>, Vec<&Stack>) = owner
            .stacks
            .iter()
            .partition(|stack| chosen.contains(&*stack.key));
        if ours.is_empty() {
            continue;
        }
        refuse_taken(owner.spot.node.all_pairs_of(old.kind()), new)?;
        let Some(declared) = owner.spot.follow(&[old.kind(), old.key()]) else {
            continue;
        };
        changes.rename(&declared, new);
        for other in others {
            if outline.entry(&other.key, old.kind(), old.key()).is_some() {
                return Err(shared_entry(&owner.spot, old, new, other).into());
            }
            // This stack drops the blueprint's entry with a null, and must go on doing so.
            if let Some(null) = Spot::of_stack(other).follow(&[old.kind(), old.key()]) {
                changes.rename(&null, new);
            }
        }
    }
    let mut kept = Vec::new();
    let namesakes = Namesakes::of(model, EntryName::new(old.kind(), new));
    for (stack, _) in &found {
        namesakes.refuse(stack, &stack.key)?;
        let Some(entry) = outline.entry(&stack.key, old.kind(), old.key()) else {
            continue;
        };
        if let Some(home) = entry.home_of("renamed_from") {
            changes.set(home, "renamed_from", old.key());
        }
        if keeps_names && cloud_names::keep_for_entry(entry, new, &mut changes) {
            kept.push(EntryName::new(old.kind(), new));
        }
    }
    addresses::rename_and_follow(editor, changes)?;
    editor.note_of(cloud_names::KEPT, kept);
    Ok(())
}

fn shared_entry(holder: &Spot, old: &EntryName, new: &str, other: &Stack) -> Diagnostic {
    let message = format!(
        "{} `{}` names `{old}` for stack `{}` too",
        holder.path[0].trim_end_matches('s'),
        holder.key(),
        other.key
    );
    error(Code::SharedEntry, message).help(format!(
        "rename it in every stack: `scaffold rename {old} {new}`"
    ))
}

/// Renames each key and `{ref}` that means the entry of a chosen stack, from whichever stack.
fn rename_mentions(
    model: &Model,
    outline: &Outline,
    old: &EntryName,
    new: &str,
    chosen: &HashSet<&str>,
    changes: &mut Changes,
) -> Refusable {
    let owners = outline.owners.iter();
    let owners = owners.map(|owner| (owner.spot.clone(), owner.stacks.clone()));
    let mut users: HashMap<&str, Vec<&Stack>> = HashMap::new();
    for stack in &model.stacks {
        for account in stack.accounts() {
            users.entry(&account.key).or_default().push(stack);
        }
    }
    let accounts = model.accounts.iter().map(|account| {
        let users = users.remove(&*account.key).unwrap_or_default();
        (Spot::of_account(account), users)
    });
    for (holder, users) in owners.chain(accounts) {
        for mention in mentions::below(&holder).iter().filter(|it| it.names(old)) {
            let (ours, others) = homes_by_choice(model, mention, &users, chosen);
            match (ours.first(), others.first()) {
                (None, _) => {}
                (Some(_), None) => changes.replace(&mention.spot, mention.with_key(new)),
                (Some(_), Some(other)) => return Err(shared_entry(&holder, old, new, other).into()),
            }
        }
    }
    Ok(())
}

/// The stacks whose entry a mention means for any of its users: those that are chosen, and the rest.
fn homes_by_choice<'a>(
    model: &'a Model,
    mention: &Mention,
    users: &[&'a Stack],
    chosen: &HashSet<&str>,
) -> (Vec<&'a Stack>, Vec<&'a Stack>) {
    let homes = users.iter().flat_map(|user| mention.homes(model, user));
    homes.partition(|home| chosen.contains(&*home.key))
}

fn refuse_taken(siblings: &[Pair], new: &str) -> Refusable {
    let Some(taken) = siblings.iter().find(|pair| &*pair.key == new) else {
        return Ok(());
    };
    let keys = list(siblings.iter().map(|pair| &pair.key));
    let problem = error(Code::NameClash, format!("`{new}` is taken")).at(taken.span);
    Err(problem
        .help(format!("choose a name other than {keys}"))
        .into())
}

fn rekey(changes: &mut Changes, spot: &Spot, new: &str) {
    changes.below(
        spot,
        &["renamed_from"],
        YamlEdit::SetFirst(spot.key().into()),
    );
    changes.rename(spot, new);
}

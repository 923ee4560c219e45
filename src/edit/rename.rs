//! Gives an account, a stack or an entry a new key, and updates all that refers to it.

use super::changes::Changes;
use super::region::spot_of;
use super::written::{Owner, Spot, own};
use super::{Draft, Refusable, names};
use crate::diagnostic::{Code, error, list};
use crate::model::Stack;
use crate::names::{Reference, Target};
use crate::schema::{self, Kind};
use crate::select;
use crate::yaml::edit::Action;
use crate::yaml::{Pair, Type, Value};

impl Draft<'_> {
    /// `keeps_names` writes `name` wherever the name in the cloud would change with the key.
    pub fn rename(&mut self, target: Target, new: &str, keeps_names: bool) -> Refusable {
        let target = select::with_bare_stack(&self.now.model, target);
        if !schema::is_key(new) || new == "all" {
            let problem = error(Code::InvalidName, format!("`{new}` cannot be a key"));
            return Err(problem
                .help("give only the new key: a letter, then letters, digits, `-` or `_`, and not `all`")
                .into());
        }
        let entry = target
            .entry
            .as_ref()
            .and_then(|name| Some((schema::kind(name.kind())?, name.key())));
        match (&target.stack, &target.place, entry) {
            (Some(stack), None, None) => self.rename_stack(stack, new, keeps_names),
            (None, Some(account), None) if !account.contains('/') => {
                self.rename_account(account, new, keeps_names)
            }
            (_, None, Some((kind, key))) if target.path.is_empty() => {
                self.rename_entry(&target, kind, key, new, keeps_names)
            }
            _ => {
                let problem = error(
                    Code::UnknownTarget,
                    format!("`{target}` has no key of its own to rename"),
                );
                Err(problem
                    .help("name a whole entry (`[STACK:]KIND.KEY`), an account, or a stack (`STACK:`)")
                    .into())
            }
        }
    }

    fn rename_account(&mut self, old: &str, new: &str, keeps_names: bool) -> Refusable {
        select::account(&self.now.model, old)?;
        refuse_taken(&self.now.inventory.accounts, new)?;
        if keeps_names {
            self.keep_names(|reading, changes| names::of_account(reading, old, changes))?;
        }
        let renamed = |selector: &str| {
            let rest = selector
                .strip_prefix(old)
                .filter(|rest| rest.is_empty() || rest.starts_with('/'))?;
            Some(format!("{new}{rest}"))
        };
        let mut changes = Changes::default();
        rekey(
            &mut changes,
            &spot_of(select::account(&self.now.model, old)?),
            new,
        );
        for owner in self.now.owners() {
            let layers = owner.layers();
            let values = layers
                .iter()
                .flat_map(|layer| layer.spot.values_of("in"))
                .chain(owner.spot.values_of("accounts"));
            for (name, spot) in values.filter_map(|spot| Some((renamed(spot.node.text()?)?, spot)))
            {
                changes.set(&spot, &[], name);
            }
            let keys = layers.iter().flat_map(|layer| layer.place_keys());
            for (name, spot) in keys.filter_map(|spot| Some((renamed(spot.key())?, spot))) {
                changes.at(&spot, Action::RenameKey(name));
            }
            for (spot, reference) in owner.spot.references() {
                if let site @ Some(_) = reference.site.as_deref().and_then(renamed) {
                    changes.set(&spot, &[], Reference { site, ..reference }.to_string());
                }
            }
        }
        self.apply_rename(changes)?;
        self.notes.push(
            "The account's variables are renamed with it; each stack's README lists them."
                .to_owned(),
        );
        Ok(())
    }

    fn rename_stack(&mut self, old: &str, new: &str, keeps_names: bool) -> Refusable {
        select::stack(&self.now.model, old)?;
        refuse_taken(&self.now.inventory.stacks, new)?;
        if keeps_names {
            self.keep_names(|reading, changes| names::of_stack(reading, old, changes))?;
        }
        let (stack, mut changes) = (select::stack(&self.now.model, old)?, Changes::default());
        let keeps_state = keep_state(stack, &mut changes);
        rekey(&mut changes, &own(stack), new);
        self.apply(changes)?;
        self.notes.extend(keeps_state.then(|| {
            "The backend gets the old name, so that the state stays where it is.".to_owned()
        }));
        Ok(())
    }

    /// Without a stack, it is renamed in every stack that has it.
    fn rename_entry(
        &mut self,
        target: &Target,
        kind: &Kind,
        old: &str,
        new: &str,
        keeps_names: bool,
    ) -> Refusable {
        let stacks: Vec<&Stack> = select::entries(&self.now.model, target)?
            .into_iter()
            .map(|(stack, _)| stack)
            .collect();
        let is_chosen = |stack: &&Stack| stacks.iter().any(|chosen| chosen.key == stack.key);
        let mut changes = Changes::default();
        for owner in self
            .now
            .owners()
            .iter()
            .filter(|owner| owner.stacks.iter().any(is_chosen))
        {
            refuse_taken(owner.spot.node.all_pairs_of(&kind.name), new)?;
            if !update_owner(owner, kind, old, new, &mut changes) {
                continue;
            }
            for other in owner.stacks.iter().filter(|other| !is_chosen(other)) {
                if other.entry(&kind.name, old).is_some() {
                    let message = format!(
                        "blueprint `{}` names `{}.{old}` for stack `{}` too",
                        owner.spot.key(),
                        kind.name,
                        other.key
                    );
                    let help = format!(
                        "rename it in every stack: `scaffold rename {}.{old} {new}`",
                        kind.name
                    );
                    return Err(error(Code::SharedEntry, message).help(help).into());
                }
                // This stack drops the blueprint's entry, and must go on doing so.
                let null = own(other)
                    .get(&kind.name)
                    .and_then(|entries| entries.get(old));
                null.iter()
                    .for_each(|spot| changes.at(spot, Action::RenameKey(new.to_owned())));
            }
        }
        let mut kept = Vec::new();
        for (stack, entry) in select::entries(&self.now.model, target)? {
            let Some(declaration) = self.now.declaration(stack, entry) else {
                continue;
            };
            let mut layers = self.now.layers_of(stack, entry).into_iter();
            let former = layers.rfind(|layer| layer.get("renamed_from").is_some());
            changes.set(
                former.as_ref().unwrap_or(&declaration),
                &["renamed_from"],
                old,
            );
            if keeps_names && names::of_entry(&self.now, stack, entry, new, &mut changes) {
                kept.push(format!("{}.{new}", kind.name));
            }
        }
        self.apply_rename(changes)?;
        self.note(kept, names::KEPT);
        Ok(())
    }
}

fn refuse_taken(siblings: &[Pair], new: &str) -> Refusable {
    match siblings.iter().find(|pair| &*pair.key == new) {
        Some(pair) => {
            let problem = error(Code::NameClash, format!("`{new}` is taken")).at(pair.span);
            Err(problem
                .help(format!(
                    "choose a name other than {}",
                    list(siblings.iter().map(|pair| &pair.key))
                ))
                .into())
        }
        None => Ok(()),
    }
}

fn rekey(changes: &mut Changes, spot: &Spot, new: &str) {
    changes.below(spot, &["renamed_from"], Action::SetFirst(spot.key().into()));
    changes.at(spot, Action::RenameKey(new.to_owned()));
}

/// Renames the entry's key and each reference to it in one owner. Returns whether it had any.
fn update_owner(owner: &Owner, kind: &Kind, old: &str, new: &str, changes: &mut Changes) -> bool {
    let mut edits = Vec::new();
    let entry = owner
        .spot
        .get(&kind.name)
        .and_then(|entries| entries.get(old));
    edits.extend(entry.map(|spot| (spot, Action::RenameKey(new.to_owned()))));
    for spot in owner.spot.descendants() {
        if let Value::Scalar(text, Type::Key(kinds)) = &spot.node.value
            && kinds.iter().any(|named| *named == *kind.name)
            && let Some(copy) = text
                .strip_prefix(old)
                .filter(|rest| rest.is_empty() || rest.starts_with('.'))
        {
            edits.push((spot.clone(), Action::Set(format!("{new}{copy}").into())));
        }
    }
    for (spot, reference) in owner.spot.references() {
        if reference.kind == kind.name && reference.key == old {
            edits.push((
                spot,
                Action::Set(
                    Reference {
                        key: new.to_owned(),
                        ..reference
                    }
                    .to_string()
                    .into(),
                ),
            ));
        }
    }
    let has_any = !edits.is_empty();
    edits
        .into_iter()
        .for_each(|(spot, action)| changes.at(&spot, action));
    has_any
}

/// Writes out what a backend takes from its stack's key. Returns whether there was any.
fn keep_state(stack: &Stack, changes: &mut Changes) -> bool {
    let Some((backend, written)) = stack
        .backend
        .as_ref()
        .zip(own(stack).children_of("backend").pop())
    else {
        return false;
    };
    let mut has_any = false;
    if let Some(name) = backend
        .keyed_setting()
        .filter(|name| !written.node.has(name))
        && let Some(default) = backend.args.text_of(name)
    {
        changes.set(&written, &[name], default);
        has_any = true;
    }
    for spot in written.descendants() {
        if let Some(text) = spot.node.text().filter(|text| text.contains("{stack}")) {
            changes.set(&spot, &[], text.replace("{stack}", &stack.key));
            has_any = true;
        }
    }
    has_any
}

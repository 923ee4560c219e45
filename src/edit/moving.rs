//! Moves an entry to another stack, which imports the objects that the old one forgets.

mod fields;
mod ids;
mod layout;

use std::collections::{BTreeSet, HashMap};

use smol_str::SmolStr;

use super::changes::Changes;
use super::editor::Editor;
use super::outline::Outline;
use super::reading::{Reading, Refusable};
use super::spot::Spot;
use super::{import, mentions, shrinking};
use crate::diagnostic::{Code, Diagnostic, error, list};
use crate::model::Model;
use crate::names::{EntryName, Target};
use crate::select;
use crate::state::State;
use crate::yaml::edit::YamlEdit;

/// What moves, and between which stacks.
struct Route {
    entry: EntryName,
    from: SmolStr,
    to: SmolStr,
}

/// `state` is that of the entry's present stack. Returns what that stack is to forget, if anything.
pub fn move_entry(
    editor: &mut Editor,
    target: &Target,
    to: &str,
    state: &State,
) -> Refusable<Option<Target>> {
    if let Some(mistake) = editor.now.errors.first() {
        return Err(mistake.clone().into());
    }
    let route = Route::find(&editor.now.model, target, to)?;
    let objects = ids::read(editor, &route.from, &route.entry, state)?;
    let written = layout::lines_of(&editor.now, &route.from, &route.entry);

    let mut changes = Changes::default();
    let outline = Outline::of(&editor.now);
    let gained = route.add_needs(&editor.now.model, &mut changes)?;
    route.rewrite(&editor.now, &outline, &mut changes);
    editor.apply(changes)?;
    layout::restore(editor, &route.to, &route.entry, written);
    if let Some(mistake) = editor
        .now
        .errors
        .iter()
        .find(|it| it.code != Code::MissingKey)
    {
        return Err(route.failed(mistake.clone()).into());
    }

    let ids = objects.iter().map(|object| &object.id);
    import::import_all(editor, &route.to, &route.entry, ids)?;
    if let Some(mistake) = editor.now.errors.first() {
        return Err(route.failed(mistake.clone()).into());
    }
    ids::check_same(editor, &route.to, &route.entry, &objects)?;
    for (user, needed) in gained {
        editor.note(format!("Stack `{user}` now needs `{needed}`."));
    }
    let forgotten = Target::stack(&route.from).with_entry(&route.entry);
    Ok((!objects.is_empty()).then_some(forgotten))
}

impl Route {
    fn find(model: &Model, target: &Target, to: &str) -> Refusable<Self> {
        let to = select::stack(model, to.trim_end_matches(':'))?;
        let found = select::entries(model, target)?;
        if target.place.is_some() || !target.path.is_empty() {
            let problem = error(Code::UnknownTarget, format!("`{target}` is not a whole entry"))
                .help("an entry moves with all its sites, copies and parts: name it as `[STACK:]KIND.KEY`");
            return Err(problem.into());
        }
        let [(from, placed)] = found[..] else {
            let stacks = list(found.iter().map(|(stack, _)| &stack.key));
            let problem = error(
                Code::AmbiguousStack,
                format!("`{target}` is in stacks {stacks}"),
            )
            .help(format!("name one, as in `{}:{target}`", found[0].0.key));
            return Err(problem.into());
        };
        let entry = placed.name();
        if from.key == to.key {
            let message = format!("`{entry}` is in stack `{}` already", to.key);
            return Err(error(Code::CannotMove, message).into());
        }
        mentions::Namesakes::of(model, entry.clone()).refuse(to, &from.key)?;
        for &place in &placed.places {
            let account = &from.places[place].account.key;
            if to.accounts().all(|other| other.key != *account) {
                let message = format!(
                    "stack `{}` lacks account `{account}`, which holds `{entry}`",
                    to.key
                );
                let problem = error(Code::CannotMove, message)
                    .at(to.node.span_of("accounts"))
                    .help("add it to the stack's `accounts`");
                return Err(problem.into());
            }
        }
        Ok(Self {
            entry,
            from: from.key.clone(),
            to: to.key.clone(),
        })
    }

    /// The new stack needs what the entry uses, and what uses the entry needs the new stack.
    /// Returns each stack that gains a need, with that need.
    fn add_needs(
        &self,
        model: &Model,
        changes: &mut Changes,
    ) -> Refusable<BTreeSet<(SmolStr, SmolStr)>> {
        let mut wanted = BTreeSet::new();
        for stack in &model.stacks {
            for (user, link) in stack.links() {
                let is_moved =
                    stack.key == self.from && user.is_some_and(|it| it.entry() == self.entry);
                let home: SmolStr = stack.origin(link).0.into();
                let leads_to_moved = home == self.from && stack.linked(link).entry() == self.entry;
                match (is_moved, leads_to_moved) {
                    (true, false) => wanted.insert((self.to.clone(), home)),
                    (false, true) => wanted.insert((stack.key.clone(), self.to.clone())),
                    _ => continue,
                };
            }
        }
        let mut gained = BTreeSet::new();
        let stacks: HashMap<_, _> = model.stacks.iter().map(|it| (&it.key, it)).collect();
        for (user, needed) in wanted {
            let stack = stacks[&user];
            if model.in_reach(stack).all(|other| other.key != needed) {
                let addition = YamlEdit::Append((*needed).into());
                changes.below(&Spot::of_stack(stack), &["needs"], addition);
                gained.insert((user, needed));
            }
        }
        Ok(gained)
    }

    /// Takes the entry out of one stack, writes it into the other, and updates each `STACK:` that names it.
    fn rewrite(&self, reading: &Reading, outline: &Outline, changes: &mut Changes) {
        let (kind, key) = (self.entry.kind(), self.entry.key());
        let to = reading
            .model
            .stacks
            .iter()
            .find(|stack| stack.key == self.to);
        let (Some(entry), Some(to)) = (outline.entry(&self.from, kind, key), to) else {
            return;
        };
        let moved = fields::for_stack(entry, to, outline, reading);
        changes.below(&Spot::of_stack(to), &[kind, key], YamlEdit::Set(moved));
        shrinking::drop_entries(outline, changes, |other| std::ptr::eq(other, entry));
        for holder in mentions::holders(reading) {
            let is_meant = |mention: &mentions::Mention| mention.names(&self.entry);
            mentions::restack(&holder, &self.from, &self.to, is_meant, changes);
        }
    }

    fn failed(&self, mistake: Diagnostic) -> Diagnostic {
        mistake.note(format!(
            "the lines are shown as they would be with `{}` in stack `{}`",
            self.entry, self.to
        ))
    }
}

//! The IDs by which a new stack imports an entry's objects, from the state of the old one.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use crate::diagnostic::{Code, Diagnostic, Diagnostics, error, list};
use crate::edit::editor::Editor;
use crate::edit::import::PartId;
use crate::edit::reading::Refusable;
use crate::estate::{Importing, Object, importing, object};
use crate::names::{Address, EntryName};
use crate::render::{Draft, Drafts, Part, Renderer};
use crate::state::State;
use crate::{providers, regen, select};

/// One object that is handed from stack to stack.
pub(super) struct Handed {
    address: Address,
    pub id: PartId,
    /// The digest of each of its arguments.
    values: BTreeMap<String, String>,
}

pub(super) fn read(
    editor: &Editor,
    stack: &str,
    entry: &EntryName,
    state: &State,
) -> Refusable<Vec<Handed>> {
    let draft = draft(editor, stack)?;
    let objects = object::read(state, draft.stack);
    let objects: HashMap<&Address, &Object> = objects.iter().map(|it| (&it.address, it)).collect();
    let mut handed = Vec::new();
    for part in parts(&draft, entry) {
        let (item, address) = (draft.item_of(part), draft.address_of(part));
        let id = id(&draft, part, objects.get(&address).copied()).map_err(|refusal| {
            refusal
                .at(item.span)
                .note(format!("this concerns `{address}`"))
        })?;
        handed.push(Handed {
            address,
            id: PartId {
                place: draft.stack.places[item.place].id.clone(),
                copy: item.copy.clone(),
                part: (!part.is_main()).then(|| part.name.clone()),
                id,
            },
            values: regen::argument_values(&draft, part),
        });
    }
    Ok(handed)
}

/// Refuses unless the new stack imports every object, and would change none.
pub(super) fn check_same(
    editor: &Editor,
    stack: &str,
    entry: &EntryName,
    handed: &[Handed],
) -> Refusable {
    let draft = draft(editor, stack)?;
    let mut left: BTreeMap<&Address, &Handed> = handed.iter().map(|it| (&it.address, it)).collect();
    let refusal = |cause: String| {
        cannot_move(entry, &format!("in stack `{stack}`, {cause}"))
            .help("make the two stacks agree on their `defaults` and `variables` first")
    };
    for part in parts(&draft, entry) {
        let address = draft.address_of(part);
        let Some(old) = left.remove(&address).filter(|_| part.import.is_some()) else {
            return Err(refusal(format!("`{address}` would be created")).into());
        };
        let values = regen::argument_values(&draft, part);
        let stated = values
            .iter()
            .filter(|(path, value)| old.values.get(*path) != Some(value));
        let changed: Vec<&String> = stated.map(|(path, _)| path).collect();
        if !changed.is_empty() {
            return Err(refusal(format!("{} of `{address}` would change", list(changed))).into());
        }
    }
    match left.keys().next() {
        Some(address) => Err(refusal(format!("nothing would manage `{address}`")).into()),
        None => Ok(()),
    }
}

fn draft<'a>(editor: &'a Editor, stack: &str) -> Refusable<Arc<Draft<'a>>> {
    let model = &editor.now.model;
    let stack = select::stack(model, stack)?;
    let mut found = Diagnostics::default();
    let draft = Renderer::new(editor.folder, &mut found)
        .map(|renderer| Drafts::new(model).of(stack, &renderer, &mut found));
    match found.into_sorted().into_iter().find(Diagnostic::is_error) {
        Some(mistake) => Err(mistake.into()),
        None => draft.ok_or_else(|| error(Code::Template, "the templates do not load").into()),
    }
}

fn parts<'a>(draft: &'a Draft, entry: &'a EntryName) -> impl Iterator<Item = &'a Part> {
    let managed = draft.managed();
    managed.filter(move |part| draft.item_of(part).entry() == *entry)
}

fn id(draft: &Draft, part: &Part, object: Option<&Object>) -> Refusable<String> {
    let (entry, stack) = (&draft.item_of(part).entry(), &draft.stack.key);
    let resource_type = part.resource_type();
    let by_hand = "leave it where it is, and let the other stack reach it through `needs`";
    if part.is_module_call() {
        let cause = "scaffold does not know what a module holds";
        return Err(cannot_move(entry, cause).help(by_hand).into());
    }
    let Some(object) = object.filter(|object| is_object_of(draft, part, object)) else {
        let problem = cannot_move(entry, "the state does not hold it").help(format!(
            "apply stack `{stack}`, and give the `state pull` of that stack"
        ));
        return Err(problem.into());
    };
    if object.is_doomed {
        let problem = cannot_move(entry, "the state has it as tainted or deposed")
            .help(format!("apply stack `{stack}` first"));
        return Err(problem.into());
    }
    if part.made_secret().is_some_and(|secret| !secret.read_back) {
        let cause = format!("importing a {resource_type} does not bring back its secret");
        return Err(cannot_move(entry, &cause).help(by_hand).into());
    }
    match importing(object, true) {
        Importing::ById(id) if !id.is_empty() => Ok(id),
        _ if providers::find(&resource_type).is_none() => {
            let cause = format!("scaffold does not know how a {resource_type} is imported");
            let help = format!(
                "move it by hand: give it `import: ID` in the other stack, and generate with `--forget {stack}:{entry}`"
            );
            Err(cannot_move(entry, &cause).help(help).into())
        }
        _ => {
            let cause = format!("the provider cannot import a {resource_type}");
            Err(cannot_move(entry, &cause).help(by_hand).into())
        }
    }
}

/// Stacks that share a blueprint have the same addresses, so the state may be another one's.
fn is_object_of(draft: &Draft, part: &Part, object: &Object) -> bool {
    let account = &draft.stack.places[draft.item_of(part).place].account;
    let attributes = &providers::conventions(part.resource_type().provider()).project_attributes;
    let mut projects = attributes.iter().map(|name| object.text(name));
    let project = projects.find(|project| !project.is_empty());
    let is_in_project = project
        .zip(account.project())
        .is_none_or(|(its, own)| its == own);
    let name = part.block.literal("name");
    is_in_project && name.is_none_or(|name| ["", &name].contains(&object.text("name")))
}

fn cannot_move(entry: &EntryName, cause: &str) -> Diagnostic {
    error(Code::CannotMove, format!("`{entry}` cannot move: {cause}"))
}

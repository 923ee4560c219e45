//! Finds in the model what a command line names.

use std::collections::BTreeSet;

use crate::diagnostic::{Code, Diagnostic, error, nearest};
use crate::model::{Account, Item, Model, Place, Placed, Region, Stack};
use crate::names::{EntryName, PlaceId, Target};
use crate::schema::{self, KINDS};

pub type Found<T> = Result<T, Box<Diagnostic>>;

/// The items that a target names, each with its stack.
pub struct Chosen<'m, 't> {
    pub items: Vec<(&'m Stack, &'m Item)>,
    /// The part of them that it names, if any.
    pub part: Option<&'t str>,
}

pub fn account<'a>(model: &'a Model, key: &str) -> Found<&'a Account> {
    match model.accounts.iter().find(|account| &*account.key == key) {
        Some(account) => Ok(account),
        None => Err(unknown(
            "account",
            key,
            model.accounts.iter().map(|account| &*account.key),
        )),
    }
}

/// In any letter case.
pub fn region<'a>(account: &'a Account, name: &str) -> Found<&'a Region> {
    let mut regions = account.regions.iter();
    if let Some(region) = regions.find(|region| region.name.eq_ignore_ascii_case(name)) {
        return Ok(region);
    }
    let message = format!("account `{}` has no region `{name}`", account.key);
    let problem = error(Code::UnknownTarget, message)
        .at(account.node.span_of("regions"))
        .suggest(name, account.regions.iter().map(|it| it.name.as_str()));
    Err(problem.into())
}

pub fn site(account: &Account, name: &str) -> Found<PlaceId> {
    Ok(PlaceId::site(&account.key, &region(account, name)?.name))
}

pub fn stack<'a>(model: &'a Model, key: &str) -> Found<&'a Stack> {
    let found = model.stacks.iter().find(|stack| &*stack.key == key);
    found.ok_or_else(|| unknown("stack", key, model.stacks.iter().map(|stack| &*stack.key)))
}

/// The target's stack, or all of them.
pub fn stacks<'a>(model: &'a Model, target: &Target) -> Found<Vec<&'a Stack>> {
    match &target.stack {
        Some(key) => Ok(vec![stack(model, key)?]),
        None => Ok(model.stacks.iter().collect()),
    }
}

/// A stack's name may go without its colon where no account or region has the same.
pub fn with_bare_stack(model: &Model, target: Target) -> Target {
    let (None, Some(name), None) = (&target.stack, &target.place, &target.entry) else {
        return target;
    };
    let mut places = model.accounts.iter().flat_map(Place::all_of);
    if stack(model, name).is_ok() && !places.any(|place| place.is_named_by(name)) {
        Target::stack(name)
    } else {
        target
    }
}

/// The target's entry, in each stack that has it.
pub fn entries<'a>(model: &'a Model, target: &Target) -> Found<Vec<(&'a Stack, &'a Placed)>> {
    let Some(name) = &target.entry else {
        let problem = error(Code::UnknownTarget, format!("`{target}` is not an entry"));
        return Err(problem
            .help("name one as `[STACK:]KIND.KEY`; `scaffold show` lists them")
            .into());
    };
    let stacks = stacks(model, target)?;
    let found: Vec<_> = stacks
        .iter()
        .filter_map(|stack| Some((*stack, stack.entry(name.kind(), name.key())?)))
        .collect();
    if found.is_empty() {
        let names: Vec<EntryName> = stacks
            .iter()
            .flat_map(|stack| &stack.entries)
            .map(Placed::name)
            .collect();
        return Err(unknown(
            "entry",
            name.as_str(),
            names.iter().map(EntryName::as_str),
        ));
    }
    Ok(found)
}

/// The target's entry at each place and in each copy that it names.
pub fn items<'m, 't>(model: &'m Model, target: &'t Target) -> Found<Chosen<'m, 't>> {
    let mut items = Vec::new();
    for (stack, entry) in entries(model, target)? {
        items.extend(stack.items_of(entry).map(|item| (stack, item)));
    }
    if let Some(selector) = &target.place {
        let places: Vec<&str> = items
            .iter()
            .map(|(stack, item)| stack.places[item.place].id.as_str())
            .collect();
        items.retain(|(stack, item)| stack.places[item.place].is_named_by(selector));
        if items.is_empty() {
            return Err(unknown("such entry at", selector, places));
        }
    }
    let copies: Vec<&str> = items
        .iter()
        .filter_map(|(_, item)| item.copy.as_deref())
        .collect();
    let part = match &target.path[..] {
        [copy, part @ ..] if copies.contains(&copy.as_str()) => {
            items.retain(|(_, item)| item.copy.as_deref() == Some(copy));
            part.first()
        }
        [] => None,
        // No part is named by a number, so that must be a copy that the entry lacks.
        [part] if part.parse::<usize>().is_err() => Some(part),
        [copy, ..] => return Err(unknown("copy", copy, copies)),
    };
    Ok(Chosen {
        items,
        part: part.map(String::as_str),
    })
}

/// The target that names one item and no other.
pub fn target_of(stack: &Stack, item: &Item) -> Target {
    Target {
        stack: Some(stack.key.to_string()),
        place: Some(stack.places[item.place].id.to_string()),
        entry: Some(item.entry()),
        path: item.copy.iter().map(ToString::to_string).collect(),
    }
}

pub fn unknown<'a>(
    what: &str,
    name: &str,
    choices: impl IntoIterator<Item = &'a str>,
) -> Box<Diagnostic> {
    let choices: BTreeSet<&str> = choices.into_iter().collect();
    error(Code::UnknownTarget, format!("there is no {what} `{name}`"))
        .suggest(name, choices)
        .into()
}

/// Reads a target from the command line. Its kind must be one that exists.
pub fn parse_target(text: &str) -> Result<Target, String> {
    const FORMS: &str = "a target is `all`, `STACK:`, `[STACK:]ACCOUNT[/REGION]` or `[STACK:]KIND.KEY[.COPY][.PART][@SITE]`";
    let target = Target::parse(text).ok_or(FORMS)?;
    let Some(kind) = target.entry.as_ref().map(EntryName::kind) else {
        return Ok(target);
    };
    if schema::kind(kind).is_some() {
        return Ok(target);
    }
    let mut message = format!("there is no kind `{kind}`");
    if let Some(near) = nearest(kind, KINDS.iter().map(|kind| kind.name.as_str())) {
        message += &format!("; did you mean `{near}`?");
    }
    Err(message)
}

//! Finds in the model what a command line names.

use crate::diagnostic::{Code, Diagnostic, error, nearest};
use crate::model::{Account, Item, Model, Place, Placed, Stack};
use crate::names::{EntryName, Target};
use crate::schema::{self, KINDS};

pub type Found<T> = Result<T, Box<Diagnostic>>;

type Items<'a> = Vec<(&'a Stack, &'a Item)>;

pub fn account<'a>(model: &'a Model, key: &str) -> Found<&'a Account> {
    let found = model
        .accounts
        .iter()
        .find(|account| &*account.key == key)
        .map(|account| &**account);
    found.ok_or_else(|| {
        unknown(
            "account",
            key,
            model.accounts.iter().map(|account| &*account.key),
        )
    })
}

pub fn stack<'a>(model: &'a Model, key: &str) -> Found<&'a Stack> {
    let found = model.stacks.iter().find(|stack| &*stack.key == key);
    found.ok_or_else(|| unknown("stack", key, model.stacks.iter().map(|stack| &*stack.key)))
}

/// The target's stack, or all of them.
pub fn stacks<'a>(model: &'a Model, target: &Target) -> Found<Vec<&'a Stack>> {
    target
        .stack
        .as_ref()
        .map_or(Ok(model.stacks.iter().collect()), |key| {
            Ok(vec![stack(model, key)?])
        })
}

/// A stack's name may go without its colon where no account or region has the same.
pub fn with_bare_stack(model: &Model, target: Target) -> Target {
    let is_stack = |name: &&str| {
        let mut places = model.accounts.iter().flat_map(Place::all_of);
        stack(model, name).is_ok() && !places.any(|place| place.is_named_by(name))
    };
    match target.place.as_deref().filter(is_stack) {
        Some(name) if target.stack.is_none() && target.entry.is_none() => Target {
            stack: Some(name.to_owned()),
            ..Target::default()
        },
        _ => target,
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

/// The target's entry at each place and in each copy that it names, and the part that it names.
pub fn items<'a, 't>(model: &'a Model, target: &'t Target) -> Found<(Items<'a>, Option<&'t str>)> {
    let of_entry = |(stack, entry): (&'a Stack, &'a Placed)| {
        stack.items_of(entry).map(move |item| (stack, item))
    };
    let mut items: Items = entries(model, target)?
        .into_iter()
        .flat_map(of_entry)
        .collect();
    let place_of = |&(stack, item): &(&'a Stack, &Item)| &stack.places[item.place];
    if let Some(selector) = &target.place {
        let places: Vec<&Place> = items.iter().map(place_of).collect();
        items.retain(|item| place_of(item).is_named_by(selector));
        if items.is_empty() {
            return Err(unknown(
                "such entry at",
                selector,
                places.iter().map(|place| place.id.as_str()),
            ));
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
        [part] if part.parse::<usize>().is_err() => Some(part),
        [copy, ..] => return Err(unknown("copy", copy, copies)),
    };
    Ok((items, part.map(String::as_str)))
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
    let choices: std::collections::BTreeSet<&str> = choices.into_iter().collect();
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
    Err(
        match nearest(kind, KINDS.iter().map(|kind| kind.name.as_str())) {
            Some(near) => format!("there is no kind `{kind}`; did you mean `{near}`?"),
            None => format!("there is no kind `{kind}`"),
        },
    )
}

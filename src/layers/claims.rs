//! Stacks that stand on another without `needs`: they know one of its objects by its name alone.

use std::cell::LazyCell;
use std::collections::HashMap;

use super::compared::Compared;
use super::order::Order;
use crate::backend::Settings;
use crate::diagnostic::{Code, Diagnostic, error};
use crate::hcl;
use crate::lock::{Fingerprint, Located, Lock};
use crate::model::{Item, Model, Stack};
use crate::names::PlaceId;
use crate::regen::{Below, Cause, Found, Loss};
use crate::yaml::Node;

/// A kind, a place and a name in the cloud.
type Name<'a> = (&'a str, &'a PlaceId, &'a str);

/// The `existing` items that find what another stack manages.
pub struct Lookups<'a> {
    all: Vec<Lookup<'a>>,
    /// Indices into `all`, by the key of the stack that looks.
    by_stack: HashMap<&'a str, Vec<usize>>,
}

struct Lookup<'a> {
    stack: &'a Stack,
    /// An index into that stack's items.
    index: usize,
    manager: &'a Stack,
    managed: &'a Item,
}

impl<'a> Lookups<'a> {
    pub fn new(model: &'a Model) -> Self {
        let mut wanted: HashMap<Name, Vec<(&Stack, usize)>> = HashMap::new();
        for (stack, index, item) in items(model).filter(|(_, _, item)| item.is_existing()) {
            wanted
                .entry(name(stack, item))
                .or_default()
                .push((stack, index));
        }
        let (mut all, mut by_stack) = (Vec::new(), HashMap::<_, Vec<_>>::new());
        for (manager, _, managed) in items(model).filter(|(_, _, item)| !item.is_existing()) {
            for &(stack, index) in wanted.get(&name(manager, managed)).into_iter().flatten() {
                if stack.key != manager.key {
                    by_stack.entry(&*stack.key).or_default().push(all.len());
                    all.push(Lookup {
                        stack,
                        index,
                        manager,
                        managed,
                    });
                }
            }
        }
        Self { all, by_stack }
    }

    /// What this stack's lookups find in the stacks below it.
    pub fn found(&self, stack: &Stack, below: &Below) -> Found {
        let mut found = Found::new();
        for &at in self.by_stack.get(&*stack.key).into_iter().flatten() {
            let Lookup {
                index,
                manager,
                managed,
                ..
            } = self.all[at];
            let place = &manager.places[managed.place].id;
            found.insert(index, below.parts(&manager.key, managed.entry(), place));
        }
        found
    }
}

fn items(model: &Model) -> impl Iterator<Item = (&Stack, usize, &Item)> {
    model.stacks.iter().flat_map(|stack| {
        let items = stack.items.iter().enumerate();
        items.map(move |(index, item)| (stack, index, item))
    })
}

fn name<'a>(stack: &'a Stack, item: &'a Item) -> Name<'a> {
    let name = item.fields.text_of("name").unwrap_or(&item.name);
    (&item.kind.name, &stack.places[item.place].id, name)
}

/// Adds to `order` that each stack comes after those that it stands on, wherever that leaves no circle.
pub fn standing(model: &Model, lookups: &Lookups, lock: &Lock, order: &mut Order) {
    for stack in &model.stacks {
        for need in &stack.needs {
            order.put(&stack.key, &need.key);
        }
    }
    for lookup in &lookups.all {
        order.put(&lookup.stack.key, &lookup.manager.key);
    }
    let keepers = state_keepers(lock);
    for (name, record) in &lock.stacks {
        for bucket in record
            .live()
            .filter(|_| !keepers.is_empty())
            .filter_map(bucket_name)
        {
            for keeper in keepers.get(bucket).into_iter().flatten() {
                order.put(keeper.stack, name);
            }
        }
        for needed in record.needs.keys() {
            order.put(name, needed);
        }
    }
}

/// A stack that keeps its state in a bucket.
struct Keeper<'a> {
    stack: &'a str,
    backend: Settings,
}

/// By the fingerprint of the bucket's name.
type Keepers<'a> = HashMap<String, Vec<Keeper<'a>>>;

fn state_keepers(lock: &Lock) -> Keepers<'_> {
    let mut keepers = Keepers::new();
    for (stack, record) in lock.stacks.iter().filter(|(_, it)| !it.backend.is_empty()) {
        let backend = Settings::recorded(&record.backend);
        if let Some(bucket) = backend.bucket().map(fingerprint) {
            keepers
                .entry(bucket)
                .or_default()
                .push(Keeper { stack, backend });
        }
    }
    keepers
}

/// The fingerprint of its name, if it is a bucket.
fn bucket_name(resource: Located<'_>) -> Option<&str> {
    let argument = resource.rule().holds_states.as_ref()?;
    Some(resource.resource.argument(argument).value())
}

fn fingerprint(name: &str) -> String {
    Fingerprint::of_code(&hcl::quote(name)).value().to_owned()
}

/// Refuses each loss of an object that a stack knows by its name.
pub(super) fn broken(model: &Model, compared: &Compared, lock: &Lock) -> Vec<Diagnostic> {
    let mut refusals = Vec::new();
    if compared.losses.values().all(Vec::is_empty) {
        return refusals;
    }
    let keepers = state_keepers(lock);
    let mut lookers: HashMap<_, Vec<(&Stack, &Item)>> = HashMap::new();
    for (stack, _, item) in items(model).filter(|(_, _, item)| item.is_existing()) {
        let (kind, place, name) = name(stack, item);
        lookers
            .entry((kind, place, fingerprint(name)))
            .or_default()
            .push((stack, item));
    }
    for (manager, losses) in &compared.losses {
        for loss in losses {
            let lost = Located::from((&loss.address, &loss.resource));
            if let Some(keepers) = bucket_name(lost).and_then(|name| keepers.get(name)) {
                refusals.push(holds_state(manager, loss, keepers[0].stack));
            }
            // A lookup finds a replacement by the same name.
            if loss.cause == Cause::Replaced || !lost.part.is_empty() {
                continue;
            }
            let name = (
                lost.entry.kind(),
                &lost.place,
                lost.cloud_name().value().to_owned(),
            );
            let mut looking = lookers.get(&name).into_iter().flatten();
            if let Some((stack, item)) = looking.find(|(stack, _)| *stack.key != **manager) {
                refusals.push(looked_up(manager, loss, stack).at(item.span));
            }
        }
    }
    refusals
}

/// Refuses each rule of a bucket that would delete a state, once that has not been written for a while.
pub(super) fn expiring_states(model: &Model, lock: &Lock) -> Vec<Diagnostic> {
    let keepers = LazyCell::new(|| state_keepers(lock));
    let mut refusals = Vec::new();
    for (_, _, bucket) in items(model) {
        for prefix in bucket.derived_as("expiring_prefixes").flat_map(Node::items) {
            let Some(keeper) = keeper_under(&keepers, &bucket.name, prefix.text()) else {
                continue;
            };
            let message = format!("this rule would delete the state of stack `{keeper}`");
            let help = "give it a `prefix` that the backend's `key` does not start with, or move `expire` under `noncurrent`";
            refusals.push(error(Code::UsedByStack, message).at(prefix.span).help(help));
        }
    }
    refusals
}

fn keeper_under<'a>(keepers: &Keepers<'a>, bucket: &str, prefix: Option<&str>) -> Option<&'a str> {
    let (bucket, prefix) = (fingerprint(&bucket.to_ascii_lowercase()), prefix?);
    let is_under = |it: &&Keeper| it.backend.key().is_some_and(|key| key.starts_with(prefix));
    Some(keepers.get(&bucket)?.iter().find(is_under)?.stack)
}

fn holds_state(manager: &str, loss: &Loss, keeper: &str) -> Diagnostic {
    let message = format!(
        "{}, and it holds the state of stack `{keeper}`",
        what_happens(manager, loss)
    );
    error(Code::UsedByStack, message).help(format!(
        "give stack `{keeper}` another backend first, or keep the bucket in the cloud with `--forget`"
    ))
}

fn looked_up(manager: &str, loss: &Loss, looker: &Stack) -> Diagnostic {
    let message = format!(
        "{}, and stack `{}` looks it up",
        what_happens(manager, loss),
        looker.key
    );
    let help = match loss.cause {
        Cause::Renamed => "keep its `name`, or change this lookup along with it",
        _ => "take this lookup out, or keep the object in the cloud with `--forget`",
    };
    error(Code::UsedByStack, message).help(help)
}

fn what_happens(manager: &str, loss: &Loss) -> String {
    let what = match loss.cause {
        Cause::Destroyed => "be destroyed",
        Cause::Replaced => "be replaced",
        Cause::Renamed => "get a new name",
    };
    format!("`{manager}:{}` would {what}", loss.resource.entry)
}

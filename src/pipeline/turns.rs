//! The stacks of the inventory and of the lock, in the order in which a run takes them.

use std::collections::{BTreeSet, HashMap};

use super::opening::{former_name, renamed_from};
use crate::layers::{self, Lookups, Order};
use crate::lock::Lock;
use crate::model::{Model, Stack};
use crate::regen::Previous;

pub struct Turn<'a> {
    pub name: String,
    /// Its name in the lock, if that has it.
    pub former: Option<String>,
    /// The name that the inventory says it had, unless another stack has that now.
    renamed_from: Option<String>,
    pub folder: String,
    /// `None` if it has left the inventory.
    pub stack: Option<&'a Stack>,
}

impl Turn<'_> {
    /// Its name now, and in the lock.
    pub(super) fn names(&self) -> [&str; 2] {
        [&self.name, self.former.as_ref().unwrap_or(&self.name)]
    }

    /// Takes this stack out of a lock, under whichever name that has it.
    pub(super) fn take_from(&self, lock: &mut Lock) -> Option<Previous> {
        let renamed_from = self.renamed_from.as_ref();
        let (name, record) = lock
            .stacks
            .remove_entry(&self.name)
            .or_else(|| lock.stacks.remove_entry(renamed_from?))?;
        Some(Previous { name, record })
    }
}

/// Each stack after those that it stands on or stood on, and otherwise as the inventory has them.
pub(super) fn arrange<'a>(
    model: &'a Model,
    lookups: &Lookups,
    lock: &Lock,
    baseline: Option<&Lock>,
) -> (Vec<Turn<'a>>, Order) {
    let mut turns = all(model, lock);
    let mut order = Order::default();
    layers::standing(model, lookups, lock, &mut order);
    if let Some(baseline) = baseline {
        layers::standing(model, lookups, baseline, &mut order);
        let mut further = all(model, baseline);
        let known: BTreeSet<&String> = turns.iter().map(|turn| &turn.name).collect();
        further.retain(|gone| !known.contains(&gone.name));
        turns.extend(further);
    }
    let names: Vec<&str> = turns.iter().map(|turn| turn.name.as_str()).collect();
    let sorted = order.groups(&names).concat().into_iter().map(str::to_owned);
    let positions: HashMap<String, usize> = sorted.zip(0..).collect();
    turns.sort_by_key(|turn| positions[&turn.name]);
    (turns, order)
}

/// Those of the inventory, and then those that have left it.
pub fn all<'a>(model: &'a Model, lock: &Lock) -> Vec<Turn<'a>> {
    let mut gone: BTreeSet<&String> = lock.stacks.keys().collect();
    let mut turns = Vec::new();
    for stack in &model.stacks {
        let former = former_name(lock, model, stack);
        if let Some(former) = &former {
            gone.remove(former);
        }
        turns.push(Turn {
            name: stack.key.to_string(),
            former,
            renamed_from: renamed_from(model, stack).map(str::to_owned),
            folder: stack.folder.clone(),
            stack: Some(stack),
        });
    }
    for name in gone {
        turns.push(Turn {
            name: name.clone(),
            former: Some(name.clone()),
            renamed_from: None,
            folder: lock.stacks[name].folder.clone(),
            stack: None,
        });
    }
    turns
}

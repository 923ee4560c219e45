//! Keys and `{ref}`s as they are written, and the stack whose entry each one means.

use std::collections::HashMap;

use super::changes::Changes;
use super::reading::{Reading, Refusable};
use super::spot::Spot;
use crate::diagnostic::{Code, error};
use crate::model::{Model, Stack};
use crate::names::{EntryName, Reference, split_stack};
use crate::schema::KeyField;
use crate::yaml::{Type, Value};

/// A field's `[STACK:]KEY[.COPY]`, or the text of a `{ref}`.
pub struct Mention<'a> {
    pub spot: Spot<'a>,
    /// What `STACK:` says.
    pub stack: Option<String>,
    /// The kinds among which the key is looked for.
    kinds: Vec<String>,
    key: String,
    /// The text between `STACK:` and the key, and that after the key.
    before: String,
    after: String,
}

/// All that can hold a mention: accounts, blueprints and stacks.
pub fn holders(reading: &Reading) -> impl Iterator<Item = Spot<'_>> {
    let accounts = reading.model.accounts.iter().map(|it| Spot::of_account(it));
    let blueprints = reading.inventory.blueprints.iter().map(Spot::of_blueprint);
    let stacks = reading.model.stacks.iter().map(Spot::of_stack);
    accounts.chain(blueprints).chain(stacks)
}

/// Those from this value down.
pub fn below<'a>(holder: &Spot<'a>) -> Vec<Mention<'a>> {
    let keys =
        holder.descendants_where(&|node| matches!(node.value, Value::Scalar(_, Type::Key(_))));
    let mut mentions: Vec<Mention> = keys.into_iter().filter_map(Mention::of_key).collect();
    let references = holder.computed("ref").into_iter();
    mentions.extend(references.filter_map(|(spot, text)| Mention::of_reference(spot, text)));
    mentions
}

impl<'a> Mention<'a> {
    fn of_key(spot: Spot<'a>) -> Option<Self> {
        let Value::Scalar(text, Type::Key(field)) = &spot.node.value else {
            return None;
        };
        let (stack, name) = split_stack(text);
        let (key, after) = name.split_at(name.find('.').unwrap_or(name.len()));
        let kinds = KeyField(field).kinds().into_iter();
        Some(Self {
            stack: stack.map(str::to_owned),
            kinds: kinds.map(str::to_owned).collect(),
            key: key.to_owned(),
            before: String::new(),
            after: after.to_owned(),
            spot,
        })
    }

    fn of_reference(spot: Spot<'a>, text: &str) -> Option<Self> {
        let reference = Reference::parse(text)?;
        let before = format!("{}.", reference.kind);
        let after = split_stack(text).1.strip_prefix(&before)?;
        Some(Self {
            spot,
            after: after.strip_prefix(&reference.key)?.to_owned(),
            before,
            stack: reference.stack,
            kinds: vec![reference.kind],
            key: reference.key,
        })
    }

    /// Whether it names an entry of this name, in whichever stack.
    pub fn names(&self, entry: &EntryName) -> bool {
        self.key == entry.key() && self.kinds.iter().any(|kind| kind == entry.kind())
    }

    /// The stacks whose entry it means, in a stack that holds it. Several may have it at different places.
    pub fn homes<'m>(&self, model: &'m Model, user: &'m Stack) -> Vec<&'m Stack> {
        model.homes(user, self.stack.as_deref(), |stack| self.is_key_of(stack))
    }

    pub fn is_key_of(&self, stack: &Stack) -> bool {
        let mut kinds = self.kinds.iter();
        kinds.any(|kind| stack.entry(kind, &self.key).is_some())
    }

    pub fn with_key(&self, key: &str) -> String {
        self.text(self.stack.as_deref(), key)
    }

    pub fn with_stack(&self, stack: Option<&str>) -> String {
        self.text(stack, &self.key)
    }

    fn text(&self, stack: Option<&str>, key: &str) -> String {
        let stack = stack.map_or(String::new(), |stack| format!("{stack}:"));
        format!("{stack}{}{key}{}", self.before, self.after)
    }
}

/// Rewrites each `STACK:` that names `old`, in the mentions that pass the test.
pub fn restack(
    holder: &Spot,
    old: &str,
    new: &str,
    is_meant: impl Fn(&Mention) -> bool,
    changes: &mut Changes,
) {
    for mention in below(holder) {
        if mention.stack.as_deref() == Some(old) && is_meant(&mention) {
            changes.replace(&mention.spot, mention.with_stack(Some(new)));
        }
    }
}

/// The stacks that can reach an entry of some name, in themselves or in one that they need.
pub struct Namesakes<'a> {
    model: &'a Model,
    name: EntryName,
    /// Indices into the model's stacks, by their keys.
    users: HashMap<&'a str, usize>,
}

impl<'a> Namesakes<'a> {
    pub fn of(model: &'a Model, name: EntryName) -> Self {
        let has_it = |stack: &Stack| stack.entry(name.kind(), name.key()).is_some();
        let stacks = model.stacks.iter().enumerate();
        let users = stacks.filter(|(_, user)| model.in_reach(user).any(has_it));
        let users = users.map(|(index, user)| (&*user.key, index)).collect();
        Self { model, name, users }
    }

    /// Refuses the name for an entry of `home` if a stack could take it for another entry's, since
    /// the stack itself or one that it needs has that name. That of the stack `except` does not count.
    pub fn refuse(&self, home: &Stack, except: &str) -> Refusable {
        let (model, name) = (self.model, &self.name);
        let keys = home.needed_by.iter().chain([&home.key]);
        let mut users: Vec<usize> = keys
            .filter_map(|key| self.users.get(&**key).copied())
            .collect();
        users.sort_unstable();
        for user in users.into_iter().map(|index| &model.stacks[index]) {
            for other in model.in_reach(user).filter(|other| &*other.key != except) {
                let Some(taken) = other.entry(name.kind(), name.key()) else {
                    continue;
                };
                let message = format!("`{name}` is taken in stack `{}`", other.key);
                let problem = error(Code::NameClash, message)
                    .at(taken.pair.span)
                    .note(format!(
                        "in stack `{}`, the key could mean either",
                        user.key
                    ))
                    .help("give one of the two another key");
                return Err(problem.into());
            }
        }
        Ok(())
    }
}

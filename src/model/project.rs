//! The whole project, resolved.

use std::sync::Arc;

use super::account::Account;
use super::stack::Stack;
use crate::names::Engine;
use crate::providers::Shapes;

pub struct Model {
    pub name: String,
    pub engine: Engine,
    /// What `guard` says, if anything.
    pub guard: Option<bool>,
    /// The folder of all stacks.
    pub output: String,
    pub accounts: Vec<Arc<Account>>,
    pub stacks: Vec<Stack>,
    /// Ours, with those of `provider_schemas` laid over them.
    pub shapes: Arc<Shapes>,
}

impl Model {
    /// The stack itself, and then those that it needs.
    pub fn in_reach<'a>(&'a self, stack: &'a Stack) -> impl Iterator<Item = &'a Stack> {
        let needed = stack.needs.iter().map(|need| &self.stacks[need.stack]);
        std::iter::once(stack).chain(needed)
    }

    /// Where a key that `user` holds is found: in the stack that it names, else in `user` itself,
    /// else in each needed stack that has it.
    pub fn homes<'a>(
        &'a self,
        user: &'a Stack,
        named: Option<&str>,
        has_key: impl Fn(&Stack) -> bool,
    ) -> Vec<&'a Stack> {
        if named.is_none() && has_key(user) {
            return vec![user];
        }
        self.in_reach(user)
            .filter(|stack| named.is_none_or(|name| name == &*stack.key) && has_key(stack))
            .collect()
    }
}

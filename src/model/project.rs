//! The whole project, resolved.

use std::rc::Rc;

use super::account::Account;
use super::stack::Stack;
use crate::providers::Shapes;

pub struct Model {
    pub name: String,
    /// The folder of all stacks.
    pub output: String,
    pub accounts: Vec<Rc<Account>>,
    pub stacks: Vec<Stack>,
    /// Ours, with those of `provider_schemas` laid over them.
    pub shapes: Rc<Shapes>,
}

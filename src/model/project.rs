//! The whole project, resolved.

use std::rc::Rc;

use super::account::Account;
use super::stack::Stack;

pub struct Model {
    pub name: String,
    /// The folder of all stacks.
    pub output: String,
    pub accounts: Vec<Rc<Account>>,
    pub stacks: Vec<Stack>,
}

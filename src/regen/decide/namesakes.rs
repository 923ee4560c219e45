//! A replacement that is created first stands beside the old one, so the two need different names.

use std::cell::OnceCell;
use std::collections::HashMap;

use crate::diagnostic::{Code, Diagnostic, error};
use crate::lock::Located;
use crate::names::{Address, EntryName};
use crate::providers;
use crate::regen::diff::Effect;
use crate::regen::matching::Matching;

pub(super) struct Namesakes<'a> {
    matching: &'a Matching<'a>,
    /// For each new resource that others know by its name, the first entry that does.
    users: OnceCell<HashMap<Address, &'a EntryName>>,
}

impl<'a> Namesakes<'a> {
    pub fn new(matching: &'a Matching) -> Self {
        Self {
            matching,
            users: OnceCell::new(),
        }
    }

    /// The error, if this edit may leave two objects under a name that something uses.
    pub fn clash(&self, old: Located, new: Located, effect: &Effect) -> Option<Diagnostic> {
        // While a replacement is pending, a further name might be the one that the old object has.
        let may_clash = if self.matching.has_new_name(new.address) {
            old.replacing
        } else {
            effect.is_replaced()
        };
        if !may_clash || new.rule().named_by.is_empty() {
            return None;
        }
        let users = self.users.get_or_init(|| self.find_users());
        let (entry, user) = (&new.entry, users.get(new.address)?);
        let message =
            format!("`{entry}` cannot be replaced under the same name while `{user}` uses it");
        let help = if old.replacing {
            "apply and prune its last replacement first"
        } else {
            "give it another `name` in the same edit"
        };
        let problem = error(Code::ReplaceUnapproved, message)
            .note("the cloud refuses a name that two of them have");
        Some(problem.help(help))
    }

    fn find_users(&self) -> HashMap<Address, &'a EntryName> {
        let mut users = HashMap::new();
        for user in self.matching.new.live() {
            for used in user.dependencies() {
                if user.uses(&used, &providers::rule(&used.resource_type()).named_by) {
                    users.entry(used).or_insert(&user.resource.entry);
                }
            }
        }
        users
    }
}

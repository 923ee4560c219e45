//! One stack, resolved: its places, its entries and their items.

use std::collections::HashMap;
use std::rc::Rc;

use super::account::Account;
use super::backend::Backend;
use super::item::{Item, Placed};
use super::place::Place;
use crate::providers::Shapes;
use crate::schema::{Kind, Scope};
use crate::source::Span;
use crate::yaml::{Node, Pair};

pub struct Stack {
    pub key: Rc<str>,
    pub span: Span,
    /// As written, without what its blueprints add.
    pub node: Node,
    pub folder: String,
    /// Each account, followed by its sites.
    pub places: Vec<Place>,
    pub backend: Option<Backend>,
    pub entries: Vec<Placed>,
    /// By kind, then by entry, then by place, then by copy.
    pub items: Vec<Item>,
    /// Entries that a mistake left with no place. What refers to them is not reported too.
    pub(super) unplaced: Vec<(&'static Kind, Rc<str>)>,
    /// Raw provider arguments, by account and then by provider.
    pub provider_args: HashMap<Rc<str>, Node>,
    /// The source and version of each provider that it may use, and any further one's settings.
    pub providers: Vec<Pair>,
    pub variables: Vec<Pair>,
    pub outputs: Vec<Pair>,
    /// The project's.
    pub shapes: Rc<Shapes>,
}

impl Stack {
    pub fn accounts(&self) -> impl Iterator<Item = &Rc<Account>> {
        let wholes = self.places.iter().filter(|place| place.region.is_none());
        wholes.map(|place| &place.account)
    }

    /// For a site's item of a spanning entry, the item that holds the account-wide resource.
    pub fn whole_of(&self, index: usize) -> Option<usize> {
        let item = &self.items[index];
        if item.kind.scope != Scope::Spanning || self.places[item.place].region.is_none() {
            return None;
        }
        self.items[..index]
            .iter()
            .rposition(|other| other.copy == item.copy && self.places[other.place].region.is_none())
    }

    pub fn entry(&self, kind: &str, key: &str) -> Option<&Placed> {
        self.entries
            .iter()
            .find(|entry| entry.kind.name == kind && &*entry.pair.key == key)
    }

    pub fn items_of(&self, entry: &Placed) -> impl Iterator<Item = &Item> + Clone {
        self.items
            .iter()
            .filter(|item| item.kind.name == entry.kind.name && item.key == entry.pair.key)
    }

    pub fn has_preflight(&self) -> bool {
        self.node.flag("preflight").unwrap_or(true)
    }
}

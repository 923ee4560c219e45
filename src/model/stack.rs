//! One stack, resolved: its places, its entries and their items.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use smol_str::SmolStr;

use super::account::Account;
use super::backend::Backend;
use super::item::{Borrowed, Item, Placed};
use super::link_code::links_in;
use super::place::Place;
use crate::providers::Shapes;
use crate::schema::{Kind, Scope};
use crate::source::Span;
use crate::yaml::{Node, Pair};

pub struct Stack {
    pub key: SmolStr,
    pub span: Span,
    /// As written, without what its blueprints add.
    pub node: Node,
    pub folder: String,
    /// Each account, followed by its sites.
    pub places: Vec<Place>,
    pub backend: Option<Backend>,
    pub entries: Vec<Placed>,
    /// Indices into `entries`, of every kind that has the key.
    pub(super) entries_by_key: HashMap<SmolStr, Vec<usize>>,
    /// By kind, then by entry, then by place, then by copy.
    pub items: Vec<Item>,
    pub needs: Vec<Need>,
    /// The keys of the stacks that need it.
    pub needed_by: Vec<SmolStr>,
    /// 0 with no needs, else one more than the highest among them.
    pub layer: usize,
    /// The items of needed stacks that it links to. Their links follow those of its own items.
    pub borrowed: Vec<Borrowed>,
    /// Whether its entries were placed. A mistake in its accounts or blueprints prevents that.
    pub(super) is_placed: bool,
    /// Entries that a mistake left with no place. What refers to them is not reported too.
    pub(super) unplaced: Vec<(&'static Kind, SmolStr)>,
    /// Raw provider arguments, by account and then by provider.
    pub provider_args: BTreeMap<SmolStr, Node>,
    /// The code for each `project` that is a `{ref}`, by account.
    pub projects: BTreeMap<SmolStr, Node>,
    /// The source and version of each provider that it may use, and any further one's settings.
    pub providers: Vec<Pair>,
    pub variables: Vec<Pair>,
    pub outputs: Vec<Pair>,
    /// The project's.
    pub shapes: Arc<Shapes>,
}

/// A stack that another one needs.
pub struct Need {
    /// An index into the model's stacks.
    pub stack: usize,
    pub key: SmolStr,
    /// Where `needs` names it.
    pub span: Span,
}

impl Stack {
    /// The item that a link leads to, which may be a needed stack's.
    pub fn linked(&self, link: usize) -> &Item {
        match self.borrowed_by(link) {
            Some(borrowed) => &borrowed.item,
            None => &self.items[link],
        }
    }

    /// `None` for a link to one of the stack's own items.
    pub fn borrowed_by(&self, link: usize) -> Option<&Borrowed> {
        self.borrowed.get(link.checked_sub(self.items.len())?)
    }

    /// The key of the stack that a link leads to, and the item's index there. Every stack that
    /// links to one item gets the same answer.
    pub fn origin(&self, link: usize) -> (&str, usize) {
        let lent = self.borrowed_by(link).and_then(|borrowed| {
            let mut needs = self.needs.iter();
            let lender = needs.find(|need| need.stack == borrowed.stack)?;
            Some((&*lender.key, borrowed.index))
        });
        lent.unwrap_or((&self.key, link))
    }

    /// Whether it needs a stack, or is needed.
    pub fn is_layered(&self) -> bool {
        !self.needs.is_empty() || !self.needed_by.is_empty()
    }

    /// Every link, with the item that holds it. An output or a provider has no item.
    pub fn links(&self) -> Vec<(Option<&Item>, usize)> {
        let mut links = Vec::new();
        for item in &self.items {
            links.extend(
                links_in(&item.fields)
                    .into_iter()
                    .map(|link| (Some(item), link)),
            );
        }
        let settings = self
            .outputs
            .iter()
            .chain(&self.providers)
            .map(|pair| &pair.value);
        for setting in settings
            .chain(self.provider_args.values())
            .chain(self.projects.values())
        {
            links.extend(links_in(setting).into_iter().map(|link| (None, link)));
        }
        links
    }

    /// The ID of an account's project: text, or code that reads it from a needed stack.
    pub fn project_of(&self, account: &Account) -> Option<Node> {
        let read = self.projects.get(&account.key).cloned();
        read.or_else(|| account.project().map(Node::from))
    }

    pub fn written_needs(&self) -> &[Node] {
        self.node.one_or_many_of("needs")
    }

    pub fn accounts(&self) -> impl Iterator<Item = &Arc<Account>> {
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
        let indices = self.entries_by_key.get(key)?;
        let mut namesakes = indices.iter().map(|&index| &self.entries[index]);
        namesakes.find(|entry| entry.kind.name == kind)
    }

    pub(super) fn add_entry(&mut self, entry: Placed) {
        let namesakes = self.entries_by_key.entry(entry.pair.key.clone());
        namesakes.or_default().push(self.entries.len());
        self.entries.push(entry);
    }

    /// For each link, the indices of the items that hold it.
    pub fn users(&self) -> HashMap<usize, BTreeSet<usize>> {
        let mut users: HashMap<usize, BTreeSet<usize>> = HashMap::new();
        for (index, item) in self.items.iter().enumerate() {
            for link in links_in(&item.fields) {
                users.entry(link).or_default().insert(index);
            }
        }
        users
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

//! A value of the inventory, with the file and the path at which to edit it.

use crate::model::{Account, Stack};
use crate::names::Reference;
use crate::yaml::{Node, Pair, Value};

#[derive(Clone)]
pub struct Spot<'a> {
    pub file: u32,
    pub path: Vec<String>,
    pub node: &'a Node,
}

impl<'a> Spot<'a> {
    pub fn of_account(account: &'a Account) -> Self {
        Self::top("accounts", &account.key, account.span.file, &account.node)
    }

    /// What the stack says itself, without its blueprints.
    pub fn of_stack(stack: &'a Stack) -> Self {
        Self::top("stacks", &stack.key, stack.span.file, &stack.node)
    }

    pub fn of_blueprint(pair: &'a Pair) -> Self {
        Self::top("blueprints", &pair.key, pair.span.file, &pair.value)
    }

    /// A value that is written nowhere as it is, such as a merged entry. Paths start inside it.
    pub fn unwritten(node: &'a Node) -> Self {
        Self {
            file: node.span.file,
            path: Vec::new(),
            node,
        }
    }

    fn top(section: &str, key: &str, file: u32, node: &'a Node) -> Self {
        Self {
            file,
            path: vec![section.to_owned(), key.to_owned()],
            node,
        }
    }

    /// The last step of its path.
    pub fn key(&self) -> &str {
        self.path.last().map_or("", String::as_str)
    }

    /// A key set to null is found too.
    pub fn get(&self, key: &str) -> Option<Self> {
        let pair = self
            .node
            .all_pairs()
            .iter()
            .find(|pair| &*pair.key == key)?;
        Some(self.child(key.to_owned(), &pair.value))
    }

    pub fn follow(&self, keys: &[impl AsRef<str>]) -> Option<Self> {
        keys.iter()
            .try_fold(self.clone(), |spot, key| spot.get(key.as_ref()))
    }

    pub fn children(&self) -> Vec<Self> {
        let mut children = Vec::new();
        for pair in self.node.all_pairs() {
            children.push(self.child(pair.key.to_string(), &pair.value));
        }
        for (index, item) in self.node.items().iter().enumerate() {
            children.push(self.child(index.to_string(), item));
        }
        children
    }

    pub fn children_of(&self, key: &str) -> Vec<Self> {
        self.get(key).map_or(Vec::new(), |spot| spot.children())
    }

    /// The items of a list, or a lone value.
    pub fn values_of(&self, key: &str) -> Vec<Self> {
        match self.get(key) {
            Some(lone) if lone.node.text().is_some() => vec![lone],
            _ => self.children_of(key),
        }
    }

    /// Everything below this value. A collection comes after what it holds.
    pub fn descendants(&self) -> Vec<Self> {
        self.descendants_where(&|_| true)
    }

    /// Only the values that pass the test. Working out a path costs, so the others get none.
    pub fn descendants_where(&self, test: &dyn Fn(&Node) -> bool) -> Vec<Self> {
        let mut found = Vec::new();
        if self.node.find(&mut |node| test(node)).is_none() {
            return found;
        }
        for child in self.children() {
            found.extend(child.descendants_where(test));
            if test(child.node) {
                found.push(child);
            }
        }
        found
    }

    /// The text of each `{hcl}`, `{ref}` or the like from here down, as `key` says.
    pub fn computed(&self, key: &str) -> Vec<(Self, &'a str)> {
        let maps = self.descendants_where(&|node| matches!(node.value, Value::Computed(_)));
        maps.iter()
            .filter_map(|map| Some((map.get(key)?, map.node.text_of(key)?)))
            .collect()
    }

    pub fn references(&self) -> Vec<(Self, Reference)> {
        let texts = self.computed("ref").into_iter();
        texts
            .filter_map(|(spot, text)| Some((spot, Reference::parse(text)?)))
            .collect()
    }

    fn child(&self, step: String, node: &'a Node) -> Self {
        let mut path = self.path.clone();
        path.push(step);
        Self {
            file: self.file,
            path,
            node,
        }
    }
}

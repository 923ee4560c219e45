//! Which stack comes after which. It never holds a circle.

use std::collections::{BTreeMap, BTreeSet};

use crate::graph;

#[derive(Default)]
pub struct Order {
    /// For each stack, those that it comes directly after. Every stack that is named is a key.
    after: BTreeMap<String, BTreeSet<String>>,
}

impl Order {
    /// Returns false, and changes nothing, if that would close a circle. So the first word wins.
    pub fn put(&mut self, later: &str, earlier: &str) -> bool {
        let is_right_before = self.after.get(earlier).is_some_and(|it| it.contains(later));
        if later == earlier || is_right_before || self.all_before(earlier).contains(later) {
            return false;
        }
        self.after.entry(earlier.to_owned()).or_default();
        let before_later = self.after.entry(later.to_owned()).or_default();
        before_later.insert(earlier.to_owned());
        true
    }

    /// Whether the stack comes before or after any other.
    pub fn has(&self, stack: &str) -> bool {
        self.after.contains_key(stack)
    }

    /// Every stack that comes before this one, directly or not.
    pub fn all_before(&self, stack: &str) -> BTreeSet<&str> {
        let mut found = BTreeSet::new();
        let mut to_visit: Vec<&String> = self.after.get(stack).into_iter().flatten().collect();
        while let Some(earlier) = to_visit.pop() {
            if found.insert(earlier.as_str()) {
                to_visit.extend(&self.after[earlier]);
            }
        }
        found
    }

    /// Splits these stacks into groups, each of which waits only for earlier ones. A group keeps
    /// the order in which its stacks were given.
    pub fn groups<'a>(&self, stacks: &[&'a str]) -> Vec<Vec<&'a str>> {
        let names: Vec<&String> = self.after.keys().collect();
        let index = |name: &str| names.binary_search_by(|it| it.as_str().cmp(name)).ok();
        let edges: Vec<Vec<usize>> = self
            .after
            .values()
            .map(|earlier| earlier.iter().filter_map(|name| index(name)).collect())
            .collect();
        let levels = graph::levels(&edges);
        let mut groups: BTreeMap<usize, Vec<&str>> = BTreeMap::new();
        for stack in stacks {
            let level = index(stack).and_then(|index| levels[index]);
            groups.entry(level.unwrap_or(0)).or_default().push(stack);
        }
        groups.into_values().collect()
    }
}

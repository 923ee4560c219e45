//! Mistakes in `per_region` and `per_copy`.

use std::collections::HashSet;
use std::rc::Rc;

use super::Entry;
use crate::diagnostic::{Code, Diagnostics, error, warning};
use crate::model::Place;
use crate::yaml::{Node, Pair};

impl Entry<'_> {
    /// A blueprint may have overrides for places that only other stacks have.
    pub(super) fn check_overrides(&self, places: &[usize], diagnostics: &mut Diagnostics) {
        let entry = &self.pair.value;
        for pair in entry.pairs_of("per_region") {
            if places
                .iter()
                .any(|&index| self.stack.places[index].is_named_by(&pair.key))
            {
                continue;
            }
            if !self.selectors.contains(&pair.key.to_ascii_lowercase()) {
                diagnostics.push(Place::unknown(&pair.key, pair.span, &self.stack.places));
            } else if self.is_own(pair) && !places.is_empty() {
                let problem = warning(
                    Code::UnusedOverride,
                    format!("`{}` is not placed in {}", self.pair.key, pair.key),
                );
                diagnostics.push(
                    problem
                        .at(pair.span)
                        .help("add the place to `in`, or remove the override"),
                );
            }
        }
        let misplaced = self
            .regional()
            .flat_map(|over| ["in", "renamed_from", "per_region"].map(|key| over.pair(key)));
        let in_copies = self.by_copy().flat_map(|over| {
            ["in", "renamed_from", "per_region", "per_copy", "copies"]
                .map(|key| over.value.pair(key))
        });
        for pair in misplaced.chain(in_copies).flatten() {
            let problem = error(
                Code::UnknownKey,
                format!("`{}` cannot be overridden here", pair.key),
            )
            .at(pair.span);
            diagnostics.push(problem.help("move it up to the entry"));
        }
    }

    pub(super) fn check_copy_overrides(
        &self,
        copies: &HashSet<Rc<str>>,
        diagnostics: &mut Diagnostics,
    ) {
        for pair in self
            .by_copy()
            .filter(|pair| !copies.contains(&pair.key) && self.is_own(pair))
        {
            let mut names: Vec<&str> = copies.iter().map(|copy| &**copy).collect();
            names.sort_by_key(|name| (name.len(), *name));
            let problem = error(
                Code::UnknownReference,
                format!("`{}` has no copy `{}`", self.pair.key, pair.key),
            )
            .at(pair.span);
            diagnostics.push(if names.is_empty() {
                problem.help("add `copies`")
            } else {
                problem.suggest(&pair.key, names)
            });
        }
    }

    fn regional(&self) -> impl Iterator<Item = &Node> {
        self.pair
            .value
            .pairs_of("per_region")
            .map(|pair| &pair.value)
    }

    fn by_copy(&self) -> impl Iterator<Item = &Pair> {
        self.regional()
            .chain([&self.pair.value])
            .flat_map(|layer| layer.pairs_of("per_copy"))
    }

    /// Whether the stack wrote this under the entry, rather than inheriting it.
    fn is_own(&self, pair: &Pair) -> bool {
        self.stack.node.span_of(&self.kind.name).contains(pair.span)
    }
}

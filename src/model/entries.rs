//! Entries to items: blueprints and defaults merged, then one item for each place and copy.

use std::collections::HashSet;
use std::rc::Rc;

use heck::ToSnakeCase;

use super::{Item, Place, Placed, Stack, is_existing, placement};
use crate::diagnostic::{Diagnostics, error, warning};
use crate::inventory::or_empty;
use crate::limits;
use crate::schema::{KINDS, Kind, Scope};
use crate::source::Span;
use crate::yaml::{Node, Pair, Value};

/// What the whole project has used of its limits.
#[derive(Default)]
pub(super) struct Budget {
    items: usize,
    bytes: usize,
}

impl Budget {
    pub fn spend(
        &mut self,
        items: usize,
        bytes: usize,
        span: Span,
        diagnostics: &mut Diagnostics,
    ) -> Option<()> {
        self.items += items;
        self.bytes += bytes;
        let excess = match () {
            () if self.items > limits::ITEMS => format!("{} sites and entries", limits::ITEMS),
            () if self.bytes > limits::ITEM_BYTES => format!("{} MiB of values", limits::ITEM_BYTES >> 20),
            () => return Some(()),
        };
        let problem =
            error("over-limit", format!("with every copy at every site, the project has more than {excess}"));
        diagnostics.push(problem.at(span).help("split it into several inventories"));
        None
    }
}

/// `selectors` holds every name of a place in any stack. `None` past a limit.
pub(super) fn place_all(
    stack: &mut Stack,
    blueprints: &[&Node],
    selectors: &HashSet<String>,
    budget: &mut Budget,
    diagnostics: &mut Diagnostics,
) -> Option<()> {
    let mut items = Vec::new();
    for kind in KINDS.iter() {
        let entries = merged_entries(kind, stack, blueprints);
        check_swaps(&entries, diagnostics);
        for pair in &entries {
            let pair =
                &Pair { value: kind.by_region.iter().fold(pair.value.clone(), spread), ..pair.clone() };
            let (placed, errors) = (items.len(), diagnostics.error_count());
            let places = Entry { kind, pair, stack, selectors }.place(&mut items, budget, diagnostics)?;
            stack.entries.push(Placed { kind, pair: pair.clone(), places });
            if items.len() == placed && diagnostics.error_count() > errors {
                stack.unplaced.push((kind, pair.key.clone()));
            }
        }
    }
    stack.items = items;
    Some(())
}

/// Blueprints in order, then the stack's defaults, then its own entry. Null drops an inherited entry.
fn merged_entries(kind: &Kind, stack: &Stack, blueprints: &[&Node]) -> Vec<Pair> {
    let defaults = stack.node.get("defaults").and_then(|defaults| defaults.get(&kind.name));
    let merge = |entries: &mut Vec<Pair>, owner: &Node, under: Option<&Node>| {
        let mut inherited = entries.len();
        for pair in owner.all_pairs_of(&kind.name) {
            let value = or_empty(&pair.value);
            match entries[..inherited].iter().position(|old| old.key == pair.key) {
                Some(at) if pair.value.is_null() => {
                    entries.remove(at);
                    inherited -= 1;
                }
                Some(at) => {
                    entries[at] = Pair { value: entries[at].value.overridden_by(&value), ..pair.clone() }
                }
                None => entries.push(Pair {
                    value: under.map_or(value.clone(), |under| under.overridden_by(&value)),
                    ..pair.clone()
                }),
            }
        }
    };
    let mut entries: Vec<Pair> = Vec::new();
    blueprints.iter().for_each(|blueprint| merge(&mut entries, blueprint, None));
    if let Some(defaults) = defaults {
        entries.iter_mut().for_each(|entry| entry.value = entry.value.overridden_by(defaults));
    }
    merge(&mut entries, &stack.node, defaults);
    entries
}

/// `FIELD: {REGION: VALUE}` as `per_region: {REGION: {FIELD: VALUE}}`, under any that is written out.
fn spread(entry: Node, field: &String) -> Node {
    let Some(values) = entry.get(field).filter(|values| values.is_map()) else { return entry };
    let overrides = values.map_children(|_, value| value.with(Node::map([(&**field, value.clone())]).value));
    let spread = entry.with(Node::map([("per_region", overrides)]).value);
    spread.overridden_by(&entry.without(&[field]))
}

/// Each key would keep its address, so nothing later could tell that the two were meant to trade.
fn check_swaps(entries: &[Pair], diagnostics: &mut Diagnostics) {
    let renamed: Vec<(&Pair, &str)> =
        entries.iter().filter_map(|pair| Some((pair, pair.value.text_of("renamed_from")?))).collect();
    for (pair, former) in &renamed {
        if renamed.iter().any(|(other, its_former)| &*other.key == *former && *its_former == &*pair.key) {
            let problem = error(
                "address-reused",
                format!("`{}` cannot trade names with `{former}` in one step", pair.key),
            );
            diagnostics.push(
                problem
                    .at(pair.value.span_of("renamed_from"))
                    .help("rename one, apply, run `scaffold prune`, then rename the other"),
            );
        }
    }
}

struct Entry<'a> {
    kind: &'static Kind,
    pair: &'a Pair,
    stack: &'a Stack,
    selectors: &'a HashSet<String>,
}

impl Entry<'_> {
    fn place(
        &self,
        items: &mut Vec<Item>,
        budget: &mut Budget,
        diagnostics: &mut Diagnostics,
    ) -> Option<Vec<usize>> {
        let (entry, errors, first) = (&self.pair.value, diagnostics.error_count(), items.len());
        let places = placement::places(self.kind, self.pair, self.stack, diagnostics);
        self.check_overrides(&places, diagnostics);
        let mut all_copies: HashSet<Rc<str>> = HashSet::new();
        // Items with no override of their own have the same fields, which are checked once.
        let mut is_plain_checked = false;
        for &index in &places {
            let place = &self.stack.places[index];
            let mut overrides: Vec<&Pair> =
                entry.pairs_of("per_region").filter(|pair| place.is_named_by(&pair.key)).collect();
            overrides.sort_by_key(|pair| place.narrowness(&pair.key));
            let here = overrides
                .iter()
                .fold(entry.without(&["per_region", "in"]), |fields, over| fields.overridden_by(&over.value));
            let (copies, shared) = (copies(&here, diagnostics), here.without(&["per_copy", "copies"]));
            budget.spend(copies.len(), copies.len() * weight(&shared), self.pair.span, diagnostics)?;
            for (position, copy) in copies.iter().enumerate() {
                let own = copy.as_ref().and_then(|copy| here.get("per_copy")?.get(copy));
                let fields = own.map_or(shared.clone(), |own| shared.overridden_by(own));
                let is_plain = overrides.is_empty() && own.is_none();
                let is_hub = self.kind.scope == Scope::Spanning && place.region.is_none();
                if !(is_hub || (is_plain && std::mem::replace(&mut is_plain_checked, true))) {
                    self.check_fields(&fields, diagnostics);
                }
                let is_numbered = own.is_none_or(|own| !own.has("name"));
                let key = self.pair.key.to_snake_case();
                items.push(Item {
                    kind: self.kind,
                    key: self.pair.key.clone(),
                    span: self.pair.span,
                    place: index,
                    copy: copy.clone(),
                    is_first_copy: position == 0,
                    label: copy
                        .as_ref()
                        .map_or(key.clone(), |copy| format!("{key}_{}", copy.to_snake_case())),
                    name: self.name(&fields, place, copy.as_deref(), is_numbered, diagnostics),
                    is_broken: false,
                    fields: if entry.is_map() {
                        self.with_own_import(fields, place, copy.as_deref(), &copies)
                    } else {
                        entry.clone()
                    },
                    derived: Vec::new(),
                });
            }
            all_copies.extend(copies.into_iter().flatten());
        }
        if !places.is_empty() && !entry.holds_invalid() {
            self.check_copy_overrides(&all_copies, diagnostics);
        }
        if diagnostics.error_count() > errors || entry.holds_invalid() {
            items[first..].iter_mut().for_each(|item| item.is_broken = true);
        }
        Some(places)
    }

    fn check_fields(&self, fields: &Node, diagnostics: &mut Diagnostics) {
        if !self.pair.value.is_map() {
            return;
        }
        if !is_existing(fields) {
            return self.kind.schema().check_complete(fields, self.pair.span, diagnostics);
        }
        let span = fields.span_of("existing");
        if !self.kind.lookup {
            let problem =
                error("cannot-look-up", format!("the provider cannot find {} by name", self.kind.name));
            diagnostics.push(
                problem.at(span).help("use `import` to manage it, or give its attributes as plain values"),
            );
        } else if let Some(import) = fields.pair("import") {
            let problem =
                error("conflicting-keys", "`existing` leaves an object alone, but `import` manages it");
            diagnostics
                .push(problem.at(import.span).label(span, "looked up here").help("keep one of the two"));
        }
    }

    /// A blueprint may have overrides for places that only other stacks have.
    fn check_overrides(&self, places: &[usize], diagnostics: &mut Diagnostics) {
        let entry = &self.pair.value;
        for pair in entry.pairs_of("per_region") {
            if places.iter().any(|&index| self.stack.places[index].is_named_by(&pair.key)) {
                continue;
            }
            if !self.selectors.contains(&pair.key.to_ascii_lowercase()) {
                diagnostics.push(Place::unknown(&pair.key, pair.span, &self.stack.places));
            } else if self.is_own(pair) && !places.is_empty() {
                let problem =
                    warning("unused-override", format!("`{}` is not placed in {}", self.pair.key, pair.key));
                diagnostics.push(problem.at(pair.span).help("add the place to `in`, or remove the override"));
            }
        }
        let misplaced =
            self.regional().flat_map(|over| ["in", "renamed_from", "per_region"].map(|key| over.pair(key)));
        let in_copies = self.by_copy().flat_map(|over| {
            ["in", "renamed_from", "per_region", "per_copy", "copies"].map(|key| over.value.pair(key))
        });
        for pair in misplaced.chain(in_copies).flatten() {
            let problem =
                error("unknown-key", format!("`{}` cannot be overridden here", pair.key)).at(pair.span);
            diagnostics.push(problem.help("move it up to the entry"));
        }
    }

    fn check_copy_overrides(&self, copies: &HashSet<Rc<str>>, diagnostics: &mut Diagnostics) {
        for pair in self.by_copy().filter(|pair| !copies.contains(&pair.key) && self.is_own(pair)) {
            let mut names: Vec<&str> = copies.iter().map(|copy| &**copy).collect();
            names.sort_by_key(|name| (name.len(), *name));
            let problem =
                error("unknown-reference", format!("`{}` has no copy `{}`", self.pair.key, pair.key))
                    .at(pair.span);
            diagnostics.push(if names.is_empty() {
                problem.help("add `copies`")
            } else {
                problem.suggest(&pair.key, names)
            });
        }
    }

    fn regional(&self) -> impl Iterator<Item = &Node> {
        self.pair.value.pairs_of("per_region").map(|pair| &pair.value)
    }

    fn by_copy(&self) -> impl Iterator<Item = &Pair> {
        self.regional().chain([&self.pair.value]).flat_map(|layer| layer.pairs_of("per_copy"))
    }

    /// Whether the stack wrote this under the entry, rather than inheriting it.
    fn is_own(&self, pair: &Pair) -> bool {
        self.stack.node.span_of(&self.kind.name).contains(pair.span)
    }

    fn name(
        &self,
        fields: &Node,
        place: &Place,
        copy: Option<&str>,
        is_numbered: bool,
        diagnostics: &mut Diagnostics,
    ) -> String {
        let looked_up = fields.get("existing").filter(|existing| existing.boolean().is_none());
        let written = looked_up.or(fields.get("name"));
        let pattern = written.and_then(Node::text).unwrap_or(&self.pair.key);
        let values = [
            ("{stack}", Some(&*self.stack.key)),
            ("{account}", Some(&*place.account.key)),
            ("{region}", place.region_name()),
            ("{copy}", copy),
        ];
        let mut name = pattern.to_owned();
        for (start, _) in pattern.match_indices('{').filter(|&(at, _)| !pattern[..at].ends_with(['$', '%'])) {
            let word = pattern[start + 1..].split_once('}').map_or("", |(word, _)| word);
            if word.is_empty() || !word.bytes().all(|byte| byte.is_ascii_lowercase()) {
                continue;
            }
            let placeholder = &pattern[start..start + word.len() + 2];
            let known = values.iter().filter(|(_, value)| value.is_some()).map(|(known, _)| *known);
            if known.clone().all(|known| known != placeholder) {
                let problem =
                    error("unknown-placeholder", format!("`{placeholder}` stands for nothing here"));
                diagnostics.push(
                    problem.at(written.map_or(Span::NONE, |node| node.span)).suggest(placeholder, known),
                );
            }
        }
        for (placeholder, value) in values.iter().filter(|_| pattern.contains('{')) {
            name = name.replace(placeholder, value.unwrap_or(placeholder));
        }
        match copy {
            Some(copy) if is_numbered && looked_up.is_none() && !pattern.contains("{copy}") => {
                format!("{name}-{copy}")
            }
            _ => name,
        }
    }

    /// Narrows an `import` that is given by site or by copy down to one item's.
    fn with_own_import(
        &self,
        fields: Node,
        place: &Place,
        copy: Option<&str>,
        copies: &[Option<Rc<str>>],
    ) -> Node {
        let mut import = fields.get("import").cloned();
        while let Some(map) = import.clone().filter(|import| import.pairs().next().is_some()) {
            let keys = map.pairs().map(|pair| &*pair.key);
            let places: Vec<&str> =
                keys.filter(|key| self.selectors.contains(&key.to_ascii_lowercase())).collect();
            // A spanning entry's own ID stands beside those of its sites.
            let rest = Some(map.without(&places)).filter(|rest| rest.pairs().next().is_some());
            if map.pairs().all(|pair| copies.contains(&Some(pair.key.clone()))) {
                import = copy.and_then(|copy| map.get(copy)).cloned();
            } else if rest.is_none() || (self.kind.scope == Scope::Spanning && !places.is_empty()) {
                let here = places.iter().filter(|key| place.is_named_by(key));
                import = here
                    .max_by_key(|key| place.narrowness(key))
                    .and_then(|key| map.get(key))
                    .cloned()
                    .or(rest);
            } else {
                break;
            }
        }
        match fields.pair("import") {
            Some(written) => {
                let own = Pair { value: import.into(), ..written.clone() };
                fields.without(&["import"]).overridden_by(&fields.with(Value::Map(Rc::new([own]))))
            }
            None => fields,
        }
    }
}

/// An entry without `copies` has one copy, with no name.
fn copies(fields: &Node, diagnostics: &mut Diagnostics) -> Vec<Option<Rc<str>>> {
    let Some(node) = fields.get("copies").filter(|node| !node.holds_invalid()) else { return vec![None] };
    let count = node.integer().map_or(node.items().len(), |count| count.unsigned_abs() as usize);
    if count > limits::COPIES {
        diagnostics.push(
            error("over-limit", format!("an entry has at most {} copies at one place", limits::COPIES))
                .at(node.span),
        );
        return vec![None];
    }
    match node.integer() {
        Some(_) => (1..=count).map(|number| Some(number.to_string().into())).collect(),
        None => node.items().iter().map(|name| name.text().map(Into::into)).collect(),
    }
}

/// About the bytes that a value will take.
fn weight(node: &Node) -> usize {
    let mut bytes = 0;
    node.find(&mut |node| {
        bytes += size_of::<Pair>() + node.text().map_or(0, str::len);
        false
    });
    bytes
}

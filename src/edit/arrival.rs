//! An entry that gains a new site, and the fields that it is to have there.

use std::collections::{HashMap, HashSet};

use ipnet::IpNet;

use super::assignment::{FieldName, SiteValue, value_at, with_value};
use super::outline::{Entry, Outline};
use super::overrides::{difference, fields_at, overrides_at};
use super::ranges::{self, Ranges, Renumbering, Taken};
use super::reading::Refusable;
use crate::diagnostic::{Code, error};
use crate::model::Place;
use crate::names::PlaceId;
use crate::schema::Scope;
use crate::yaml::{Node, Value};

pub struct Arrival<'a> {
    pub entry: &'a Entry<'a>,
    pub site: &'a Place,
    /// Its other sites, each with its fields there. Those of the same account come last.
    pub siblings: Vec<(&'a Place, Node)>,
    /// What it is to have at the new site. This starts as what it would have with no help.
    pub wanted: Node,
    /// What the user said of the new site alone, in the inventory or by flag. It always wins.
    stated: Vec<(Vec<String>, Node)>,
}

/// A range that was chosen for the new site.
pub struct NewRange {
    pub field: FieldName,
    pub range: IpNet,
    /// False if it follows from another range, or the user gave it.
    pub is_free_choice: bool,
}

impl<'a> Arrival<'a> {
    /// One for each entry that is at the site.
    pub fn all(outline: &'a Outline<'a>, site: &PlaceId, values: &[SiteValue]) -> Vec<Self> {
        let entries = outline.entries.iter().filter(|entry| entry.fields.is_map());
        entries
            .filter_map(|entry| Self::of(entry, outline, site, values))
            .collect()
    }

    fn of(
        entry: &'a Entry<'a>,
        outline: &Outline,
        site: &PlaceId,
        values: &[SiteValue],
    ) -> Option<Self> {
        let site = *entry.places.iter().find(|place| place.id == *site)?;
        let others = entry.places.iter().filter(|place| place.id != site.id);
        let mut siblings: Vec<_> = others.map(|&at| (at, fields_at(entry, at))).collect();
        siblings.sort_by_key(|(place, _)| place.account.key == site.account.key);
        let mut stated = Vec::new();
        for over in overrides_at(entry, site) {
            let mut named = outline.places_named_by(&over.key);
            if named.all(|place| place.id == site.id) {
                leaves(&over.value.without(&["import"]), Vec::new(), &mut stated);
            }
        }
        let given = values.iter().filter(|value| value.field.is_in(entry));
        stated.extend(given.map(|given| (given.field.path.clone(), given.value.clone())));
        Some(Self {
            entry,
            site,
            siblings,
            wanted: fields_at(entry, site),
            stated,
        })
    }

    pub fn field(&self, path: &[String]) -> FieldName {
        FieldName::of(self.entry, path)
    }

    /// Whether the user said what is at this path, or part of it.
    pub fn is_stated(&self, path: &[String]) -> bool {
        let mut paths = self.stated.iter().map(|(stated, _)| stated);
        paths.any(|stated| path.starts_with(stated) || stated.starts_with(path))
    }

    pub fn set(&mut self, path: &[String], value: &Node) {
        if let Some(changed) = with_value(&self.wanted, path, value) {
            self.wanted = changed;
        }
    }

    /// What `per_region` must say for the new site.
    pub fn to_override(&self) -> Refusable<Node> {
        let mut wanted = self.wanted.clone();
        for (path, value) in &self.stated {
            wanted = with_value(&wanted, path, value).ok_or_else(|| {
                let message = format!("`{}` is no position in its list", self.field(path));
                error(Code::WrongAnswer, message).help("count from 0, or give the whole list")
            })?;
        }
        let mut present = fields_at(self.entry, self.site);
        // An override for the whole account can bring an ID here that belongs to another site.
        let overrides = overrides_at(self.entry, self.site);
        if let Some(wide) = overrides.iter().rfind(|over| over.value.has("import"))
            && self.site.narrowness(&wide.key) == 0
            && self.entry.kind.scope != Scope::Spanning
        {
            present = present.overridden_by(&Node::map([("import", true.into())]));
        }
        Ok(difference(&present, &wanted))
    }

    fn stated_range(&self, path: &[String]) -> Option<IpNet> {
        self.stated.iter().rev().find_map(|(stated, value)| {
            ranges::range_of(value_at(value, path.strip_prefix(&stated[..])?)?)
        })
    }

    fn sibling_ranges(&self, path: &[String]) -> Vec<IpNet> {
        let siblings = self.siblings.iter();
        siblings
            .filter_map(|(_, fields)| ranges::range_of(value_at(fields, path)?))
            .collect()
    }

    /// A range that several sites share on purpose stays. On one VLAN, none can be shared.
    fn needs_own_range(&self, path: &[String], range: IpNet, is_twin: bool) -> bool {
        let is_by_region = self.entry.fields.pairs_of("per_region").any(|over| {
            let mut accounts = self.entry.stack.accounts();
            value_at(&over.value, path).is_some() && accounts.all(|it| it.key != over.key)
        });
        let users = self.sibling_ranges(path).into_iter();
        let is_unshared = users.filter(|other| *other == range).count() == 1;
        let is_spanning = self.entry.kind.scope == Scope::Spanning;
        !self.siblings.is_empty() && (is_by_region || is_spanning || (is_twin && is_unshared))
    }

    /// The addresses that some site names outside its own ranges. They mean one fixed place, such
    /// as a name server or a peer, and so they mean the same from the new site.
    fn fixed_addresses(&self, ranges: &HashMap<&PlaceId, Ranges>) -> HashSet<&str> {
        let mut fixed = HashSet::new();
        for (place, fields) in &self.siblings {
            for text in fields.texts() {
                let own = ranges.get(&place.id);
                let is_foreign = |it| own.is_none_or(|own| !own.has_one_around(it));
                if ranges::named_by(text).is_some_and(is_foreign) {
                    fixed.insert(text);
                }
            }
        }
        fixed
    }
}

/// Each value below the maps, with its path.
fn leaves(node: &Node, path: Vec<String>, found: &mut Vec<(Vec<String>, Node)>) {
    if !node.is_map() {
        return found.push((path, node.clone()));
    }
    for pair in node.all_pairs() {
        let path = [&path[..], &[pair.key.to_string()]].concat();
        leaves(&pair.value, path, found);
    }
}

/// A range that one arrival must give up.
struct OldRange {
    arrival: usize,
    path: Vec<String>,
    range: IpNet,
}

/// Each old range as it is written, and its new one, by the old one without host bits.
type Chosen = HashMap<IpNet, (IpNet, IpNet)>;

/// Gives the arrivals their new ranges, and moves the addresses that lie in the old ones.
/// Ranges that were equal, or one inside another, are so again.
pub fn renumber(
    arrivals: &mut [Arrival],
    mut taken: Taken,
    by_place: &HashMap<&PlaceId, Ranges>,
    is_twin: bool,
) -> Refusable<Vec<NewRange>> {
    let mut renumbering = Renumbering::default();
    let mut leaving = Vec::new();
    let mut staying = Vec::new();
    let mut chosen = Chosen::new();
    for (index, arrival) in arrivals.iter().enumerate() {
        for (path, range) in ranges::declared_in(&arrival.wanted) {
            let stated = arrival.stated_range(&path);
            if let Some(stated) = stated {
                taken.insert(stated);
                chosen.entry(range.trunc()).or_insert((range, stated));
            }
            let moves = stated.is_some() || arrival.needs_own_range(&path, range, is_twin);
            let list = if moves { &mut leaving } else { &mut staying };
            list.push(OldRange {
                arrival: index,
                path,
                range,
            });
        }
    }
    leaving.sort_by_key(|old| old.range.prefix_len());
    let mut new_ranges = Vec::new();
    for old in &leaving {
        let arrival = &arrivals[old.arrival];
        let known = arrival
            .stated_range(&old.path)
            .or_else(|| following(old.range, &chosen));
        let range = match known {
            Some(range) => range,
            None => free_range(arrival, old, &mut taken)?,
        };
        chosen
            .entry(old.range.trunc())
            .or_insert((old.range, range));
        renumbering.add(&arrival.entry.stack.key, old.range, range);
        new_ranges.push(NewRange {
            field: arrival.field(&old.path),
            range,
            is_free_choice: known.is_none(),
        });
    }
    for old in &staying {
        renumbering.add(&arrivals[old.arrival].entry.stack.key, old.range, old.range);
    }
    // A value that was taken from a sibling holds addresses of that sibling's range.
    for (old, new) in leaving.iter().zip(&new_ranges) {
        let arrival = &arrivals[old.arrival];
        for range in arrival.sibling_ranges(&old.path) {
            renumbering.add(&arrival.entry.stack.key, range, new.range);
        }
    }
    for arrival in arrivals.iter_mut() {
        let fixed = arrival.fixed_addresses(by_place);
        let stack = &arrival.entry.stack.key;
        arrival.wanted = with_texts(&arrival.wanted, &|text| {
            renumbering
                .text(stack, text)
                .filter(|_| !fixed.contains(text))
        });
    }
    let moved = leaving.iter().zip(new_ranges.iter().map(|new| new.range));
    for (old, range) in moved.chain(staying.iter().map(|old| (old, old.range))) {
        arrivals[old.arrival].set(&old.path, &range.to_string().into());
    }
    Ok(new_ranges)
}

/// Where a range goes if it, or one around it, has been given a new place.
fn following(range: IpNet, chosen: &Chosen) -> Option<IpNet> {
    let (old, new) = ranges::around(range).find_map(|outer| chosen.get(&outer))?;
    ranges::moved(range, *old, *new)
}

fn free_range(arrival: &Arrival, old: &OldRange, taken: &mut Taken) -> Refusable<IpNet> {
    let free = taken.take_like(old.range, &arrival.sibling_ranges(&old.path));
    free.ok_or_else(|| {
        let field = arrival.field(&old.path);
        let message = format!("no /{} is free for `{field}`", old.range.prefix_len());
        let problem = error(Code::AddressClash, message);
        problem
            .help(format!("choose a range: `--set {field}=RANGE`"))
            .into()
    })
}

/// A copy in which each text that `change` has another for is replaced.
pub fn with_texts(node: &Node, change: &dyn Fn(&str) -> Option<String>) -> Node {
    match (&node.value, node.text().and_then(change)) {
        (Value::Scalar(_, kind), Some(new)) => node.with(Value::Scalar(new.into(), *kind)),
        _ => node.map_children(|_, child| with_texts(child, change)),
    }
}

//! Address ranges: finding those of a project, choosing a free one, and moving addresses with them.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use ipnet::{IpAdd, IpNet};

use super::spot::Spot;
use crate::catalog::CLOUDS;
use crate::model::Model;
use crate::names::PlaceId;
use crate::yaml::Node;

/// In any kind, and in raw arguments, a field of this name declares a range.
const FIELD: &str = "cidr";

/// The ranges that anyone may use, in the order in which they are tried.
const PRIVATE: [&str; 5] = [
    "10.0.0.0/8",
    "172.16.0.0/12",
    "192.168.0.0/16",
    "100.64.0.0/10",
    "fc00::/7",
];

/// How many steps of the siblings' own spacing are tried, before any free range will do.
const STEPS: u128 = 256;

/// Each range that some fields declare, with its path.
pub fn declared_in(fields: &Node) -> Vec<(Vec<String>, IpNet)> {
    let spots = Spot::unwritten(fields).descendants_where(&|node| range_of(node).is_some());
    let declared = spots.into_iter().filter(|spot| spot.key() == FIELD);
    declared
        .filter_map(|spot| Some((spot.path, range_of(spot.node)?)))
        .collect()
}

pub fn range_of(node: &Node) -> Option<IpNet> {
    node.text()?.parse().ok()
}

/// The range or the address that a text is. Of `FIRST-LAST`, the first.
pub fn named_by(text: &str) -> Option<IpNet> {
    let first = text.split('-').next()?;
    let address = || first.parse::<IpAddr>().ok().map(IpNet::from);
    text.parse().ok().or_else(address)
}

/// A range, and then each wider one around it.
pub fn around(range: IpNet) -> impl Iterator<Item = IpNet> {
    std::iter::successors(Some(range.trunc()), IpNet::supernet)
}

/// Ranges, none of which has host bits.
#[derive(Default)]
pub struct Ranges(BTreeSet<IpNet>);

impl Ranges {
    pub fn has_one_around(&self, inner: IpNet) -> bool {
        around(inner).any(|outer| self.0.contains(&outer))
    }

    fn has_one_inside(&self, outer: IpNet) -> bool {
        let next = self.0.range(outer.trunc()..).next();
        next.is_some_and(|next| outer.contains(next))
    }
}

/// The ranges that each place has, in any stack.
pub fn by_place(model: &Model) -> HashMap<&PlaceId, Ranges> {
    let mut ranges: HashMap<_, Ranges> = HashMap::new();
    for stack in &model.stacks {
        for item in &stack.items {
            let declared = declared_in(&item.fields).into_iter();
            let here = ranges.entry(&stack.places[item.place].id).or_default();
            here.0.extend(declared.map(|(_, range)| range.trunc()));
        }
    }
    ranges
}

pub fn is_private(range: IpNet) -> bool {
    private_blocks().any(|block| block.contains(&range))
}

fn private_blocks() -> impl Iterator<Item = IpNet> {
    PRIVATE.iter().filter_map(|block| block.parse().ok())
}

/// What a new range must stay clear of: the last address of each unbroken run, by its first.
#[derive(Default)]
pub struct Taken(BTreeMap<IpAddr, IpAddr>);

impl FromIterator<IpNet> for Taken {
    fn from_iter<I: IntoIterator<Item = IpNet>>(ranges: I) -> Self {
        let mut taken = Self::default();
        for range in ranges {
            taken.insert(range);
        }
        taken
    }
}

impl Taken {
    /// The ranges that the project declares, those that services use inside, and each address that
    /// is named, such as an office's. A range such as `0.0.0.0/0` only sums up others, and is free.
    pub fn in_project<'a>(owners: impl Iterator<Item = &'a Node>, model: &Model) -> Self {
        let declared = Ranges(by_place(model).into_values().flat_map(|it| it.0).collect());
        let mut named = BTreeSet::new();
        for owner in owners {
            named.extend(owner.texts().into_iter().filter_map(named_by));
        }
        named.retain(|range: &IpNet| !declared.has_one_inside(*range));
        named.extend(declared.0);
        let of_services = CLOUDS.iter().flat_map(|cloud| cloud.kube_ranges.values());
        named.extend(of_services.flatten().filter_map(|range| named_by(range)));
        named.into_iter().collect()
    }

    pub fn insert(&mut self, range: IpNet) {
        let (mut first, mut last) = (range.network(), range.broadcast());
        while let Some((&start, &end)) = self.0.range(..=after(last)).next_back()
            && after(end) >= first
        {
            self.0.remove(&start);
            (first, last) = (first.min(start), last.max(end));
        }
        self.0.insert(first, last);
    }

    /// Takes a range as large as `model`. It goes on from the `siblings` with their own spacing if
    /// that is free; else it is the next free one after them, and at last any private one.
    pub fn take_like(&mut self, model: IpNet, siblings: &[IpNet]) -> Option<IpNet> {
        let block = block_around(model);
        let is_alike =
            |range: &&IpNet| range.prefix_len() == model.prefix_len() && block.contains(*range);
        let starts: BTreeSet<u128> = (siblings.iter().chain([&model]).filter(is_alike))
            .map(|range| number(range.network()))
            .collect();
        let mut highest = starts.into_iter().rev();
        let last = highest.next()?;
        let spacing = highest.next().map(|before| last - before);
        let chosen = spacing
            .and_then(|spacing| self.spaced(model, block, last, spacing))
            .or_else(|| self.first_free(model, block, last))
            .or_else(|| {
                let mut blocks = std::iter::once(block).chain(private_blocks());
                blocks.find_map(|block| self.first_free(model, block, number(block.network())))
            })?;
        self.insert(chosen);
        Some(chosen)
    }

    fn spaced(&self, model: IpNet, block: IpNet, last: u128, spacing: u128) -> Option<IpNet> {
        (1..=STEPS)
            .map_while(|step| starting_at(last.checked_add(spacing.checked_mul(step)?)?, model))
            .take_while(|range| block.contains(range))
            .find(|range| self.end_of_overlap(*range).is_none())
    }

    fn first_free(&self, model: IpNet, block: IpNet, mut start: u128) -> Option<IpNet> {
        if block.max_prefix_len() != model.max_prefix_len() {
            return None;
        }
        loop {
            let range = starting_at(start, model).filter(|range| block.contains(range))?;
            let Some(end) = self.end_of_overlap(range) else {
                return Some(range);
            };
            start = (number(end) | number(model.hostmask())).checked_add(1)?;
        }
    }

    /// The last address of the last run that a range overlaps.
    fn end_of_overlap(&self, range: IpNet) -> Option<IpAddr> {
        let (_, &end) = self.0.range(..=range.broadcast()).next_back()?;
        (end >= range.network()).then_some(end)
    }
}

/// The next address, or the same if it is the last of its family.
fn after(address: IpAddr) -> IpAddr {
    match address {
        IpAddr::V4(address) => address.saturating_add(1_u32).into(),
        IpAddr::V6(address) => address.saturating_add(1_u128).into(),
    }
}

/// Where the neighbours of a range are looked for.
fn block_around(range: IpNet) -> IpNet {
    let private = private_blocks().find(|block| block.contains(&range));
    let length = (range.max_prefix_len() / 4).min(range.prefix_len());
    private.unwrap_or_else(|| IpNet::new_assert(range.network(), length).trunc())
}

/// Which range takes the place of which, in each stack. One that stays takes its own place.
#[derive(Default)]
pub struct Renumbering(HashMap<IpNet, BTreeMap<String, (IpNet, IpNet)>>);

impl Renumbering {
    /// Of two that are added for one range, the first counts.
    pub fn add(&mut self, stack: &str, old: IpNet, new: IpNet) {
        let by_stack = self.0.entry(old.trunc()).or_default();
        by_stack.entry(stack.to_owned()).or_insert((old, new));
    }

    /// An address, a range or `FIRST-LAST`, at the same offset in the new range. `None` if it stays.
    pub fn text(&self, stack: &str, text: &str) -> Option<String> {
        let moved = if let Ok(range) = text.parse() {
            self.range(stack, range)?.to_string()
        } else {
            let mut ends = Vec::new();
            for end in text.split('-') {
                let address: IpAddr = end.parse().ok()?;
                ends.push(self.range(stack, address.into())?.addr().to_string());
            }
            ends.join("-")
        };
        (named_by(&moved) != named_by(text)).then_some(moved)
    }

    /// The narrowest range around it decides. Another stack's counts if its own has none, since a
    /// stack may look up another's network.
    pub fn range(&self, stack: &str, inner: IpNet) -> Option<IpNet> {
        let outers = || around(inner).filter_map(|outer| self.0.get(&outer));
        let own = outers().find_map(|by_stack| by_stack.get(stack));
        let &(old, new) = own.or_else(|| {
            let firsts = outers().filter_map(BTreeMap::first_key_value);
            Some(firsts.min_by_key(|(other, _)| *other)?.1)
        })?;
        moved(inner, old, new)
    }
}

/// `inner` at the offset in `new` that it has in `old`, if it fits there.
pub fn moved(inner: IpNet, old: IpNet, new: IpNet) -> Option<IpNet> {
    if inner == old {
        return Some(new);
    }
    let offset = number(inner.addr()).checked_sub(number(old.network()))?;
    starting_at(number(new.network()).checked_add(offset)?, inner).filter(|it| new.contains(it))
}

fn number(address: IpAddr) -> u128 {
    match address {
        IpAddr::V4(address) => address.to_bits().into(),
        IpAddr::V6(address) => address.to_bits(),
    }
}

/// A range of the same family and size as `model`.
fn starting_at(start: u128, model: IpNet) -> Option<IpNet> {
    let address = match model {
        IpNet::V4(_) => Ipv4Addr::from_bits(start.try_into().ok()?).into(),
        IpNet::V6(_) => Ipv6Addr::from_bits(start).into(),
    };
    IpNet::new(address, model.prefix_len()).ok()
}

#[cfg(test)]
mod tests {
    use super::{IpNet, Renumbering, Taken};

    fn ranges(text: &str) -> Vec<IpNet> {
        let words = text.split_whitespace();
        words.map(|range| range.parse().unwrap()).collect()
    }

    #[test]
    fn a_new_range_follows_its_siblings_and_avoids_the_rest() {
        for (siblings, others, expected) in [
            ("10.4.0.0/24", "", "10.4.1.0/24"),
            ("10.4.0.0/24 10.5.0.0/24", "", "10.6.0.0/24"),
            ("10.4.0.0/24 10.5.0.0/24", "10.6.0.9/32", "10.7.0.0/24"),
            ("10.4.0.0/23", "10.4.2.0/24 10.4.4.0/22", "10.4.8.0/23"),
            (
                "10.4.0.0/24",
                "10.4.2.0/24 10.4.1.0/24 10.4.3.9/32",
                "10.4.4.0/24",
            ),
            (
                "10.4.0.0/24",
                "10.4.1.0/24 10.4.0.0/16 10.5.1.0/24",
                "10.5.0.0/24",
            ),
            ("10.4.0.0/24", "::/0 255.255.255.255/32", "10.4.1.0/24"),
            ("10.0.0.0/24 10.200.0.0/24", "", "10.200.1.0/24"),
            ("192.168.255.0/24", "", "192.168.0.0/24"),
            ("192.168.0.0/16", "", "10.0.0.0/16"),
            ("10.0.0.0/8", "", ""),
            ("fd00:1::/64 fd00:2::/64", "", "fd00:3::/64"),
            ("ffff:ffff:ffff:ffff::/64", "", "ffff:ffff::/64"),
        ] {
            let siblings = ranges(siblings);
            let mut taken = Taken::from_iter(ranges(others).into_iter().chain(siblings.clone()));
            let chosen = taken.take_like(siblings[0], &siblings);
            assert_eq!(chosen, ranges(expected).pop(), "{siblings:?}");
        }
    }

    #[test]
    fn an_address_keeps_its_offset() {
        let mut renumbering = Renumbering::default();
        let [old, new, staying] = ranges("10.1.0.0/16 10.9.0.0/16 10.1.5.0/24")[..] else {
            unreachable!()
        };
        renumbering.add("prod", old, new);
        renumbering.add("test", staying, staying);
        for (stack, text, expected) in [
            ("prod", "10.1.5.7", Some("10.9.5.7")),
            ("prod", "10.1.2.0/24", Some("10.9.2.0/24")),
            ("prod", "10.1.0.5-10.1.0.9", Some("10.9.0.5-10.9.0.9")),
            ("prod", "10.0.0.0/8", None),
            ("prod", "b3-8", None),
            ("test", "10.1.5.7", None),
            ("test", "10.1.6.7", Some("10.9.6.7")),
        ] {
            assert_eq!(renumbering.text(stack, text).as_deref(), expected, "{text}");
        }
    }
}

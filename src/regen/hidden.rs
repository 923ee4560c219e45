//! What a comparison needs of a rendered block, and its fingerprints do not show.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::hcl;
use crate::names::Address;
use crate::render::{Draft, Part, Referent, Role};

/// See [`crate::lock::Resource::measures`].
pub(super) fn measures(draft: &Draft, part: &Part) -> BTreeMap<String, u32> {
    let (rule, place) = (part.rule(), draft.item_of(part).place);
    let counts = rule
        .never_unset
        .keys()
        .map(|path| (path, part.block.codes_at(path).len()));
    let ranks = rule.ranks.iter().filter_map(|(path, ranks)| {
        let lookups = draft.parts_in(place, part.block.get(path)?);
        let size = lookups.first()?.block.literal(&ranks.by)?;
        Some((
            path,
            ranks.order.iter().position(|known| *known == size)? + 1,
        ))
    });
    let all = counts.chain(ranks).filter(|(_, measure)| *measure > 1);
    all.map(|(path, measure)| (path.clone(), measure as u32))
        .collect()
}

/// Finds what the parts of one draft hold.
pub(super) struct Holdings<'a> {
    draft: &'a Draft<'a>,
    /// For each place and argument that was asked about, the parts by their code for it.
    by_code: HashMap<(usize, &'static str), HashMap<&'a str, Vec<usize>>>,
}

impl<'a> Holdings<'a> {
    pub fn of(draft: &'a Draft<'a>) -> Self {
        Self {
            draft,
            by_code: HashMap::new(),
        }
    }

    /// The resources that a part keeps from being deleted, without referring to them.
    pub fn held_by(&mut self, part: &Part) -> Vec<Address> {
        let (draft, holds) = (self.draft, &part.rule().holds);
        if holds.is_empty() {
            return Vec::new();
        }
        let place = draft.item_of(part).place;
        let depends_on = part.block.get("depends_on").unwrap_or_default();
        let awaited = draft.parts_in(place, depends_on).into_iter();
        let awaited = awaited.filter_map(|it| draft.modules[place].by_address.get(&it.address));
        let type_of = |index: usize| draft.parts[index].resource_type();
        let mut own: BTreeSet<usize> = awaited.copied().collect();
        own.retain(|&index| holds.contains_key(type_of(index).as_str()));
        for (held, shared) in holds {
            if let Some(name) = shared
                && let Some(code) = part.block.get(name)
            {
                let sharing = self
                    .parts_by_code(place, name)
                    .get(code)
                    .into_iter()
                    .flatten();
                own.extend(sharing.filter(|&&index| type_of(index) == held.as_str()));
            }
        }
        let own = own
            .into_iter()
            .map(|index| draft.address_of(&draft.parts[index]));
        let mut foreign = in_needed_stacks(draft, place, depends_on);
        foreign.retain(|other| holds.contains_key(other.resource_type().as_str()));
        own.chain(foreign).collect()
    }

    fn parts_by_code(&mut self, place: usize, name: &'static str) -> &HashMap<&'a str, Vec<usize>> {
        let draft = self.draft;
        self.by_code.entry((place, name)).or_insert_with(|| {
            let mut by_code: HashMap<&str, Vec<usize>> = HashMap::new();
            for &index in &draft.modules[place].parts {
                if let Some(code) = draft.parts[index].block.get(name) {
                    by_code.entry(code).or_default().push(index);
                }
            }
            by_code
        })
    }
}

/// The resources of needed stacks that code refers to.
fn in_needed_stacks(draft: &Draft, place: usize, code: &str) -> Vec<Address> {
    let mut addresses = Vec::new();
    for traversal in hcl::traversals(code) {
        if let Referent::Remote(remote) = draft.referent(place, traversal.text) {
            addresses.push(
                remote
                    .offer
                    .address
                    .in_stack(&draft.stack.needs[remote.need].key),
            );
        }
    }
    addresses
}

/// See [`crate::lock::Resource::takes_along`].
pub(super) fn taken_along(draft: &Draft, part: &Part) -> BTreeSet<Address> {
    let Some(rule) = &part.rule().takes_along else {
        return BTreeSet::new();
    };
    let mut blocks: Vec<_> = part
        .block
        .blocks()
        .filter(|it| it.kind == rule.block)
        .collect();
    blocks.retain(|block| block.get(&rule.when).is_some_and(|code| code != "false"));
    let codes = blocks
        .into_iter()
        .filter_map(|block| block.get(&rule.through));
    let used = codes.flat_map(|code| draft.parts_in(draft.item_of(part).place, code));
    let taken =
        used.filter(|it| it.role == Role::Managed && it.resource_type() == rule.of.as_str());
    taken.map(|it| draft.address_of(it)).collect()
}

/// What the rule says that a replacement loses, if one of the part's blocks leaves that to the cloud.
pub(super) fn unstated(part: &Part) -> Option<&'static str> {
    let rule = part.rule().lost_if_unstated.as_ref()?;
    let mut blocks = part.block.blocks().filter(|block| block.kind == rule.block);
    let is_unstated = blocks.any(|block| rule.unless.iter().all(|name| block.get(name).is_none()));
    is_unstated.then_some(&rule.says)
}

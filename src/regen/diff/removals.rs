//! What has left the inventory, and its fate: forgotten, destroyed, or open until the user says which.

use std::collections::{BTreeMap, BTreeSet};

use crate::diagnostic::Flag;
use crate::lock::{Fate, Located, Resource};
use crate::names::{Address, EntryName, PlaceId};
use crate::regen::matching::Matching;

/// The harmless one is first, so that it wins over an equally exact one.
const CHOICES: &[Flag] = &[Flag::Forget, Flag::Destroy, Flag::Unapplied];

#[derive(Default)]
pub(in crate::regen) struct Removals {
    /// Each resource that has a fate, from this run or an earlier one, by its last address.
    pub removed: BTreeMap<Address, Resource>,
    /// Those that got it in this run.
    pub decided: Vec<Address>,
    /// Those that `--unapplied` says were never created. They leave no history.
    pub never_created: Vec<Address>,
    /// Those whose pending destruction became forgetting.
    pub spared: Vec<Address>,
    /// Old resources whose fate only the user can decide.
    pub open: Vec<(Address, Doubt)>,
    pub lost_regions: Vec<LostRegion>,
}

/// Why a resource is not simply destroyed.
#[derive(Clone, Copy)]
pub(in crate::regen) enum Doubt {
    /// Its whole site, account or stack is gone.
    PlaceLeft,
    /// The entry is now `existing`.
    LookedUp,
    Protected,
    /// Something that is forgotten uses it.
    ReliedOn,
}

/// A resource that spans regions is deleted in one that it loses, by what looks like an update.
pub(in crate::regen) struct LostRegion {
    /// Its new address.
    pub address: Address,
    pub site: PlaceId,
    pub is_approved: bool,
}

/// The flags that settle the removal of a resource, or with `None`, of a place.
pub(in crate::regen) fn choices(resource: Option<&Resource>) -> &'static [Flag] {
    // One that has moved is older than its move, so "never created" is not offered for it.
    match resource {
        Some(resource) if !resource.formerly.is_empty() => &[Flag::Forget, Flag::Destroy],
        _ => CHOICES,
    }
}

pub(super) fn find(matching: &Matching) -> Removals {
    let gone: Vec<(Located, Option<Flag>)> = matching
        .gone()
        .map(|old| (old, approval_for(matching, old)))
        .collect();
    let mut removals = Removals {
        lost_regions: lost_regions(matching),
        ..Removals::default()
    };
    carry_earlier(matching, &gone, &mut removals);
    let relied_on = relied_on(&gone, &removals);
    let deleted = deleted_at_sites(matching, &removals.lost_regions);
    for &(old, approval) in &gone {
        let fate = match approval {
            Some(Flag::Forget) => Fate::Forget,
            Some(Flag::Destroy) => Fate::Destroy,
            Some(_) => {
                removals.never_created.push(old.address.clone());
                continue;
            }
            None if deleted.contains(&(&old.entry, &old.place)) => Fate::Destroy,
            None => match doubt(matching, old, &relied_on) {
                Some(doubt) => {
                    removals.open.push((old.address.clone(), doubt));
                    continue;
                }
                None => Fate::Lapse,
            },
        };
        let removed = Resource {
            fate: Some(fate),
            ..old.resource.clone()
        };
        removals.removed.insert(old.address.clone(), removed);
        removals.decided.push(old.address.clone());
    }
    removals
}

/// What the command line, or the branch, says is to become of it.
fn approval_for(matching: &Matching, old: Located) -> Option<Flag> {
    matching.approvals.for_resource(choices(Some(&old)), &old)
}

fn doubt(
    matching: &Matching,
    old: Located,
    relied_on: &BTreeSet<(EntryName, PlaceId)>,
) -> Option<Doubt> {
    let entry_here = (old.entry.clone(), old.place.clone());
    if !matching.new.places.contains_key(&old.place) {
        Some(Doubt::PlaceLeft)
    } else if matching.declared.looked_up.contains(&entry_here) {
        Some(Doubt::LookedUp)
    } else if old.protected {
        Some(Doubt::Protected)
    } else {
        relied_on.contains(&entry_here).then_some(Doubt::ReliedOn)
    }
}

/// Earlier removals stay until they are pruned, or until the resource comes back.
fn carry_earlier(matching: &Matching, gone: &[(Located, Option<Flag>)], removals: &mut Removals) {
    let gone_entries: BTreeSet<&EntryName> = gone.iter().map(|(old, _)| &old.entry).collect();
    for (address, resource) in &matching.old.removed {
        if matching.new.resources.contains_key(address) {
            continue;
        }
        let mut resource = resource.clone();
        // Until the apply, a destruction can still become forgetting, by a flag that can mean nothing else.
        if !resource.is_forgotten()
            && !gone_entries.contains(&resource.entry)
            && matching
                .approvals
                .is_given_by_entry(Flag::Forget, &resource)
        {
            resource.fate = Some(Fate::Forget);
            removals.spared.push(address.clone());
        }
        removals.removed.insert(address.clone(), resource);
    }
}

/// The entries that are gone from a place, and that something forgotten, now or earlier, stands on.
fn relied_on(
    gone: &[(Located, Option<Flag>)],
    earlier: &Removals,
) -> BTreeSet<(EntryName, PlaceId)> {
    let mut to_visit: Vec<Address> = Vec::new();
    let mut unvisited: BTreeMap<&Address, Located> = BTreeMap::new();
    for &(old, approval) in gone {
        unvisited.insert(old.address, old);
        if approval == Some(Flag::Forget) {
            to_visit.extend(old.dependencies());
        }
    }
    for old in earlier.removed.iter().map(Located::from) {
        if old.is_forgotten() {
            to_visit.extend(old.dependencies());
        }
    }
    let mut reached = BTreeSet::new();
    while let Some(address) = to_visit.pop() {
        if let Some(used) = unvisited.remove(&address) {
            reached.insert((used.entry.clone(), used.place.clone()));
            to_visit.extend(used.dependencies());
        }
    }
    reached
}

fn lost_regions(matching: &Matching) -> Vec<LostRegion> {
    let mut lost = Vec::new();
    for (address, source) in &matching.sources {
        for region in &matching.old.resources[source].regions {
            let new = matching.new.at(address);
            if new.regions.contains(region) {
                continue;
            }
            let site = PlaceId::site(new.place.account(), region);
            let approval = matching.approvals.for_resource_at(CHOICES, &new, &site);
            if approval != Some(Flag::Unapplied) {
                lost.push(LostRegion {
                    address: address.clone(),
                    site,
                    // It cannot be forgotten in one region alone.
                    is_approved: approval == Some(Flag::Destroy),
                });
            }
        }
    }
    lost
}

/// Each old entry with a site where its deletion was approved. Its parts there go with it.
fn deleted_at_sites<'a>(
    matching: &'a Matching,
    lost_regions: &'a [LostRegion],
) -> BTreeSet<(&'a EntryName, &'a PlaceId)> {
    let approved = lost_regions.iter().filter(|lost| lost.is_approved);
    approved
        .filter_map(|lost| {
            Some((
                &matching.source_of(&lost.address)?.resource.entry,
                &lost.site,
            ))
        })
        .collect()
}

//! The approvals that another line of history holds. Each left a trace in that line's record.

use std::collections::{HashMap, HashSet};

use crate::diagnostic::Flag;
use crate::lock::{Located, Resource, StackRecord};
use crate::names::{Address, PlaceId};

/// A resource is known by its place and its name, as an approval's target knows it.
type Key = (PlaceId, String);

#[derive(Default)]
pub(super) struct Granted {
    resources: HashMap<Key, Flag>,
    on_purpose: HashSet<Key>,
    places: HashMap<PlaceId, Flag>,
    is_migrated: bool,
}

/// Each resource of a record, in the code or removed, by every address that it has had.
pub(super) fn by_lineage(record: &StackRecord) -> HashMap<&Address, Located<'_>> {
    let all = record
        .removed
        .iter()
        .map(Located::from)
        .chain(record.live());
    all.flat_map(|resource| resource.lineage().map(move |address| (address, resource)))
        .collect()
}

impl Granted {
    /// What `branch` has approved that `old` has not seen.
    pub fn between(old: &StackRecord, branch: &StackRecord) -> Self {
        let mut granted = Self {
            is_migrated: branch.migrations > old.migrations,
            ..Self::default()
        };
        let later = by_lineage(branch);
        for was in old.live() {
            if let Some(&is) = later.get(was.address) {
                granted.add(was, is);
            }
        }
        let retired = branch.providers.values().filter(|it| it.retired);
        let retired: HashSet<&PlaceId> = retired.map(|it| &it.place).collect();
        for (id, place) in old
            .places
            .iter()
            .filter(|(id, _)| !branch.places.contains_key(*id))
        {
            if branch
                .forgotten_modules
                .contains(&Address::of_module(&place.module))
            {
                granted.places.insert(id.clone(), Flag::Forget);
            } else if retired.contains(id) {
                granted.places.insert(id.clone(), Flag::Destroy);
            }
        }
        granted
    }

    fn add(&mut self, was: Located, is: Located) {
        for region in &is.leaving {
            let site = PlaceId::site(is.place.account(), region);
            self.resources.insert((site, is.name()), Flag::Destroy);
        }
        let is_newer = is.replacements > was.replacements;
        let flag = match is.fate {
            Some(_) if is.is_forgotten() => Flag::Forget,
            Some(_) => Flag::Destroy,
            // Two branches that each replace it have the same count.
            None if is_newer || (is.replacing && is.replacements == was.replacements) => {
                Flag::Replace
            }
            None => return,
        };
        self.resources.extend([(key(&was), flag), (key(&is), flag)]);
        if is_newer && is.on_purpose {
            self.on_purpose.extend([key(&was), key(&is)]);
        }
    }

    pub fn for_resource(
        &self,
        flags: &[Flag],
        resource: &Resource,
        place: &PlaceId,
    ) -> Option<Flag> {
        if self.resources.is_empty() {
            return None;
        }
        let flag = self.resources.get(&(place.clone(), resource.name()));
        flag.copied().filter(|flag| flags.contains(flag))
    }

    pub fn for_place(&self, flags: &[Flag], place: &PlaceId) -> Option<Flag> {
        let migrated = self.is_migrated.then_some(Flag::Migrated);
        let mut granted = self.places.get(place).copied().into_iter().chain(migrated);
        granted.find(|flag| flags.contains(flag))
    }

    pub fn is_on_purpose(&self, resource: &Resource) -> bool {
        !self.on_purpose.is_empty() && self.on_purpose.contains(&key(resource))
    }
}

fn key(resource: &Resource) -> Key {
    (resource.place.clone(), resource.name())
}

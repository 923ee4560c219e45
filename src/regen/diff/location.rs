//! Where a stack's state is, and where its providers point. Changing either strands what exists.

use std::collections::BTreeMap;

use crate::backend::{Location, Settings};
use crate::names::PlaceId;
use crate::regen::matching::{Matching, earlier_providers};

/// A stack would look for its state elsewhere. Each pair is the old value and the new one.
pub(in crate::regen) struct StateMove {
    pub folder: Option<(String, String)>,
    pub backend: Option<(String, String)>,
}

/// A place's provider would open another project or cloud.
pub(in crate::regen) struct Retargeting {
    pub place: PlaceId,
    pub setting: String,
    pub old: Option<String>,
    pub new: Option<String>,
}

pub(super) fn state_move(matching: &Matching) -> Option<StateMove> {
    let Matching { old, new, .. } = matching;
    if matching.is_new_stack {
        return None;
    }
    let folder = if_different(old.folder.clone(), new.folder.clone());
    // From one folder for both, so that moving the folder does not show twice.
    let [was, is] = [&old.backend, &new.backend]
        .map(|code| Location::of(&Settings::recorded(code), &new.folder));
    let backend = (was != is).then(|| (was.to_string(), is.to_string()));
    (folder.is_some() || backend.is_some()).then_some(StateMove { folder, backend })
}

fn if_different(old: String, new: String) -> Option<(String, String)> {
    (old != new).then_some((old, new))
}

pub(super) fn retargetings(matching: &Matching) -> Vec<Retargeting> {
    let mut found = Vec::new();
    for (address, old) in earlier_providers(&matching.old, &matching.new) {
        let new = &matching.new.providers[&address];
        if let Some(setting) = differing_setting(&old.identity, &new.identity) {
            found.push(Retargeting {
                place: new.place.clone(),
                setting: setting.clone(),
                old: old.identity.get(setting).cloned(),
                new: new.identity.get(setting).cloned(),
            });
        }
    }
    found
}

/// A project that is only newly declared is no difference.
fn differing_setting<'a>(
    old: &'a BTreeMap<String, String>,
    new: &'a BTreeMap<String, String>,
) -> Option<&'a String> {
    old.keys().chain(new.keys()).find(|setting| {
        let is_newly_declared = *setting == "project" && !old.contains_key(*setting);
        old.get(*setting) != new.get(*setting) && !is_newly_declared
    })
}

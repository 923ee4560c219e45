//! Rows that differ only by their site or by a number are a family, which becomes one entry.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use heck::ToSnakeCase;
use serde_json::Value;

use super::naming::{Naming, read};
use super::user_data;
use crate::estate::{Row, linked_row, network_of};
use crate::kinds;
use crate::model::Stack;

pub(super) struct Family {
    /// What to make the entry's key from.
    pub name: String,
    /// Each row's index, with its copy's name if the entry has copies.
    pub members: Vec<(usize, Option<String>)>,
}

/// Every row is in one family. Lookups come last, so that they yield the better keys.
pub(super) fn gather(rows: &[Row], stack: &Stack) -> Vec<Family> {
    let namings: Vec<Naming> = rows
        .iter()
        .map(|row| read(row, &stack.places[row.place]))
        .collect();
    let mut left: BTreeSet<usize> = (0..rows.len()).collect();
    let mut families = Vec::new();

    let as_copies = left.iter().filter_map(|&index| {
        let naming = namings[index].as_copy.as_ref()?;
        let has_copies = kinds::definition(rows[index].kind).has_copies;
        has_copies.then(|| (index, &naming.entry, Some(naming.copy.clone())))
    });
    let named = by_name(rows, as_copies).into_iter();
    let mut found: Vec<Family> = named
        .flat_map(|family| family.by_role(rows, &namings))
        .collect();
    let listed_twice = listed_twice(&found, rows);
    found.retain(|family| family.are_copies(rows) && !listed_twice.contains(&family.first()));
    take_out(&found, &mut left);
    families.extend(found);

    let mut found = by_name(
        rows,
        left.iter()
            .map(|&index| (index, &namings[index].stem, None)),
    );
    found.retain(|family| family.members.len() > 1 && family.sites(rows) == family.members.len());
    take_out(&found, &mut left);
    families.extend(found);

    for index in left {
        families.push(Family {
            name: namings[index].whole.clone(),
            members: vec![(index, None)],
        });
    }
    families.sort_by_key(|family| (rows[family.first()].is_lookup(), family.first()));
    families
}

fn take_out(families: &[Family], left: &mut BTreeSet<usize>) {
    for (index, _) in families.iter().flat_map(|family| &family.members) {
        left.remove(index);
    }
}

/// The first row of each family of which some list holds two rows. Parts such as attachments are
/// named after keys, so a list cannot hold two copies of one entry.
fn listed_twice(families: &[Family], rows: &[Row]) -> HashSet<usize> {
    let mut firsts = HashMap::new();
    for family in families {
        firsts.extend(
            family
                .members
                .iter()
                .map(|(index, _)| (*index, family.first())),
        );
    }
    let mut twice = HashSet::new();
    let values = rows.iter().flat_map(|row| row.fields.values());
    for list in values.filter_map(Value::as_array) {
        let mut seen = HashSet::new();
        let listed = list
            .iter()
            .filter_map(|it| firsts.get(&linked_row(it)?).copied());
        twice.extend(listed.filter(|&first| !seen.insert(first)));
    }
    twice
}

/// Groups rows of one kind and type that have one name. Each comes as its index, name and copy.
fn by_name<'a>(
    rows: &[Row],
    named: impl Iterator<Item = (usize, &'a String, Option<String>)>,
) -> Vec<Family> {
    let mut groups = BTreeMap::new();
    for (index, name, copy) in named {
        let main_type = rows[index].objects.first().map(|main| &main.resource_type);
        let family = groups
            .entry((rows[index].kind, main_type, name))
            .or_insert_with(|| Family {
                name: name.clone(),
                members: Vec::new(),
            });
        family.members.push((index, copy));
    }
    groups.into_values().collect()
}

/// What a row is for, as a text that is the same for rows of one role.
fn role(row: &Row, is_numbered: bool, namings: &[Naming]) -> String {
    let definition = kinds::definition(row.kind);
    let of_named = definition.role_if_named.iter().filter(|_| !is_numbered);
    let mut words = vec![user_data::has_user_data(row).to_string()];
    for field in definition.role.iter().chain(of_named) {
        let value = row.fields.get(*field).unwrap_or(&Value::Null);
        for item in value
            .as_array()
            .map_or(std::slice::from_ref(value), Vec::as_slice)
        {
            let named = network_of(item);
            words.push(match linked_row(named) {
                Some(other) => namings[other].stem.clone(),
                None => named.to_string(),
            });
        }
    }
    words.sort();
    words.join(" ")
}

impl Family {
    pub fn first(&self) -> usize {
        self.members[0].0
    }

    /// The number of places that its rows are at.
    pub fn sites(&self, rows: &[Row]) -> usize {
        let places: HashSet<usize> = self
            .members
            .iter()
            .map(|(index, _)| rows[*index].place)
            .collect();
        places.len()
    }

    /// Copies that differ in role are families of their own. A copy's first site decides for it.
    fn by_role(self, rows: &[Row], namings: &[Naming]) -> Vec<Self> {
        let mut roles: HashMap<Option<String>, String> = HashMap::new();
        let mut families: BTreeMap<String, Self> = BTreeMap::new();
        for (index, copy) in self.members {
            let is_numbered = copy
                .as_ref()
                .is_some_and(|copy| copy.parse::<u32>().is_ok());
            let of_copy = roles.entry(copy.clone());
            let role = of_copy.or_insert_with(|| role(&rows[index], is_numbered, namings));
            let family = families.entry(role.clone()).or_insert_with(|| Self {
                name: self.name.clone(),
                members: Vec::new(),
            });
            family.members.push((index, copy));
        }
        families.into_values().collect()
    }

    /// Some site has several, and each of those has a name of its own.
    fn are_copies(&self, rows: &[Row]) -> bool {
        let mut seen = HashSet::new();
        let are_distinct = self.members.iter().all(|(index, copy)| {
            seen.insert((rows[*index].place, copy.as_deref().map(str::to_snake_case)))
        });
        are_distinct && self.sites(rows) < self.members.len()
    }
}

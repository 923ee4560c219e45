//! Which object of the state each rendered resource is.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use serde_json::Value;

use crate::estate::{Object, RAW, Row, same};
use crate::hcl;
use crate::model::Stack;
use crate::names::Address;
use crate::render::{Draft, Part, Referent, Role};

pub(super) struct Pairing<'a> {
    pub draft: &'a Draft<'a>,
    pub rows: &'a [Row<'a>],
    /// By index into the draft's parts.
    pub pairs: BTreeMap<usize, PairedPart<'a>>,
}

pub(super) struct PairedPart<'a> {
    pub part: &'a Part,
    pub object: &'a Object,
    /// The rows that it belongs to: one, or for a resource that spans sites, that of each.
    pub rows: Vec<usize>,
}

/// The indices of rows that cannot be written as they were recognised.
pub(super) type FailedRows = Vec<usize>;

/// What to merge into the fields of the row with this index.
pub(super) type Patch = (usize, Value);

impl<'a> Pairing<'a> {
    /// Fails with the rows that do not render to exactly their objects.
    pub fn new(draft: &'a Draft<'a>, rows: &'a [Row<'a>]) -> Result<Self, FailedRows> {
        let mut pairing = Self {
            draft,
            rows,
            pairs: BTreeMap::new(),
        };
        let by_copy = rows_by_copy(rows, draft.stack);
        let (mut taken, mut failed) = (HashSet::new(), BTreeSet::new());
        for (index, part) in draft.parts.iter().enumerate() {
            if part.role != Role::Managed {
                continue;
            }
            let rows = pairing.rows_of(part, &by_copy);
            let Some(object) = pairing.closest_object(part, &rows, &taken) else {
                failed.extend(rows);
                continue;
            };
            taken.insert(&object.address);
            let pair = PairedPart { part, object, rows };
            pairing.pairs.insert(index, pair);
        }
        for (index, row) in rows.iter().enumerate() {
            let mut addresses = row.objects.iter().map(|object| &object.address);
            if !addresses.all(|address| taken.contains(address)) {
                failed.insert(index);
            }
        }
        if failed.is_empty() {
            Ok(pairing)
        } else {
            Err(failed.into_iter().collect())
        }
    }

    /// Whether the pair is written as a `resources` entry.
    pub fn is_raw(&self, pair: &PairedPart) -> bool {
        self.rows[pair.rows[0]].kind == RAW
    }

    /// What a part's code comes to in this state. `None` if only an engine could tell.
    pub fn value(&self, part: &Part, code: &str) -> Option<Value> {
        self.value_at(self.draft.item_of(part).place, code)
    }

    fn rows_of(&self, part: &Part, by_copy: &HashMap<CopyInAccount, Vec<usize>>) -> Vec<usize> {
        let item = self.draft.item_of(part);
        let place = &self.draft.stack.places[item.place];
        let copy = CopyInAccount {
            kind: &item.kind.name,
            key: &item.key,
            copy: item.copy.as_deref(),
            account: &place.account.key,
        };
        let mut rows = by_copy.get(&copy).cloned().unwrap_or_default();
        if place.region.is_some() {
            rows.retain(|&row| self.rows[row].place == item.place);
        }
        rows
    }

    /// Of the rows' objects that have the part's type and are not taken, the one most like it.
    fn closest_object(
        &self,
        part: &Part,
        rows: &[usize],
        taken: &HashSet<&Address>,
    ) -> Option<&'a Object> {
        let resource_type = part.resource_type();
        rows.iter()
            .flat_map(|&row| self.rows[row].objects.iter().copied())
            .filter(|object| object.resource_type == resource_type)
            .filter(|object| !taken.contains(&object.address))
            .min_by_key(|object| self.count_differences(part, object))
    }

    fn count_differences(&self, part: &Part, object: &Object) -> usize {
        let mut count = 0;
        for (name, code) in part.block.arguments() {
            if let Some(value) = self.value(part, code)
                && !same(&value, object.get(name))
            {
                count += 1;
            }
        }
        count
    }

    fn value_at(&self, place: usize, code: &str) -> Option<Value> {
        if code.starts_with('[') {
            let items = hcl::list_items(code);
            return items
                .iter()
                .map(|item| self.value_at(place, item))
                .collect();
        }
        if code.starts_with('"') {
            return hcl::unquote(code).map(Value::from);
        }
        // A number, a boolean or null.
        if let Ok(value) = serde_json::from_str(code) {
            return Some(value);
        }
        match self.draft.referent(place, code) {
            Referent::Wire(place, code) => self.value_at(place, code),
            Referent::Part(index, attribute) => self.attribute(index, attribute),
            Referent::Remote(_) | Referent::Variable(_) | Referent::Other => None,
        }
    }

    /// A part's attribute: from its object if it has one, and else from its code.
    fn attribute(&self, index: usize, name: &str) -> Option<Value> {
        match self.pairs.get(&index) {
            Some(pair) => match name.strip_suffix("[0]") {
                Some(list) => pair.object.list(list).first().cloned(),
                None => pair.object.values.get(name).cloned(),
            },
            None => self.draft.parts[index].block.literal(name).map(Value::from),
        }
    }
}

/// One copy of one entry, at all places of one account.
#[derive(PartialEq, Eq, Hash)]
struct CopyInAccount<'a> {
    kind: &'a str,
    key: &'a str,
    copy: Option<&'a str>,
    account: &'a str,
}

fn rows_by_copy<'a>(rows: &'a [Row], stack: &'a Stack) -> HashMap<CopyInAccount<'a>, Vec<usize>> {
    let mut by_copy: HashMap<_, Vec<usize>> = HashMap::new();
    for (index, row) in rows.iter().enumerate() {
        let copy = CopyInAccount {
            kind: row.kind,
            key: &row.key,
            copy: row.copy.as_deref(),
            account: &stack.places[row.place].account.key,
        };
        by_copy.entry(copy).or_default().push(index);
    }
    by_copy
}

//! Which object of the state each rendered resource is.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use serde_json::Value;

use crate::estate::{Object, Row, same};
use crate::hcl;
use crate::render::{Draft, Part, Referent, Role};

pub(super) struct Pairing<'a> {
    pub draft: &'a Draft<'a>,
    pub rows: &'a [Row<'a>],
    /// By index into the draft's parts.
    pub pairs: BTreeMap<usize, Pair<'a>>,
}

pub(super) struct Pair<'a> {
    pub part: &'a Part,
    pub object: &'a Object,
    /// The rows that it belongs to: one, or for a resource that spans sites, that of each.
    pub rows: Vec<usize>,
}

impl<'a> Pairing<'a> {
    /// Fails with the rows that do not render to exactly their objects.
    pub fn new(draft: &'a Draft<'a>, rows: &'a [Row<'a>]) -> Result<Self, Vec<usize>> {
        let stack = draft.stack;
        let mut entries: HashMap<_, Vec<usize>> = HashMap::new();
        for (at, row) in rows.iter().enumerate() {
            let account = &*stack.places[row.place].account.key;
            entries
                .entry((row.kind, &*row.key, row.copy.as_deref(), account))
                .or_default()
                .push(at);
        }
        let mut pairing = Self {
            draft,
            rows,
            pairs: BTreeMap::new(),
        };
        let (mut paired, mut failed) = (HashSet::new(), BTreeSet::new());
        for (index, part) in draft
            .parts
            .iter()
            .enumerate()
            .filter(|(_, part)| part.role == Role::Managed)
        {
            let item = draft.item_of(part);
            let place = &stack.places[item.place];
            let key = (
                &*item.kind.name,
                &*item.key,
                item.copy.as_deref(),
                &*place.account.key,
            );
            let mut own = entries.get(&key).cloned().unwrap_or_default();
            own.retain(|&at| place.region.is_none() || rows[at].place == item.place);
            let candidates = own.iter().flat_map(|&at| &rows[at].objects);
            let candidates = candidates.filter(|object| {
                object.resource_type == part.resource_type() && !paired.contains(&object.address)
            });
            match candidates.min_by_key(|object| pairing.differences(part, object)) {
                Some(object) => {
                    paired.insert(&object.address);
                    pairing.pairs.insert(
                        index,
                        Pair {
                            part,
                            object,
                            rows: own,
                        },
                    );
                }
                None => failed.extend(own),
            }
        }
        failed.extend((0..rows.len()).filter(|&at| {
            rows[at]
                .objects
                .iter()
                .any(|object| !paired.contains(&object.address))
        }));
        if failed.is_empty() {
            Ok(pairing)
        } else {
            Err(failed.into_iter().collect())
        }
    }

    fn differences(&self, part: &Part, object: &Object) -> usize {
        let differs = |(name, code): &(&str, &str)| {
            self.value(part, code)
                .is_some_and(|value| !same(&value, object.get(name)))
        };
        part.block.arguments().filter(differs).count()
    }

    /// What a part's code comes to in this state. `None` if only an engine could tell.
    pub fn value(&self, part: &Part, code: &str) -> Option<Value> {
        self.value_at(self.draft.item_of(part).place, code)
    }

    fn value_at(&self, place: usize, code: &str) -> Option<Value> {
        if code.starts_with('[') {
            return hcl::list_items(code)
                .iter()
                .map(|item| self.value_at(place, item))
                .collect();
        } else if code.starts_with('"') {
            return hcl::unquote(code).map(Value::from);
        }
        serde_json::from_str(code)
            .ok()
            .or_else(|| match self.draft.referent(place, code) {
                Referent::Wire(place, code) => self.value_at(place, code),
                Referent::Part(at, attribute) => match self.pairs.get(&at) {
                    Some(pair) => pair.object.values.get(attribute).cloned(),
                    None => self.draft.parts[at]
                        .block
                        .literal(attribute)
                        .map(Value::from),
                },
                Referent::Variable(_) | Referent::Other => None,
            })
    }
}

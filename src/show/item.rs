//! What `scaffold show` says of one item.

use serde::Serialize;

use super::values::Setting;
use crate::lock::StackRecord;
use crate::names::{Address, EntryName, PlaceId};
use crate::regen;
use crate::render::{Draft, Role};

/// Its fields are the keys of the JSON output.
#[derive(Serialize)]
pub struct Shown {
    pub stack: String,
    pub site: PlaceId,
    pub entry: EntryName,
    pub copy: Option<String>,
    /// None for a kind that has no name in the cloud.
    pub name: Option<String>,
    existing: bool,
    imported: bool,
    protected: bool,
    pub addresses: Vec<Address>,
    /// Only when the target is an entry.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<Setting>,
}

impl Shown {
    /// `index` is the item's, among those of the draft's stack.
    pub fn new(
        draft: &Draft,
        record: Option<&StackRecord>,
        index: usize,
        values: Vec<Setting>,
    ) -> Self {
        let stack = draft.stack;
        let item = &stack.items[index];
        let has_name = !item.kind.unnamed || item.fields.has("name");
        let mut shown = Self {
            stack: stack.key.to_string(),
            site: stack.places[item.place].id.clone(),
            entry: item.entry(),
            copy: item.copy.as_deref().map(str::to_owned),
            name: has_name.then(|| item.name.clone()),
            existing: item.is_existing(),
            imported: false,
            protected: false,
            addresses: Vec::new(),
            values,
        };
        for part in draft.parts[draft.parts_of(index)]
            .iter()
            .filter(|part| part.role != Role::Output)
        {
            let address = draft.address_of(part);
            // An import is remembered after `import` is taken out, and goes on protecting.
            let recorded = record.and_then(|record| record.resources.get(&address));
            let was_imported = recorded.is_some_and(|resource| resource.imported.is_some());
            let is_protected =
                regen::is_protected(part) || (part.protect.is_none() && was_imported);
            shown.imported |= part.import.is_some() || was_imported;
            shown.protected |= part.role == Role::Managed && is_protected;
            shown.addresses.push(address);
        }
        shown
    }

    pub fn notes(&self) -> String {
        let mut notes = Vec::new();
        for (applies, note) in [
            (self.existing, "existing"),
            (self.imported, "imported"),
            (self.protected, "protected"),
        ] {
            if applies {
                notes.push(note);
            }
        }
        notes.join(", ")
    }
}

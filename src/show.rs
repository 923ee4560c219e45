//! What `scaffold show` prints: the estate by place, or one entry's values and their origins.

pub mod regions;
mod values;

use serde::Serialize;

use crate::diagnostic::Diagnostics;
use crate::lock::{Lock, StackRecord};
use crate::model::{Item, Model, Stack};
use crate::names::Target;
use crate::names::{EntryName, PlaceId};
use crate::regen::{self};
use crate::render::{Draft, Part, Renderer, Role};
use crate::select::{self, Found};
use crate::source::Sources;
use crate::table;
use values::{Origins, Setting};

/// One copy of one entry at one place.
#[derive(Serialize)]
pub struct Shown {
    stack: String,
    site: PlaceId,
    entry: EntryName,
    copy: Option<String>,
    /// None for a kind that has no name in the cloud.
    name: Option<String>,
    existing: bool,
    imported: bool,
    protected: bool,
    addresses: Vec<String>,
    /// Only when the target is an entry.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    values: Vec<Setting>,
}

/// The items that the target names, and their text.
pub fn show(
    model: &Model,
    sources: &Sources,
    renderer: &mut Renderer,
    lock: &Lock,
    target: &Target,
    diagnostics: &mut Diagnostics,
) -> Found<(Vec<Shown>, String)> {
    let stacks = select::stacks(model, target)?;
    let chosen = target
        .entry
        .as_ref()
        .map(|_| select::items(model, target))
        .transpose()?;
    let is_here = |stack: &Stack, place: usize| {
        target
            .place
            .as_ref()
            .is_none_or(|name| stack.places[place].is_named_by(name))
    };
    let places = || stacks.iter().flat_map(|stack| &stack.places);
    if let Some(name) = target
        .place
        .as_ref()
        .filter(|name| !places().any(|place| place.is_named_by(name)))
    {
        return Err(select::unknown(
            "account or region",
            name,
            places().map(|place| place.id.as_str()),
        ));
    }

    let (mut all, mut pages, mut origins) = (Vec::new(), Vec::new(), Origins::new(sources));
    for stack in stacks {
        let is_chosen = |item: &Item| match &chosen {
            Some((items, _)) => items.iter().any(|(_, other)| std::ptr::eq(*other, item)),
            None => is_here(stack, item.place),
        };
        let draft = renderer.draft(stack, diagnostics);
        let mut items: Vec<(usize, &Item)> = stack
            .items
            .iter()
            .enumerate()
            .filter(|(_, item)| is_chosen(item))
            .collect();
        items.sort_by_key(|(_, item)| item.place);
        let mut values = |item: &Item| {
            chosen
                .as_ref()
                .map_or(Vec::new(), |_| origins.settings(stack, item))
        };
        let shown: Vec<Shown> = items
            .into_iter()
            .map(|(index, item)| {
                Shown::new(&draft, lock.stacks.get(&*stack.key), index, values(item))
            })
            .collect();
        let sites = (0..stack.places.len()).filter(|&place| is_here(stack, place));
        pages.push(if chosen.is_some() {
            details(&shown)
        } else {
            overview(stack, sites, &shown)
        });
        all.extend(shown);
    }
    pages.retain(|page| !page.is_empty());
    Ok((
        all,
        if pages.is_empty() {
            "There is nothing to show.\n".to_owned()
        } else {
            pages.join("\n")
        },
    ))
}

impl Shown {
    fn new(
        draft: &Draft,
        record: Option<&StackRecord>,
        index: usize,
        values: Vec<Setting>,
    ) -> Self {
        let (stack, item) = (draft.stack, &draft.stack.items[index]);
        let parts = || {
            draft.parts[draft.parts_of(index)]
                .iter()
                .filter(|part| part.role != Role::Output)
        };
        // An import is remembered after `import` is taken out, and goes on protecting.
        let was_imported = |part: &Part| {
            record
                .and_then(|record| record.resources.get(&draft.address_of(part)))
                .is_some_and(|known| known.imported.is_some())
        };
        let is_protected = |part: &Part| {
            regen::is_protected(part) || (part.protect.is_none() && was_imported(part))
        };
        let has_name = !item.kind.unnamed || item.fields.has("name");
        Self {
            stack: stack.key.to_string(),
            site: stack.places[item.place].id.clone(),
            entry: item.entry(),
            copy: item.copy.as_deref().map(str::to_owned),
            name: has_name.then(|| item.name.clone()),
            existing: item.is_existing(),
            imported: parts().any(|part| part.import.is_some() || was_imported(part)),
            protected: parts().any(|part| part.role == Role::Managed && is_protected(part)),
            addresses: parts()
                .map(|part| draft.address_of(part).to_string())
                .collect(),
            values,
        }
    }

    fn notes(&self) -> String {
        let notes = [
            (self.existing, "existing"),
            (self.imported, "imported"),
            (self.protected, "protected"),
        ];
        notes
            .iter()
            .filter(|(applies, _)| *applies)
            .map(|(_, note)| *note)
            .collect::<Vec<_>>()
            .join(", ")
    }
}

/// One row for each entry at each place. A site with nothing is shown too.
fn overview(stack: &Stack, places: impl Iterator<Item = usize>, items: &[Shown]) -> String {
    let mut rows = vec![["SITE", "ENTRY", "NAME", "NOTES"].map(str::to_owned)];
    for place in places.map(|index| &stack.places[index]) {
        let here: Vec<&Shown> = items.iter().filter(|item| item.site == place.id).collect();
        if here.is_empty() && place.region.is_some() {
            rows.push([&place.id, "-", "", ""].map(str::to_owned));
        }
        for copies in here.chunk_by(|a, b| a.entry == b.entry && a.notes() == b.notes()) {
            let names = match &copies
                .iter()
                .filter_map(|copy| copy.name.as_deref())
                .collect::<Vec<_>>()[..]
            {
                all @ [first, _, _, .., last] => format!("{first} ... {last} ({})", all.len()),
                few => few.join(", "),
            };
            rows.push([
                place.id.to_string(),
                copies[0].entry.to_string(),
                names,
                copies[0].notes(),
            ]);
        }
    }
    if rows.len() == 1 {
        return String::new();
    }
    format!(
        "Stack {}, in {}\n{}",
        stack.key,
        stack.folder,
        table::render("  ", &rows)
    )
}

/// Items with the same values share one table.
fn details(items: &[Shown]) -> String {
    let mut groups: Vec<Vec<&Shown>> = Vec::new();
    for item in items {
        match groups
            .iter_mut()
            .find(|group| group[0].values == item.values)
        {
            Some(group) => group.push(item),
            None => groups.push(vec![item]),
        }
    }
    let page = |group: &Vec<&Shown>| {
        let heading = |item: &&Shown| {
            let copy = item
                .copy
                .as_ref()
                .map_or(String::new(), |copy| format!(".{copy}"));
            let name = item
                .name
                .as_ref()
                .map_or(String::new(), |name| format!("named {name}"));
            [
                format!("{}:{}{copy}@{}", item.stack, item.entry, item.site),
                name,
                item.notes(),
            ]
        };
        let headings: Vec<[String; 3]> = group.iter().map(heading).collect();
        let values: Vec<[String; 4]> = group[0].values.iter().map(Setting::row).collect();
        let addresses = group
            .iter()
            .flat_map(|item| &item.addresses)
            .map(|address| format!("  = {address}\n"));
        table::render("", &headings)
            + &table::render("  ", &values)
            + &addresses.collect::<String>()
    };
    groups.iter().map(page).collect::<Vec<_>>().join("\n")
}

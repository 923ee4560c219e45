//! The text of `scaffold show`.

use std::collections::HashMap;

use super::item::Shown;
use super::values::Setting;
use crate::model::{Place, Stack};
use crate::names::Target;
use crate::table;

/// One row for each entry at each place. A site with nothing is shown too. The items of a place
/// must stand together.
pub fn overview<'a>(
    stack: &Stack,
    places: impl Iterator<Item = &'a Place>,
    items: &[Shown],
) -> String {
    let at_places = items.chunk_by(|a, b| a.site == b.site);
    let by_place: HashMap<_, _> = at_places.map(|here| (&here[0].site, here)).collect();
    let mut rows = Vec::new();
    for place in places {
        let here = by_place.get(&place.id).copied().unwrap_or_default();
        if here.is_empty() && place.region.is_some() {
            rows.push([place.id.as_str(), "-", "", ""].map(str::to_owned));
        }
        for copies in here.chunk_by(|a, b| a.entry == b.entry && a.notes() == b.notes()) {
            rows.push([
                place.id.to_string(),
                copies[0].entry.to_string(),
                names(copies),
                copies[0].notes(),
            ]);
        }
    }
    if rows.is_empty() {
        return String::new();
    }
    rows.insert(0, ["SITE", "ENTRY", "NAME", "NOTES"].map(str::to_owned));
    format!(
        "Stack {}, in {}\n{}",
        stack.key,
        stack.folder,
        table::render("  ", &rows)
    )
}

fn names(copies: &[Shown]) -> String {
    let names: Vec<&str> = copies
        .iter()
        .filter_map(|copy| copy.name.as_deref())
        .collect();
    match names[..] {
        [first, _, _, .., last] => format!("{first} ... {last} ({})", names.len()),
        _ => names.join(", "),
    }
}

/// Items with the same values share one table.
pub fn details(items: &[Shown]) -> String {
    let mut groups: Vec<Vec<&Shown>> = Vec::new();
    let mut positions = HashMap::new();
    for item in items {
        let position = *positions.entry(&item.values).or_insert(groups.len());
        if position == groups.len() {
            groups.push(Vec::new());
        }
        groups[position].push(item);
    }
    let pages: Vec<String> = groups.iter().map(|group| page(group)).collect();
    pages.join("\n")
}

fn page(group: &[&Shown]) -> String {
    let headings: Vec<[String; 3]> = group.iter().copied().map(heading).collect();
    let values: Vec<[String; 4]> = group[0].values.iter().map(Setting::row).collect();
    let mut text = table::render("", &headings) + &table::render("  ", &values);
    for address in group.iter().flat_map(|item| &item.addresses) {
        text += &format!("  = {address}\n");
    }
    text
}

fn heading(item: &Shown) -> [String; 3] {
    let mut target = Target::stack(&item.stack)
        .with_entry(&item.entry)
        .at(&item.site);
    target.path.extend(item.copy.clone());
    let name = item
        .name
        .as_ref()
        .map_or(String::new(), |name| format!("named {name}"));
    [target.to_string(), name, item.notes()]
}

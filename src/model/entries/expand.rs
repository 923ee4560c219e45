//! One entry's items.

use smol_str::SmolStr;

use super::entry::Entry;
use super::{import, name, overrides};
use crate::diagnostic::{Code, Diagnostics, error, warning};
use crate::limits;
use crate::model::budget::Budget;
use crate::model::item::{Item, is_existing};
use crate::model::placement;
use crate::names::snake_case;
use crate::schema::Scope;
use crate::yaml::{Node, Pair};

/// The entry's places, and its items. `None` past a limit.
pub(super) fn expand(
    entry: &Entry,
    budget: &mut Budget,
    diagnostics: &mut Diagnostics,
) -> Option<(Vec<usize>, Vec<Item>)> {
    let errors_before = diagnostics.error_count();
    let places = placement::places(entry.kind, entry.pair, entry.stack, diagnostics);
    overrides::check_places(entry, &places, diagnostics);
    overrides::check_keys(entry, diagnostics);
    warn_of_unmade(entry, diagnostics);
    let mut expansion = Expansion {
        entry,
        budget,
        diagnostics,
        items: Vec::new(),
        is_plain_checked: false,
    };
    for &place in &places {
        expansion.add_place(place)?;
    }
    let mut items = expansion.items;
    let is_invalid = entry.pair.value.holds_invalid();
    if !places.is_empty() && !is_invalid {
        overrides::check_copies(entry, &items, diagnostics);
    }
    if is_invalid || diagnostics.error_count() > errors_before {
        for item in &mut items {
            item.is_broken = true;
        }
    }
    Some((places, items))
}

/// Only where the stack itself says both. An override may well turn a managed entry into a lookup.
fn warn_of_unmade(entry: &Entry, diagnostics: &mut Diagnostics) {
    let kind = entry.kind;
    if kind.only_if_managed.is_empty() || !is_existing(&entry.pair.value) {
        return;
    }
    let written = entry
        .stack
        .node
        .get(&kind.name)
        .and_then(|it| it.get(&entry.pair.key));
    let Some(written) = written.filter(|it| is_existing(it)) else {
        return;
    };
    for pair in kind
        .only_if_managed
        .iter()
        .filter_map(|field| written.pair(field))
    {
        let message = format!(
            "`{}` does nothing for an entry that is only looked up",
            pair.key
        );
        let problem = warning(Code::ConflictingKeys, message)
            .at(pair.span)
            .label(written.span_of("existing"), "looked up here")
            .help("manage it with `import`, or write what it lacks under `resources`");
        diagnostics.push(problem);
    }
}

struct Expansion<'a> {
    entry: &'a Entry<'a>,
    budget: &'a mut Budget,
    diagnostics: &'a mut Diagnostics,
    items: Vec<Item>,
    /// Items with no override have the same fields, which are checked once.
    is_plain_checked: bool,
}

impl Expansion<'_> {
    fn add_place(&mut self, index: usize) -> Option<()> {
        let Entry {
            kind, pair, stack, ..
        } = *self.entry;
        let place = &stack.places[index];
        let regional = overrides::at(place, &pair.value);
        let mut here = pair.value.without(&["per_region", "in"]);
        for Pair { value, .. } in &regional {
            here = here.overridden_by(value);
        }
        let copies = copies(&here, self.diagnostics);
        let copy_names = copies.iter().flatten().map(SmolStr::as_str).collect();
        let shared = here.without(&["per_copy", "copies"]);
        // A spanning entry need only be complete at its sites.
        let must_be_complete = kind.scope != Scope::Spanning || place.region.is_some();

        for (position, copy) in copies.iter().enumerate() {
            let copy_name = copy.as_deref();
            let own = copy_name.and_then(|copy| here.get("per_copy")?.get(copy));
            let fields = match own {
                Some(own) => shared.overridden_by(own),
                None => shared.clone(),
            };
            self.budget
                .spend_on(kind, &fields, pair.span, self.diagnostics)?;
            let is_plain = regional.is_empty() && own.is_none();
            if must_be_complete && !(is_plain && self.is_plain_checked) {
                self.check_fields(&fields);
                self.is_plain_checked |= is_plain;
            }
            let has_own_name = own.is_some_and(|own| own.has("name"));
            let name = name::in_cloud(
                self.entry,
                &fields,
                place,
                copy_name,
                has_own_name,
                self.diagnostics,
            );
            let fields = if pair.value.is_map() {
                import::narrowed(self.entry, fields, place, copy_name, &copy_names)
            } else {
                pair.value.clone()
            };
            self.items.push(Item {
                kind,
                key: pair.key.clone(),
                span: pair.span,
                place: index,
                copy: copy.clone(),
                is_first_copy: position == 0,
                label: label(&pair.key, copy_name),
                name,
                fields,
                derived: Vec::new(),
                is_broken: false,
            });
        }
        Some(())
    }

    fn check_fields(&mut self, fields: &Node) {
        let Entry { kind, pair, .. } = *self.entry;
        if !pair.value.is_map() {
            return;
        }
        if !is_existing(fields) {
            kind.schema()
                .check_complete(fields, pair.span, self.diagnostics);
            return;
        }
        let existing = fields.span_of("existing");
        if !kind.lookup {
            let message = format!("the provider cannot find {} by name", kind.name);
            let problem = error(Code::CannotLookUp, message)
                .at(existing)
                .help("use `import` to manage it, or give its attributes as plain values");
            self.diagnostics.push(problem);
        } else if let Some(import) = fields.pair("import") {
            let message = "`existing` leaves an object alone, but `import` manages it";
            let problem = error(Code::ConflictingKeys, message)
                .at(import.span)
                .label(existing, "looked up here")
                .help("keep one of the two");
            self.diagnostics.push(problem);
        }
    }
}

fn label(key: &str, copy: Option<&str>) -> String {
    match copy {
        Some(copy) => [&snake_case(key), "_", &snake_case(copy)].concat(),
        None => snake_case(key).into(),
    }
}

/// An entry without `copies` has one copy, with no name.
fn copies(fields: &Node, diagnostics: &mut Diagnostics) -> Vec<Option<SmolStr>> {
    let Some(node) = fields.get("copies").filter(|node| !node.holds_invalid()) else {
        return vec![None];
    };
    let count = match node.integer() {
        Some(count) => count.unsigned_abs() as usize,
        None => node.items().len(),
    };
    if count > limits::COPIES {
        let message = format!(
            "an entry has at most {} copies at one place",
            limits::COPIES
        );
        diagnostics.push(error(Code::OverLimit, message).at(node.span));
        return vec![None];
    }
    if node.integer().is_some() {
        (1..=count).map(|n| Some(n.to_string().into())).collect()
    } else {
        let names = node.items().iter();
        names.map(|name| name.text().map(SmolStr::from)).collect()
    }
}

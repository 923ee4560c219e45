//! From the plain IDs that users give to the IDs that providers import by.

use std::collections::HashMap;

use super::draft::{Draft, Part, Referent, Role};
use super::part_names::{self, PartNames};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, error, list, warning};
use crate::hcl;
use crate::providers;
use crate::source::Span;
use crate::yaml::Node;

/// In place of an ID: this part is to be created.
const NEW: &str = "new";

/// The objects imported so far, in any stack, each with its owner.
pub(super) type Imported = HashMap<String, (String, Span)>;

/// The plain ID given for each part, by the part's index.
type Given<'a> = HashMap<usize, (&'a str, Span)>;

pub(super) fn resolve(draft: &mut Draft, imported: &mut Imported, diagnostics: &mut Diagnostics) {
    let stack = draft.stack;
    let given = given(draft, diagnostics);
    for (index, item) in stack.items.iter().enumerate() {
        let Some(import) = item.fields.pair("import") else {
            continue;
        };
        let is_adopted = |item: usize| {
            draft.parts_of(item).any(|at| {
                draft.parts[at].name.is_empty() && given.get(&at).is_some_and(|(id, _)| *id != NEW)
            })
        };
        let is_adopted = is_adopted(index) || stack.whole_of(index).is_some_and(is_adopted);
        let mut created = Vec::new();
        for at in draft
            .parts_of(index)
            .filter(|&at| draft.parts[at].role == Role::Managed)
            .collect::<Vec<_>>()
        {
            let part = &draft.parts[at];
            let (id, span) = match given.get(&at) {
                Some((NEW, _)) => continue,
                Some(&(id, span)) => (
                    compound(draft, part, id, &given)
                        .map_err(|problem| diagnostics.push(problem.at(span)))
                        .ok(),
                    span,
                ),
                None if is_adopted => (derived(draft, part, &given), import.span),
                None => continue,
            };
            let Some(id) = id else {
                let can_be_imported = part.rule().import.is_some() && !given.contains_key(&at);
                created.extend(can_be_imported.then(|| part.name.clone()));
                continue;
            };
            // A name is an ID only at its own site.
            let is_name = part
                .rule()
                .import
                .as_ref()
                .is_none_or(|import| import.is.is_some() && import.id.is_none());
            let scope = if is_name {
                stack.places[item.place].id.as_str()
            } else {
                ""
            };
            let owner = format!("{}:{}", stack.key, draft.address_of(part));
            if let Some((other, other_span)) = imported.insert(
                format!("{} {scope} {id}", part.resource_type()),
                (owner.clone(), span),
            ) {
                let problem = error(
                    Code::DuplicateImport,
                    format!("`{id}` would be imported twice"),
                )
                .at(span)
                .label(other_span, "also here");
                diagnostics.push(
                    problem
                        .note(format!("as {other} and as {owner}"))
                        .help("give an ID for each site or copy: `import: {SITE: ID}`"),
                );
            }
            draft.parts[at].import = Some(id);
        }
        if let Some(first) = created.first() {
            let problem = warning(
                Code::ImportIncomplete,
                format!(
                    "`{}` is imported, but {} would be created",
                    item.entry(),
                    list(&created)
                ),
            );
            let help = format!(
                "name the parts, as in `import: {{{}: ID, {first}: ID}}`; `{first}: {NEW}` confirms a new one",
                item.kind.part
            );
            diagnostics.push(problem.at(import.span).help(help));
        }
    }
}

fn given<'a>(draft: &Draft<'a>, diagnostics: &mut Diagnostics) -> Given<'a> {
    let (mut given, mut names) = (Given::new(), PartNames::default());
    for (index, item) in draft.stack.items.iter().enumerate() {
        let Some(import) = item.fields.get("import") else {
            continue;
        };
        let range = draft.parts_of(index);
        let parts = &draft.parts[range.clone()];
        let created = item
            .derived
            .iter()
            .filter(|(name, _)| *name == "created_parts")
            .flat_map(|(_, parts)| parts.items());
        let created = created.filter_map(|name| part_names::find(parts, item, name.text()?));
        given.extend(created.map(|at| (range.start + at, (NEW, Span::NONE))));
        let mut named: Vec<(Option<usize>, &Node)> = import
            .pairs()
            .map(|pair| (names.find(parts, item, pair), &pair.value))
            .collect();
        // At a spanning entry's site, an ID that is not the entry's own is that of the first part there.
        let whole = draft
            .stack
            .whole_of(index)
            .and_then(|whole| draft.stack.items[whole].fields.get("import"));
        let first = whole
            .filter(|whole| whole.span != import.span && !parts.is_empty())
            .map(|_| 0);
        named.extend(
            import
                .text()
                .map(|_| (part_names::find(parts, item, "").or(first), import)),
        );
        for (at, id) in named.into_iter().filter_map(|(at, id)| Some((at?, id))) {
            match id.text() {
                Some(text) => drop(given.insert(range.start + at, (text, id.span))),
                None => diagnostics.push(
                    error(Code::InvalidImport, "a part's ID must be text")
                        .at(id.span)
                        .help("sites and copies come first, and parts last"),
                ),
            }
        }
    }
    names.report(diagnostics);
    given
}

fn compound(
    draft: &Draft,
    part: &Part,
    id: &str,
    given: &Given,
) -> Result<String, Box<Diagnostic>> {
    let resource_type = part.resource_type();
    let Some(rule) = providers::find(&resource_type.as_str().into()) else {
        return Ok(id.to_owned());
    };
    let wrong = |message: String| error(Code::InvalidImport, message);
    let import = rule
        .import
        .as_ref()
        .ok_or_else(|| wrong(format!("the provider cannot import a {resource_type}")))?;
    let pattern = import.id.as_deref().unwrap_or("{id}");
    let slashes = |text: &str| text.matches('/').count();
    let mismatch = import.form.mismatch(id);
    // The provider's own compound ID passes as it is.
    if slashes(pattern) > 0
        && slashes(id) >= slashes(pattern)
        && (mismatch.is_some()
            || !providers::conventions(resource_type.provider()).is_global_id(id))
    {
        return Ok(id.to_owned());
    } else if !pattern.contains("{id}") {
        return Err(wrong(format!("a {resource_type} has no ID of its own"))
            .help(format!("leave it out, or give `{pattern}`"))
            .into());
    } else if let Some(form) = mismatch {
        return Err(wrong(format!("the ID of a {resource_type} is {form}")).into());
    } else if let Some((argument, value)) = import
        .is
        .as_ref()
        .and_then(|name| Some((name, part.block.literal(name)?)))
        .filter(|(_, value)| value != id)
    {
        let problem = wrong(format!(
            "this would import `{id}` and then replace it by `{value}`"
        ));
        return Err(problem.help(format!("add `{argument}: {id}`")).into());
    }
    fill(draft, part, pattern, id, given).ok_or_else(|| {
        let problem = wrong(format!(
            "the provider imports this as `{pattern}`, and not all of that is known"
        ));
        problem
            .help("import what it belongs to as well, or give the whole ID")
            .into()
    })
}

/// The ID of a part that has none of its own, such as an attachment, when both its ends are imported.
fn derived(draft: &Draft, part: &Part, given: &Given) -> Option<String> {
    let pattern = part
        .rule()
        .import
        .as_ref()?
        .id
        .as_deref()
        .filter(|pattern| !pattern.contains("{id}"))?;
    fill(draft, part, pattern, "", given)
}

fn fill(draft: &Draft, part: &Part, pattern: &str, id: &str, given: &Given) -> Option<String> {
    let mut pieces = pattern.split('{');
    let mut filled = pieces.next()?.to_owned();
    for piece in pieces {
        let (argument, rest) = piece.split_once('}')?;
        filled += &match argument {
            "id" => id.to_owned(),
            _ => known_value(
                draft,
                draft.item_of(part).place,
                part.block.get(argument)?,
                given,
                0,
            )?,
        };
        filled += rest;
    }
    Some(filled)
}

/// A literal, an argument of another resource that is one, or the ID that another is imported by.
fn known_value(
    draft: &Draft,
    place: usize,
    code: &str,
    given: &Given,
    depth: usize,
) -> Option<String> {
    hcl::unquote(code).or_else(|| match draft.referent(place, code) {
        _ if depth > 8 => None,
        Referent::Wire(place, code) => known_value(draft, place, code, given, depth + 1),
        Referent::Part(at, attribute) => match draft.parts[at].block.get(attribute) {
            Some(code) => known_value(draft, place, code, given, depth + 1),
            None => given
                .get(&at)
                .filter(|(id, _)| *id != NEW && !attribute.contains('['))
                .and_then(|&(id, _)| {
                    let conventions =
                        providers::conventions(draft.parts[at].resource_type().provider());
                    if conventions.is_in_id(attribute) {
                        conventions.read_from_id(attribute, id)
                    } else {
                        Some(plain(&draft.parts[at], id))
                    }
                })
                .map(str::to_owned),
        },
        Referent::Variable(_) | Referent::Other => None,
    })
}

/// The object's own ID, though the user may have given the provider's compound one.
fn plain<'a>(part: &Part, id: &'a str) -> &'a str {
    let pattern = part
        .rule()
        .import
        .as_ref()
        .and_then(|import| import.id.as_deref());
    let before = pattern
        .and_then(|pattern| pattern.strip_suffix("{id}"))
        .map_or(0, |it| it.matches('/').count());
    id.splitn(before + 1, '/').nth(before).unwrap_or(id)
}

//! From the plain IDs that users give to the IDs that providers import by.
//!
//! A provider's ID is a pattern such as `{service_name}/{id}`, from its table.

use super::draft::{Draft, Part, Referent};
use crate::diagnostic::{Code, Diagnostic, error};
use crate::hcl;
use crate::providers;

/// Stands in a pattern for the object's own ID.
const OWN_ID: &str = "{id}";

/// How many references are followed to find a value. More would be a cycle, which has its own report.
const LONGEST_CHAIN: usize = 8;

/// The provider's ID for a part that the user gave `id` for.
pub(super) fn from_given(draft: &Draft, part: &Part, id: &str) -> Result<String, Box<Diagnostic>> {
    let resource_type = part.resource_type();
    let Some(rule) = providers::find(&resource_type) else {
        return Ok(id.to_owned());
    };
    let Some(import) = &rule.import else {
        return Err(invalid(format!("the provider cannot import a {resource_type}")).into());
    };
    let pattern = import.id.as_deref().unwrap_or(OWN_ID);
    let mismatch = import.form.mismatch(id);
    let has_own_slashes =
        mismatch.is_none() && providers::conventions(resource_type.provider()).is_global_id(id);
    // The provider's own compound ID passes as it is.
    let has_every_slash = slashes(pattern) > 0 && slashes(id) >= slashes(pattern);
    if (has_every_slash && !has_own_slashes) || has_words_of(pattern, id) {
        return Ok(id.to_owned());
    }
    if !pattern.contains(OWN_ID) {
        let problem = invalid(format!("a {resource_type} has no ID of its own"))
            .help(format!("leave it out, or give `{pattern}`"));
        return Err(problem.into());
    }
    if let Some(form) = mismatch {
        return Err(invalid(format!("the ID of a {resource_type} is {form}")).into());
    }
    if let Some(argument) = &import.is
        && let Some(value) = part.block.literal(argument)
        && value != id
    {
        let message = format!("this would import `{id}` and then replace it by `{value}`");
        return Err(invalid(message)
            .help(format!("add `{argument}: {id}`"))
            .into());
    }
    fill(draft, part, pattern, id).ok_or_else(|| {
        let message =
            format!("the provider imports this as `{pattern}`, and not all of that is known");
        let help = "import what it belongs to as well, or give the whole ID";
        invalid(message).help(help).into()
    })
}

/// The ID of a part that has none of its own, such as an attachment, when both its ends are imported.
pub(super) fn from_other_imports(draft: &Draft, part: &Part) -> Option<String> {
    let pattern = pattern_of(part).filter(|pattern| !pattern.contains(OWN_ID))?;
    fill(draft, part, pattern, "")
}

fn pattern_of(part: &Part) -> Option<&'static str> {
    part.rule().import.as_ref()?.id.as_deref()
}

/// For a pattern that joins its arguments by a word, such as `{router_id}-route-{next_hop}`.
fn has_words_of(pattern: &str, id: &str) -> bool {
    let mut joints = pattern.split(['{', '}']).step_by(2);
    slashes(pattern) == 0 && joints.any(|joint| joint.len() > 1 && id.contains(joint))
}

fn slashes(text: &str) -> usize {
    text.matches('/').count()
}

fn invalid(message: String) -> Diagnostic {
    error(Code::InvalidImport, message)
}

/// `None` if the value of an argument in the pattern is not known before the plan.
fn fill(draft: &Draft, part: &Part, pattern: &str, id: &str) -> Option<String> {
    let place = draft.item_of(part).place;
    let mut pieces = pattern.split('{');
    let mut filled = pieces.next()?.to_owned();
    for piece in pieces {
        let (argument, rest) = piece.split_once('}')?;
        filled += &match argument {
            "id" => id.to_owned(),
            _ => known_value(draft, place, part.block.get(argument)?, 0)?,
        };
        filled += rest;
    }
    Some(filled)
}

/// A literal, an argument of another resource that is one, or the ID that another is imported by.
fn known_value(draft: &Draft, place: usize, code: &str, depth: usize) -> Option<String> {
    if let Some(literal) = hcl::unquote(code) {
        return Some(literal);
    }
    if depth > LONGEST_CHAIN {
        return None;
    }
    match draft.referent(place, code) {
        Referent::Wire(place, code) => known_value(draft, place, code, depth + 1),
        Referent::Part(index, attribute) => {
            let other = &draft.parts[index];
            match other.block.get(attribute) {
                Some(code) => known_value(draft, place, code, depth + 1),
                None => {
                    attribute_in_id(other, attribute, other.given_id.as_deref()?).map(str::to_owned)
                }
            }
        }
        Referent::Remote(remote) => {
            let lender = &draft.needed[remote.need];
            let place = lender.item_of(&lender.parts[remote.part]).place;
            known_value(lender, place, &remote.code, depth + 1)
        }
        Referent::Variable(_) | Referent::Other => None,
    }
}

/// The value of an attribute that the provider works out, read off the ID that the part is imported by.
fn attribute_in_id<'a>(part: &Part, attribute: &str, id: &'a str) -> Option<&'a str> {
    let conventions = providers::conventions(part.resource_type().provider());
    if attribute.contains('[') {
        None
    } else if conventions.is_in_id(attribute) {
        conventions.read_from_id(attribute, id)
    } else {
        Some(own_id(part, id))
    }
}

/// The object's own ID, though the user may have given the provider's compound one.
fn own_id<'a>(part: &Part, id: &'a str) -> &'a str {
    let prefix = pattern_of(part).and_then(|pattern| pattern.strip_suffix(OWN_ID));
    let before = prefix.map_or(0, slashes);
    id.splitn(before + 1, '/').nth(before).unwrap_or(id)
}

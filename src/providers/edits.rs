//! What the edit of one argument does to a resource, by both halves of its provider's table.
//!
//! Only our own tables are asked, since a project's schema dump says nothing of behaviour.

use super::paths::covers;
use super::shapes::{Field, Mode, Replaces, ValueType, shape};
use super::table::{find, rule};
use crate::hcl;
use crate::names::ResourceType;

/// Whether a change of the argument at this path has the provider plan a new object.
pub fn replaces(resource_type: &ResourceType, path: &str) -> Replaces {
    if covers(&rule(resource_type).replaces, path) {
        return Replaces::Yes;
    }
    let declared = field(resource_type, path).map_or(Replaces::Unknown, replaces_as_a_whole);
    let is_studied = find(resource_type).is_some() && !resource_type.is_module_call();
    match declared {
        Replaces::Unknown if is_studied || path.starts_with("timeouts.") => Replaces::No,
        declared => declared,
    }
}

/// The lock has one fingerprint for an attribute, so it cannot tell which field inside has changed.
fn replaces_as_a_whole(field: &Field) -> Replaces {
    let may_replace = |inner| {
        matches!(
            replaces_as_a_whole(inner),
            Replaces::Yes | Replaces::Conditional
        )
    };
    if field.replaces == Replaces::No && !field.is_block() && field.fields.values().any(may_replace)
    {
        return Replaces::Conditional;
    }
    field.replaces
}

/// The argument or block, at this path or around it, that keeps its value when it is taken out.
/// A provider leaves alone what it may also work out by itself.
pub fn kept_within(resource_type: &ResourceType, path: &str) -> Option<String> {
    let rule = rule(resource_type);
    if covers(&rule.replaces, path) || covers(&rule.replaces_when_toggled, path) {
        return None;
    }
    let name = path.trim_end_matches(".#");
    let ends = name.match_indices('.').map(|(end, _)| end);
    ends.chain([name.len()]).find_map(|end| {
        let outer = &name[..end];
        let field = field(resource_type, outer).filter(|it| it.computed && it.optional)?;
        Some(if field.is_block() {
            format!("{outer}.#")
        } else {
            outer.to_owned()
        })
    })
}

/// The code that means the same as leaving the argument out.
pub fn default_code(resource_type: &ResourceType, path: &str) -> Option<String> {
    let field = field(resource_type, path)?;
    let default = field.default.as_ref()?;
    Some(match field.value_type {
        ValueType::String => hcl::quote(default),
        _ => default.clone(),
    })
}

fn field(resource_type: &ResourceType, path: &str) -> Option<&'static Field> {
    shape(Mode::Resource, resource_type)?.field(path)
}

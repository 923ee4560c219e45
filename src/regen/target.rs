//! What a target covers.

use heck::ToSnakeCase;

use crate::lock::Resource;
use crate::names::{PlaceId, Target};
use crate::schema;

/// What an approval is sought for. A renamed stack or account answers to both its names.
pub(super) struct Subject<'a> {
    pub stacks: [&'a str; 2],
    /// Empty for the stack as a whole.
    pub place: &'a PlaceId,
    pub former_account: Option<&'a str>,
    /// `None` for the place as a whole.
    pub resource: Option<&'a Resource>,
}

impl Subject<'_> {
    pub(super) fn is_covered_by(&self, target: &Target) -> bool {
        let names_place = |selector: &str| {
            self.place.is_named_by(selector)
                || self
                    .former_account
                    .is_some_and(|account| self.place.with_account(account).is_named_by(selector))
        };
        target
            .stack
            .as_deref()
            .is_none_or(|stack| self.stacks.contains(&stack))
            && target.place.as_deref().is_none_or(names_place)
            && (target.entry.is_none()
                || self
                    .resource
                    .is_some_and(|resource| names(target, resource)))
    }
}

fn names(target: &Target, resource: &Resource) -> bool {
    let is_part = |name: &str| match resource.part.as_str() {
        "" => schema::kind(resource.entry.kind()).is_some_and(|kind| kind.part == name),
        part => part == name.to_snake_case(),
    };
    target.entry.as_ref() == Some(&resource.entry)
        && match &target.path[..] {
            [] => true,
            [name] => *name == resource.copy || is_part(name),
            [copy, part, ..] => *copy == resource.copy && is_part(part),
        }
}

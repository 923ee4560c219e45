//! A stack's `residency`: the countries that its sites, its state and any copy of its data may be in.

use super::Stack;
use crate::catalog::{self, OVH};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, error};
use crate::source::Span;
use crate::yaml::Node;

impl Stack {
    pub(super) fn check_residency(&self, diagnostics: &mut Diagnostics) {
        let mut check = |what: &str, span: Span, country: Option<&str>| {
            diagnostics.extend(self.outside_residency(what, span, country));
        };
        for (place, region) in self
            .places
            .iter()
            .filter_map(|place| Some((place, place.region.as_ref()?)))
        {
            check(&place.id, region.span, region.country.as_deref());
            let storage = region
                .storage
                .as_deref()
                .and_then(|name| OVH.storage_region(name));
            if let Some(storage) =
                storage.filter(|storage| Some(&storage.country) != region.country.as_ref())
            {
                check(
                    &format!("the storage of {}", place.id),
                    region.span,
                    Some(&storage.country),
                );
            }
        }
        if let Some(backend) = self
            .backend
            .as_ref()
            .filter(|backend| backend.country.is_some())
        {
            check("the state bucket", backend.span, backend.country);
        }
    }

    /// The error for `what`, unless its country is allowed.
    pub fn outside_residency(
        &self,
        what: &str,
        span: Span,
        country: Option<&str>,
    ) -> Option<Diagnostic> {
        let residency = self
            .node
            .get("residency")
            .filter(|residency| !residency.holds_invalid())?;
        let allows = |country: &str| {
            residency
                .one_or_many()
                .iter()
                .filter_map(Node::text)
                .any(|code| catalog::is_within(country, code))
        };
        let (message, help) = match country {
            Some(country) if allows(country) => return None,
            Some(country) => (
                format!("{what} is in {country}"),
                "choose another region, or list this stack's `accounts`",
            ),
            None => (
                format!("the country of {what} is not known"),
                "declare it: `{name: REGION, country: CODE}`",
            ),
        };
        let problem = error(
            Code::Residency,
            format!("{message}, but stack `{}` has a residency", self.key),
        );
        Some(
            problem
                .at(span)
                .label(
                    residency.span,
                    format!("stack `{}` must stay here", self.key),
                )
                .help(help),
        )
    }
}

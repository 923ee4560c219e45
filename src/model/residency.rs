//! A stack's `residency`: the countries that its sites, its state and any copy of its data may be in.

use super::place::Place;
use super::stack::Stack;
use crate::catalog;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, error};
use crate::source::Span;
use crate::yaml::Node;

impl Stack {
    pub(super) fn check_residency(&self, diagnostics: &mut Diagnostics) {
        for place in &self.places {
            self.check_residency_of(place, diagnostics);
        }
        if let Some(backend) = &self.backend
            && backend.country.is_some()
        {
            let what = "the state bucket";
            diagnostics.extend(self.outside_residency(what, backend.span, backend.country));
        }
    }

    fn check_residency_of(&self, place: &Place, diagnostics: &mut Diagnostics) {
        let Some(region) = &place.region else { return };
        let country = region.country.as_deref();
        diagnostics.extend(self.outside_residency(place.id.as_str(), region.span, country));
        if let Some(storage) = region.storage.as_deref().and_then(catalog::storage_region)
            && country != Some(&storage.country)
        {
            let what = format!("the storage of {}", place.id);
            diagnostics.extend(self.outside_residency(&what, region.span, Some(&storage.country)));
        }
    }

    /// The error for `what`, unless its country is allowed.
    pub fn outside_residency(
        &self,
        what: &str,
        span: Span,
        country: Option<&str>,
    ) -> Option<Diagnostic> {
        let residency = self.node.get("residency")?;
        if residency.holds_invalid() {
            return None;
        }
        let (fault, help) = match country {
            Some(country) if allows(residency, country) => return None,
            Some(country) => (
                format!("{what} is in {country}"),
                "choose another region, or list this stack's `accounts`",
            ),
            None => (
                format!("the country of {what} is not known"),
                "declare it: `{name: REGION, country: CODE}`",
            ),
        };
        let stack = &self.key;
        let message = format!("{fault}, but stack `{stack}` has a residency");
        let problem = error(Code::Residency, message)
            .at(span)
            .label(residency.span, format!("stack `{stack}` must stay here"));
        Some(problem.help(help))
    }
}

fn allows(residency: &Node, country: &str) -> bool {
    let mut codes = residency.one_or_many().iter().filter_map(Node::text);
    codes.any(|code| catalog::is_within(country, code))
}

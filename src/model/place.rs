//! Where entries go: an account as a whole, or one of its sites.

use std::rc::Rc;

use heck::ToSnakeCase;

use super::{Account, Region};
use crate::diagnostic::{Code, Diagnostic, error};
use crate::names::PlaceId;
use crate::source::Span;

#[derive(Clone)]
pub struct Place {
    pub account: Rc<Account>,
    pub region: Option<Rc<Region>>,
    pub id: PlaceId,
    /// The name of its module and of its provider alias: `eu` or `eu_gra11`.
    pub module: String,
}

impl Place {
    /// The account, then each of its sites.
    pub fn all_of(account: &Rc<Account>) -> Vec<Self> {
        let (key, prefix) = (&account.key, account.prefix());
        let whole = Self {
            account: account.clone(),
            region: None,
            id: PlaceId::from(&**key),
            module: prefix.clone(),
        };
        let site = |region: &Rc<Region>| Self {
            account: account.clone(),
            region: Some(region.clone()),
            id: PlaceId::site(key, &region.name),
            module: format!("{prefix}_{}", region.name.to_snake_case()),
        };
        std::iter::once(whole)
            .chain(account.regions.iter().map(site))
            .collect()
    }

    pub fn span(&self) -> Span {
        self.region
            .as_ref()
            .map_or(self.account.span, |region| region.span)
    }

    pub fn region_name(&self) -> Option<&str> {
        self.region.as_ref().map(|region| region.name.as_str())
    }

    pub fn is_named_by(&self, selector: &str) -> bool {
        self.id.is_named_by(selector)
    }

    /// Overrides apply from the widest selector to the narrowest.
    pub fn narrowness(&self, selector: &str) -> u8 {
        u8::from(selector != &*self.account.key) + u8::from(selector.contains('/'))
    }

    pub(super) fn unknown(selector: &str, span: Span, places: &[Self]) -> Diagnostic {
        let names = places.iter().map(|place| match selector.contains('/') {
            true => place.id.as_str(),
            false => place.region_name().unwrap_or(&place.id),
        });
        error(
            Code::UnknownPlace,
            format!("this stack has no account or region `{selector}`"),
        )
        .at(span)
        .suggest(selector, names)
    }
}

//! Where entries go: an account as a whole, or one of its sites.

use std::rc::Rc;

use heck::ToSnakeCase;

use super::{Account, Region};
use crate::diagnostic::{Diagnostic, error};
use crate::source::Span;

#[derive(Clone)]
pub struct Place {
    pub account: Rc<Account>,
    pub region: Option<Rc<Region>>,
    /// `eu` or `eu/GRA11`.
    pub id: String,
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
            id: key.to_string(),
            module: prefix.clone(),
        };
        let site = |region: &Rc<Region>| Self {
            account: account.clone(),
            region: Some(region.clone()),
            id: format!("{key}/{}", region.name),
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
        Self::names(selector, &self.id)
    }

    /// Whether an account, a region or `account/region` takes in the place with this ID.
    pub fn names(selector: &str, id: &str) -> bool {
        let (account, region) = id
            .split_once('/')
            .map_or((id, None), |(account, region)| (account, Some(region)));
        let is_region = |name: &str| region.is_some_and(|region| region.eq_ignore_ascii_case(name));
        match selector.split_once('/') {
            Some((owner, name)) => owner == account && is_region(name),
            None => selector == account || is_region(selector),
        }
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
            "unknown-place",
            format!("this stack has no account or region `{selector}`"),
        )
        .at(span)
        .suggest(selector, names)
    }
}

//! Where entries go: an account as a whole, or one of its sites.

use std::sync::Arc;

use super::account::Account;
use super::region::Region;
use crate::diagnostic::{Code, Diagnostic, error};
use crate::names::{PlaceId, snake_case};
use crate::source::Span;

#[derive(Clone)]
pub struct Place {
    pub account: Arc<Account>,
    pub region: Option<Arc<Region>>,
    pub id: PlaceId,
    /// The name of its module and of its provider alias: `eu` or `eu_gra11`.
    pub module: String,
}

impl Place {
    /// The account, then each of its sites.
    pub fn all_of(account: &Arc<Account>) -> Vec<Self> {
        let prefix = account.prefix();
        let mut places = vec![Self {
            account: account.clone(),
            region: None,
            id: PlaceId::from(&*account.key),
            module: prefix.clone(),
        }];
        for region in &account.regions {
            places.push(Self {
                account: account.clone(),
                region: Some(region.clone()),
                id: PlaceId::site(&account.key, &region.name),
                module: format!("{prefix}_{}", snake_case(&region.name)),
            });
        }
        places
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

    /// Overrides apply from the widest selector to the narrowest: an account, a region, and then both.
    pub fn narrowness(&self, selector: &str) -> u8 {
        if selector == &*self.account.key {
            0
        } else if selector.contains('/') {
            2
        } else {
            1
        }
    }

    /// The error for a selector that names none of these places.
    pub(super) fn unknown(selector: &str, span: Span, places: &[Self]) -> Diagnostic {
        let names = places.iter().map(|place| match place.region_name() {
            Some(region) if !selector.contains('/') => region,
            _ => place.id.as_str(),
        });
        error(
            Code::UnknownPlace,
            format!("this stack has no account or region `{selector}`"),
        )
        .at(span)
        .suggest(selector, names)
    }
}

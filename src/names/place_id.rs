//! The name of a place: an account as a whole, or one of its sites.

use super::text::{joined, text_name};

text_name! {
    /// `eu` or `eu/GRA11`. What belongs to no account is at the empty ID, [`PlaceId::nowhere`].
    PlaceId
}

impl PlaceId {
    pub fn nowhere() -> Self {
        Self::default()
    }

    pub fn site(account: &str, region: &str) -> Self {
        Self(joined([account, "/", region]))
    }

    pub fn is_nowhere(&self) -> bool {
        self.0.is_empty()
    }

    pub fn is_site(&self) -> bool {
        self.region().is_some()
    }

    /// The key of its account.
    pub fn account(&self) -> &str {
        self.0
            .split_once('/')
            .map_or(&self.0, |(account, _)| account)
    }

    pub fn region(&self) -> Option<&str> {
        self.0.split_once('/').map(|(_, region)| region)
    }

    /// The same place under another account's key.
    pub fn with_account(&self, account: &str) -> Self {
        match self.region() {
            Some(region) => Self::site(account, region),
            None => account.into(),
        }
    }

    /// Whether a selector takes this place in. A selector is an account's key, a region in any
    /// letter case, or `ACCOUNT/REGION`.
    pub fn is_named_by(&self, selector: &str) -> bool {
        match selector.split_once('/') {
            Some((account, region)) => account == self.account() && self.is_in_region(region),
            None => selector == self.account() || self.is_in_region(selector),
        }
    }

    fn is_in_region(&self, name: &str) -> bool {
        self.region()
            .is_some_and(|region| region.eq_ignore_ascii_case(name))
    }
}

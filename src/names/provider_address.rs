//! The name of one configuration of a provider.

use super::text::{joined, text_name};

text_name! {
    /// `openstack.eu_gra11`, or the provider's name alone where it has no alias.
    ProviderAddress
}

impl ProviderAddress {
    pub fn aliased(provider: &str, alias: &str) -> Self {
        Self(joined([provider, ".", alias]))
    }

    pub fn provider(&self) -> &str {
        self.0
            .split_once('.')
            .map_or(&self.0, |(provider, _)| provider)
    }

    pub fn alias(&self) -> Option<&str> {
        self.0.split_once('.').map(|(_, alias)| alias)
    }
}

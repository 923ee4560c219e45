//! What the user says about an adoption, on the command line or in answer to a question.

use std::str::FromStr;

use crate::names::{PlaceId, ProviderAddress};

#[derive(Default)]
pub struct Choices {
    pub stack: Option<String>,
    /// Write `import` IDs for a fresh state, in place of moves within this one.
    pub import: bool,
    /// Addresses to adopt, with what is under them, or types. Empty for all.
    pub only: Vec<String>,
    pub places: Vec<ProviderPlace>,
    /// Stop managing what cannot be adopted.
    pub forget_rest: bool,
    pub user_data: Vec<UserData>,
}

/// A file that the user takes for an entry's user data.
pub struct UserData {
    /// `[KIND.]KEY[.COPY]`, as `adopt` names it.
    pub entry: String,
    /// From the project's folder.
    pub path: String,
}

/// `PROVIDER[.ALIAS]=ACCOUNT[/REGION]`. The region is for objects that do not say theirs.
#[derive(Clone)]
pub struct ProviderPlace {
    pub provider: ProviderAddress,
    pub place: PlaceId,
}

impl FromStr for ProviderPlace {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (provider, place) = text
            .split_once('=')
            .ok_or("write it as in `openstack.paris=eu`")?;
        Ok(Self {
            provider: provider.into(),
            place: place.into(),
        })
    }
}

//! How a command line names part of an estate.

use std::fmt;

use super::entry_name::EntryName;
use super::reference::{Reference, is_selector};
use crate::hcl::is_word;

/// `all`, `STACK:`, `[STACK:]ACCOUNT[/REGION]` or `[STACK:]KIND.KEY[.COPY][.PART][@SITE]`.
/// The default is `all`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Target {
    pub stack: Option<String>,
    /// A selector: an account, a region or `ACCOUNT/REGION`.
    pub place: Option<String>,
    pub entry: Option<EntryName>,
    /// A copy, a part, or a copy and then a part.
    pub path: Vec<String>,
}

impl Target {
    /// A stack as a whole.
    pub fn stack(name: &str) -> Self {
        Self {
            stack: Some(name.to_owned()),
            ..Self::default()
        }
    }

    /// Only the form is checked here, and not that anything has these names.
    pub fn parse(text: &str) -> Option<Self> {
        let (whole, rest) = match text.split_once(':') {
            Some((stack, rest)) if is_word(stack) => (Self::stack(stack), rest),
            Some(_) => return None,
            None => (Self::default(), text),
        };
        if rest == "all" || (rest.is_empty() && whole.stack.is_some()) {
            return Some(whole);
        }
        if is_selector(rest) {
            return Some(whole.at(rest));
        }
        let Reference {
            stack,
            kind,
            key,
            site,
            path,
        } = Reference::parse(rest)?;
        if stack.is_some() || path.len() > 2 || rest.contains(['[', '*']) {
            return None;
        }
        Some(Self {
            place: site,
            entry: Some(EntryName::new(&kind, &key)),
            path,
            ..whole
        })
    }

    /// Narrowed to a place.
    pub fn at(self, selector: impl AsRef<str>) -> Self {
        Self {
            place: Some(selector.as_ref().to_owned()),
            ..self
        }
    }

    /// Narrowed to an entry.
    pub fn with_entry(self, entry: &EntryName) -> Self {
        Self {
            entry: Some(entry.clone()),
            ..self
        }
    }

    /// Of two targets that cover one thing, the one with the greater exactness is meant.
    pub fn exactness(&self) -> impl Ord + use<> {
        let place_names = self
            .place
            .as_ref()
            .map_or(0, |place| place.split('/').count());
        (
            self.entry.is_some(),
            self.path.len(),
            place_names,
            self.stack.is_some(),
        )
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(stack) = &self.stack {
            write!(f, "{stack}:")?;
        }
        match (&self.entry, &self.place) {
            (Some(entry), place) => {
                write!(f, "{entry}")?;
                self.path.iter().try_for_each(|name| write!(f, ".{name}"))?;
                place.iter().try_for_each(|place| write!(f, "@{place}"))
            }
            (None, Some(place)) => f.write_str(place),
            (None, None) if self.stack.is_some() => Ok(()),
            (None, None) => f.write_str("all"),
        }
    }
}

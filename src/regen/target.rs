//! How a command line names part of an estate.

use std::fmt;
use std::str::FromStr;

use heck::ToSnakeCase;

use crate::diagnostic::nearest;
use crate::hcl::is_word;
use crate::lock::Resource;
use crate::model::{Place, Reference};
use crate::schema::{self, KINDS};

/// `all`, `STACK:`, `[STACK:]ACCOUNT[/REGION]` or `[STACK:]KIND.KEY[.COPY][.PART][@SITE]`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Target {
    pub stack: Option<String>,
    /// An account, a region or `account/region`.
    pub place: Option<String>,
    /// The kind and the key.
    pub entry: Option<(String, String)>,
    /// A copy, a part, or a copy and then a part.
    pub path: Vec<String>,
}

/// What an approval is sought for. A renamed stack or account answers to both its names.
pub(super) struct Subject<'a> {
    pub stacks: [&'a str; 2],
    /// Empty for the stack as a whole.
    pub place: &'a str,
    pub former_account: Option<&'a str>,
    /// `None` for the place as a whole.
    pub resource: Option<&'a Resource>,
}

impl FromStr for Target {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let usage = || {
            "a target is `all`, `STACK:`, `[STACK:]ACCOUNT[/REGION]` or `[STACK:]KIND.KEY[.COPY][.PART][@SITE]`".to_owned()
        };
        let (stack, rest) = text
            .split_once(':')
            .map_or((None, text), |(stack, rest)| (Some(stack), rest));
        if !stack.is_none_or(is_word) {
            return Err(usage());
        }
        let whole = Self {
            stack: stack.map(str::to_owned),
            ..Self::default()
        };
        if rest == "all" || (rest.is_empty() && stack.is_some()) {
            return Ok(whole);
        } else if rest.splitn(2, '/').all(is_word) {
            return Ok(Self {
                place: Some(rest.to_owned()),
                ..whole
            });
        }
        let parsed =
            Reference::parse(rest).filter(|parsed| parsed.path.len() <= 2 && !rest.contains('['));
        let Reference {
            kind,
            key,
            site,
            path,
        } = parsed.ok_or_else(usage)?;
        if schema::kind(&kind).is_none() {
            let near = nearest(&kind, KINDS.iter().map(|kind| kind.name.as_str()));
            return Err(format!(
                "there is no kind `{kind}`{}",
                near.map_or(String::new(), |near| format!("; did you mean `{near}`?"))
            ));
        }
        Ok(Self {
            place: site,
            entry: Some((kind, key)),
            path,
            ..whole
        })
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(stack) = &self.stack {
            write!(f, "{stack}:")?;
        }
        match (&self.entry, &self.place) {
            (Some((kind, key)), place) => {
                write!(f, "{kind}.{key}")?;
                self.path.iter().try_for_each(|name| write!(f, ".{name}"))?;
                place.iter().try_for_each(|place| write!(f, "@{place}"))
            }
            (None, Some(place)) => f.write_str(place),
            (None, None) => f.write_str(if self.stack.is_some() { "" } else { "all" }),
        }
    }
}

impl Target {
    pub(super) fn covers(&self, subject: &Subject) -> bool {
        let names_place = |selector: &str| {
            let region = subject
                .place
                .find('/')
                .map_or("", |at| &subject.place[at..]);
            Place::names(selector, subject.place)
                || subject
                    .former_account
                    .is_some_and(|account| Place::names(selector, &format!("{account}{region}")))
        };
        self.stack
            .as_deref()
            .is_none_or(|stack| subject.stacks.contains(&stack))
            && self.place.as_deref().is_none_or(names_place)
            && (self.entry.is_none()
                || subject
                    .resource
                    .is_some_and(|resource| self.names(resource)))
    }

    fn names(&self, resource: &Resource) -> bool {
        let (Some((kind, key)), Some((its_kind, its_key))) =
            (&self.entry, resource.entry.split_once('.'))
        else {
            return false;
        };
        let is_part = |name: &str| match resource.part.as_str() {
            "" => schema::kind(kind).is_some_and(|kind| kind.part == name),
            part => part == name.to_snake_case(),
        };
        kind == its_kind
            && key == its_key
            && match &self.path[..] {
                [] => true,
                [name] => *name == resource.copy || is_part(name),
                [copy, part, ..] => *copy == resource.copy && is_part(part),
            }
    }

    /// Of two targets that cover one thing, the greater is meant.
    pub(super) fn exactness(&self) -> (bool, usize, usize, bool) {
        let place = self
            .place
            .as_ref()
            .map_or(0, |place| place.split('/').count());
        (
            self.entry.is_some(),
            self.path.len(),
            place,
            self.stack.is_some(),
        )
    }
}

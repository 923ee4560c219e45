//! The text of a `{ref}`.

use std::fmt;

use crate::hcl::{is_identifier, is_word};

/// In the place of a copy, it stands for each of them.
const EVERY_COPY: &str = "*";

/// `[STACK:]KIND.KEY[@SITE][.COPY][.PART][.ATTRIBUTE]`. The site may also come last.
#[derive(Clone, Debug, PartialEq)]
pub struct Reference {
    pub stack: Option<String>,
    pub kind: String,
    pub key: String,
    pub site: Option<String>,
    /// What follows the key. Only the entry itself can tell a copy from a part or an attribute.
    pub path: Vec<String>,
}

impl Reference {
    pub fn parse(text: &str) -> Option<Self> {
        let (stack, text) = split_stack(text);
        let (text, site) = take_out_site(text);
        let (names, indexing) = text.split_at(text.find('[').unwrap_or(text.len()));
        let mut names: Vec<String> = names.split('.').map(str::to_owned).collect();
        let stars = usize::from(names.get(2).is_some_and(|name| name == EVERY_COPY));
        // A kind and a key, and then an attribute if there is something to index.
        let fewest_words = if indexing.is_empty() { 2 } else { 3 };
        let words = names.iter().filter(|name| is_word(name)).count();
        let is_valid = words >= fewest_words
            && words + stars == names.len()
            && stack.is_none_or(is_word)
            && site.is_none_or(is_selector)
            && indexing.split('[').skip(1).all(is_index_step);
        if !is_valid {
            return None;
        }
        *names.last_mut()? += indexing;
        let path = names.split_off(2);
        let key = names.pop()?;
        let kind = names.pop()?;
        Some(Self {
            stack: stack.map(str::to_owned),
            kind,
            key,
            site: site.map(str::to_owned),
            path,
        })
    }

    pub fn is_of_every_copy(&self) -> bool {
        self.path.first().is_some_and(|name| name == EVERY_COPY)
    }
}

impl fmt::Display for Reference {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(stack) = &self.stack {
            write!(f, "{stack}:")?;
        }
        write!(f, "{}.{}", self.kind, self.key)?;
        if let Some(site) = &self.site {
            write!(f, "@{site}")?;
        }
        self.path.iter().try_for_each(|name| write!(f, ".{name}"))
    }
}

/// Splits `[STACK:]REST`, as a key or a reference is written.
pub fn split_stack(text: &str) -> (Option<&str>, &str) {
    match text.split_once(':') {
        Some((stack, rest)) => (Some(stack), rest),
        None => (None, text),
    }
}

/// Whether the text has the form of an account, a region or `ACCOUNT/REGION`.
pub(super) fn is_selector(text: &str) -> bool {
    text.splitn(2, '/').all(is_word)
}

/// The text without its `@SITE`, and the site.
fn take_out_site(text: &str) -> (String, Option<&str>) {
    let Some((before, after)) = text.split_once('@') else {
        return (text.to_owned(), None);
    };
    let (site, rest) = after.split_at(after.find('.').unwrap_or(after.len()));
    (format!("{before}{rest}"), Some(site))
}

/// Whether what follows a `[` is an index and then only attributes: `0]`, `*].id` or `"key"]`.
fn is_index_step(step: &str) -> bool {
    let Some((index, rest)) = step.split_once(']') else {
        return false;
    };
    let is_number = !index.is_empty() && index.bytes().all(|byte| byte.is_ascii_digit());
    let only_attributes_follow = match rest.strip_prefix('.') {
        Some(attributes) => attributes.split('.').all(is_identifier),
        None => rest.is_empty(),
    };
    (index == "*" || is_number || is_quoted_key(index)) && only_attributes_follow
}

/// The key goes into code as it is, so it may hold nothing that HCL would interpret.
fn is_quoted_key(index: &str) -> bool {
    let key = index
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'));
    key.is_some_and(|key| {
        key.chars()
            .all(|c| c.is_ascii_alphanumeric() || "_-./ *".contains(c))
    })
}

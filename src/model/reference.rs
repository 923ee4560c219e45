//! The text of a `{ref}`, and what stands in for it until its target is rendered.

use crate::hcl::{LINK_END, LINK_START, is_identifier, is_word};

/// `KIND.KEY[@SITE][.COPY][.PART][.ATTRIBUTE]`. The site may also come last.
#[derive(Debug, PartialEq)]
pub struct Reference {
    pub kind: String,
    pub key: String,
    pub site: Option<String>,
    /// What follows the key: only the target can tell a copy from a part or an attribute.
    pub path: Vec<String>,
}

impl Reference {
    pub fn parse(text: &str) -> Option<Self> {
        let (text, site) = match text.split_once('@') {
            Some((before, after)) => {
                let (site, rest) = after.split_at(after.find('.').unwrap_or(after.len()));
                (format!("{before}{rest}"), Some(site.to_owned()))
            }
            None => (text.to_owned(), None),
        };
        let (names, indexed) = text.split_at(text.find('[').unwrap_or(text.len()));
        let mut names: Vec<String> = names.split('.').map(str::to_owned).collect();
        let is_valid = names.len() >= 2 + usize::from(!indexed.is_empty())
            && names.iter().all(|name| is_word(name))
            && site
                .as_deref()
                .is_none_or(|site| site.splitn(2, '/').all(is_word))
            && is_steps(indexed);
        if !is_valid {
            return None;
        }
        *names.last_mut()? += indexed;
        let path = names.split_off(2);
        Some(Self {
            key: names.pop()?,
            kind: names.pop()?,
            site,
            path,
        })
    }
}

impl std::fmt::Display for Reference {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}.{}", self.kind, self.key)?;
        self.site.iter().try_for_each(|site| write!(f, "@{site}"))?;
        self.path.iter().try_for_each(|name| write!(f, ".{name}"))
    }
}

/// Whether the text is only steps such as `[0]`, `[*]`, `["key"]` and `.name`.
fn is_steps(text: &str) -> bool {
    let is_key = |key: &str| {
        key.chars()
            .all(|c| c.is_ascii_alphanumeric() || "_-./ *".contains(c))
    };
    let is_step = |step: &str| {
        let Some((index, names)) = step.split_once(']') else {
            return false;
        };
        let key = index
            .strip_prefix('"')
            .and_then(|rest| rest.strip_suffix('"'));
        (index == "*"
            || index.bytes().all(|byte| byte.is_ascii_digit()) && !index.is_empty()
            || key.is_some_and(is_key))
            && (names.is_empty()
                || names
                    .strip_prefix('.')
                    .is_some_and(|names| names.split('.').all(is_identifier)))
    };
    text.split('[').skip(1).all(is_step)
}

/// Code that stands for `[PART.]ATTRIBUTE` of the item at `index`, or with no path, for its resource.
/// The path is in hexadecimal, so that the whole is one name to the lexer.
pub fn link_code(index: usize, path: &str) -> String {
    let digit = |value: u8| char::from_digit(u32::from(value), 16).unwrap_or('0');
    let mut code = String::with_capacity(2 * path.len() + 12);
    code.push(LINK_START);
    code += &index.to_string();
    code.push('_');
    path.bytes()
        .for_each(|byte| code.extend([digit(byte >> 4), digit(byte & 15)]));
    code.push(LINK_END);
    code
}

/// The code before the first link, the link's item and path, and the code after it.
pub fn split_link(code: &str) -> Option<(&str, usize, String, &str)> {
    let (before, rest) = code.split_once(LINK_START)?;
    let (link, after) = rest.split_once(LINK_END)?;
    let (index, path) = link.split_once('_')?;
    let byte = |at: usize| u8::from_str_radix(path.get(at..at + 2)?, 16).ok();
    let path: Vec<u8> = (0..path.len())
        .step_by(2)
        .map(byte)
        .collect::<Option<_>>()?;
    Some((
        before,
        index.parse().ok()?,
        String::from_utf8(path).ok()?,
        after,
    ))
}

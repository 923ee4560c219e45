//! What stands in for a reference until its target is rendered.

use crate::hcl::{LINK_END, LINK_START};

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

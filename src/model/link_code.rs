//! What stands in code for another item, until that one is rendered and its address is known.

use smol_str::ToSmolStr;

use crate::hcl::{LINK_END, LINK_START};
use crate::yaml::{Node, Type, Value};

/// The first link in a piece of code, and the code around it.
pub struct SplitLink<'a> {
    pub before: &'a str,
    pub item: usize,
    pub path: String,
    pub after: &'a str,
}

/// Code that stands for `[PART.]ATTRIBUTE` of the item at `index`, or with no path, for its resource.
/// The path is in hexadecimal, so that the whole is one name to the lexer.
pub fn link_code(index: usize, path: &str) -> String {
    let mut code = String::with_capacity(2 * path.len() + 12);
    code.push(LINK_START);
    code += &index.to_smolstr();
    code.push('_');
    for byte in path.bytes() {
        code.push(hex_digit(byte >> 4));
        code.push(hex_digit(byte & 15));
    }
    code.push(LINK_END);
    code
}

pub fn split_link(code: &str) -> Option<SplitLink<'_>> {
    let (before, rest) = code.split_once(LINK_START)?;
    let (link, after) = rest.split_once([LINK_END])?;
    let (index, hex) = link.split_once(['_'])?;
    Some(SplitLink {
        before,
        item: index.parse().ok()?,
        path: from_hex(hex)?,
        after,
    })
}

/// Where the keys and the code in a value lead.
pub(super) fn links_in(value: &Node) -> Vec<usize> {
    let mut links = Vec::new();
    value.find(&mut |node| {
        links.extend(node.link());
        if let Value::Scalar(code, Type::Code) = &node.value {
            let mut rest = &**code;
            while let Some(link) = split_link(rest) {
                links.push(link.item);
                rest = link.after;
            }
        }
        false
    });
    links
}

fn hex_digit(value: u8) -> char {
    char::from(b"0123456789abcdef"[usize::from(value)])
}

fn from_hex(hex: &str) -> Option<String> {
    let mut bytes = Vec::with_capacity(hex.len() / 2);
    for at in (0..hex.len()).step_by(2) {
        bytes.push(u8::from_str_radix(hex.get(at..at + 2)?, 16).ok()?);
    }
    String::from_utf8(bytes).ok()
}

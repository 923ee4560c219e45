//! Blocks to the text of a file.

use std::collections::BTreeMap;

use super::block::Block;
use super::format::format;

/// Blocks as a formatted file.
pub fn print<'a>(blocks: impl IntoIterator<Item = &'a Block>) -> String {
    formatted(&unformatted(blocks))
}

/// Prints many files, and formats those that are alike only once. Most sites of a stack have the
/// same versions, variables and outputs.
#[derive(Default)]
pub struct Printer {
    /// By the text before it was formatted.
    printed: BTreeMap<String, String>,
}

impl Printer {
    pub fn print<'a>(&mut self, blocks: impl IntoIterator<Item = &'a Block>) -> &str {
        let entry = self.printed.entry(unformatted(blocks));
        entry.or_insert_with_key(|text| formatted(text))
    }
}

fn unformatted<'a>(blocks: impl IntoIterator<Item = &'a Block>) -> String {
    let mut text = String::new();
    for block in blocks {
        if !text.is_empty() {
            text.push('\n');
        }
        block.write(&mut text);
    }
    text
}

/// Formatting fails only on text that does not lex, and each expression was lexed or quoted on its
/// way into a block.
fn formatted(text: &str) -> String {
    format(text).unwrap_or_else(|_| text.to_owned())
}

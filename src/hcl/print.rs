//! Blocks to the text of a file. Only what is not plain is lexed for its layout.

use super::block::{Block, Statement};
use super::format::Layout;
use super::interpolation::on_one_line;
use super::traversal::is_only_names;

/// Blocks as a formatted file.
pub fn print<'a>(blocks: impl IntoIterator<Item = &'a Block>) -> String {
    let mut layout = Layout::new();
    for (index, block) in blocks.into_iter().enumerate() {
        if index > 0 {
            layout.blank_line();
        }
        write_block(block, &mut layout);
    }
    layout.finish()
}

fn write_block(block: &Block, layout: &mut Layout) {
    for comment in &block.comments {
        write_comment(comment, layout);
    }
    let mut header = String::with_capacity(80);
    header += &block.kind;
    for label in &block.labels {
        header.extend([" \"", label, "\""]);
    }
    if block.body.iter().all(|it| matches!(it, Statement::Blank)) {
        return layout.line(&(header + " {}"));
    }
    layout.line(&(header + " {"));
    layout.nested(|layout| write_body(&block.body, layout));
    layout.line("}");
}

/// Blank lines end up around nested blocks and between groups, never doubled or at an end.
fn write_body(body: &[Statement], layout: &mut Layout) {
    let (mut wants_gap, mut is_first) = (false, true);
    for statement in body {
        if matches!(statement, Statement::Blank) {
            wants_gap = true;
            continue;
        }
        let is_block = matches!(statement, Statement::Block(_));
        if (wants_gap || is_block) && !is_first {
            layout.blank_line();
        }
        (wants_gap, is_first) = (is_block, false);
        match statement {
            Statement::Argument { name, code } if is_plain(code) => layout.argument(name, code),
            Statement::Argument { name, code } => {
                write_code(&[name, " = ", &on_one_line(code)].concat(), layout)
            }
            Statement::Comment(comment) => write_comment(comment, layout),
            Statement::Block(block) => write_block(block, layout),
            Statement::Blank => {}
        }
    }
}

fn write_comment(comment: &str, layout: &mut Layout) {
    if comment.starts_with('#') {
        layout.line(comment.trim_end());
    } else {
        write_code(comment, layout);
    }
}

/// This fails only on text that does not lex, and each expression was lexed or quoted on its way
/// into a block.
fn write_code(code: &str, layout: &mut Layout) {
    if layout.code(code).is_err() {
        layout.line(code);
    }
}

/// A reference, a string with no code in it, or a list of references on one line, as we write it.
fn is_plain(code: &str) -> bool {
    if let Some(text) = code
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'))
    {
        return !text.bytes().any(|byte| matches!(byte, b'"' | b'{' | b'\n'));
    }
    match code
        .strip_prefix('[')
        .and_then(|rest| rest.strip_suffix(']'))
    {
        Some(items) => items.split([',']).enumerate().all(|(index, item)| {
            item.strip_prefix(if index == 0 { "" } else { " " })
                .is_some_and(is_only_names)
        }),
        None => is_only_names(code),
    }
}

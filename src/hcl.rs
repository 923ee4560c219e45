//! HCL as far as a generator needs it: quoting, a tree of blocks, and the layout of `fmt`.
//!
//! This knows nothing of inventories. It is our own because rendered code is read back for the
//! lock, and a full parser would cost more than everything else together. Code that users write
//! is checked by a full one first.

mod body;
mod check;
mod format;
mod lex;
mod literal;
mod traversal;

pub use body::{Block, Statement, parse, print};
pub use check::{check, expression};
pub use format::format;
pub use lex::{LINK_END, LINK_START};
pub use literal::{
    Piece, heredoc, is_identifier, is_reserved, is_word, key, quote, template, unquote,
};
pub use traversal::{compact, list_items, traversals, variables};

//! HCL as far as a generator needs it: quoting, a tree of blocks, and the layout of `fmt`.
//!
//! This knows nothing of inventories. The parser is our own because all rendered code is read back
//! for the lock, and a full parser would cost more than everything else together. Code that users
//! write is checked by a full one first.

mod block;
mod check;
mod fixed;
mod format;
mod interpolation;
mod lex;
mod literal;
mod name;
mod parse;
mod print;
mod traversal;

pub use block::{Block, Statement};
pub use check::{check, expression};
pub use fixed::{FixedText, fixed_texts};
pub use format::format;
pub use lex::{LINK_END, LINK_START};
pub use literal::{Piece, heredoc, key, quote, template, unquote};
pub use name::{is_identifier, is_reserved, is_word};
pub use parse::{parse, parse_block};
pub use print::print;
pub use traversal::{compact, list_items, object_keys, traversals, variables};

//! The error for a secret, whose text no other finding may show either.

use super::code::Code;
use super::finding::{Diagnostic, error};
use crate::source::Span;

/// `what` is as `secret::found_in` names it.
pub fn leak(what: &str, span: Span) -> Diagnostic {
    let help = match what {
        "a private key" => "give the public half, the file that ends in `.pub`",
        _ => {
            "credentials come from variables (see `auth`); elsewhere, declare a `sensitive` variable and write `{hcl: var.NAME}`"
        }
    };
    error(
        Code::SecretInInventory,
        format!("this looks like {what}, which must not reach generated code"),
    )
    .at(span)
    .help(help)
    .note("if it was ever committed, treat it as leaked")
}

//! Secrets that were written into the inventory.

use crate::backend;
use crate::diagnostic::{Diagnostics, leak};
use crate::secret;
use crate::yaml::{Node, Pair, Value};

/// Reports each secret and takes it out, so that no later message can quote it.
pub fn take_out(document: &Node, diagnostics: &mut Diagnostics) -> Node {
    let document = document.map_children(|section, value| match section {
        Some(section) if &*section.key == "stacks" => {
            value.map_children(|_, stack| take_out_of_backend(stack, diagnostics))
        }
        _ => value.clone(),
    });
    take_out_under(None, &document, diagnostics)
}

/// A backend has rules of its own, which are stricter.
fn take_out_of_backend(stack: &Node, diagnostics: &mut Diagnostics) -> Node {
    stack.map_children(|setting, value| match setting {
        Some(setting) if &*setting.key == "backend" => {
            backend::take_out_secrets(value, diagnostics)
        }
        _ => value.clone(),
    })
}

/// `owner` is the pair whose value `node` is.
fn take_out_under(owner: Option<&Pair>, node: &Node, diagnostics: &mut Diagnostics) -> Node {
    let is_secret_variable = node.flag("sensitive") == Some(true)
        || owner.is_some_and(|owner| secret::is_name(&owner.key));
    node.map_children(|pair, value| {
        let key = pair.map(|pair| &*pair.key);
        let has_secret_key =
            key.is_some_and(secret::is_name) || (is_secret_variable && key == Some("default"));
        match secret_in(value, has_secret_key) {
            Some(what) => {
                diagnostics.push(leak(what, value.span));
                value.with(Value::Invalid)
            }
            None => take_out_under(pair, value, diagnostics),
        }
    })
}

/// What kind of secret a value is, by its own look or else by its key.
fn secret_in(value: &Node, has_secret_key: bool) -> Option<&'static str> {
    if let Some(what) = value.text().and_then(secret::found_in) {
        return Some(what);
    }
    (has_secret_key && can_be_credential(value)).then_some("a credential")
}

fn can_be_credential(value: &Node) -> bool {
    match value.text() {
        // A bucket's user may be called `token`, and then the value is its access.
        Some("" | "read-only" | "read-write") => false,
        Some(_) => value.boolean().is_none(),
        None => value.has("file"),
    }
}

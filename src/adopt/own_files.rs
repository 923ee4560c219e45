//! Reads the `.tf` files that the user keeps in a stack's root, beside the generated ones.

use hcl_edit::Decorate;
use hcl_edit::structure::Block;

use crate::folder::Folder;
use crate::model::Stack;
use crate::names::Address;
use crate::{hcl, limits, render};

/// What those files declare, move or remove. One that cannot be read is left for the engine to report.
pub(super) fn addresses(folder: &dyn Folder, stack: &Stack) -> Vec<Address> {
    let mut addresses = Vec::new();
    for path in folder.find(&stack.folder, "*.tf").unwrap_or_default() {
        // `hcl::check` comes first, to refuse nesting that would stall the parser.
        if let Ok(text) = folder.text(&path, limits::FILE_BYTES)
            && !render::is_generated(&text)
            && hcl::check(&text).is_ok()
            && let Ok(body) = hcl_edit::parser::parse_body(&text)
        {
            addresses.extend(body.blocks().filter_map(address_in));
        }
    }
    addresses
}

fn address_in(block: &Block) -> Option<Address> {
    match (block.ident.as_str(), &block.labels[..]) {
        ("resource", [resource_type, name]) => {
            Some(format!("{}.{}", resource_type.as_str(), name.as_str()).into())
        }
        ("module", [name]) => Some(Address::of_module(name.as_str())),
        ("moved" | "removed", []) => {
            let mut from = block.body.get_attribute("from")?.value.clone();
            // The spaces and comments around it.
            from.decor_mut().clear();
            Some(Address::from(from.to_string()).without_keys())
        }
        _ => None,
    }
}

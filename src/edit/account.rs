//! Adds an account.

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};

use super::changes::Changes;
use super::editor::Editor;
use super::growth;
use super::reading::{Reading, Refusable};
use crate::diagnostic::Diagnostic;
use crate::folder::Overlay;
use crate::inventory;
use crate::yaml::edit::{Edit, YamlEdit};
use crate::yaml::write;

/// The account goes into the file that holds the last one.
pub fn add_account(editor: &mut Editor, key: &str, account: Json) -> Refusable {
    let inventory = &editor.now.inventory;
    let last = inventory
        .accounts
        .last()
        .map_or(inventory.root.span, |pair| pair.span);
    let mut changes = Changes::default();
    changes.push(
        last.file,
        Edit::new(&["accounts", key], YamlEdit::Set(account)),
    );
    growth::add_places(editor, changes, None)
}

/// What is wrong with an account by itself.
pub fn check_account(key: &str, account: Json) -> Vec<Diagnostic> {
    let inventory = json!({"version": 1, "name": "alone", "accounts": {key: account}});
    let files = BTreeMap::from([(inventory::FILE.to_owned(), write::document(&inventory))]);
    match Reading::of(&Overlay {
        files: &files,
        under: None,
    }) {
        Ok(reading) => reading.errors,
        Err(unreadable) => unreadable.diagnostics,
    }
}

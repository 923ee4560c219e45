//! `--user-data`: a file is taken for the rows whose object was given that very text.

use serde_json::json;

use super::choices::UserData;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, error, leak, list, warning};
use crate::estate::{RAW, Row, merge};
use crate::folder::Folder;
use crate::source::Span;
use crate::{limits, secret};

pub(super) const ARGUMENT: &str = "user_data";

/// One such file, read.
pub(super) struct UserDataFile<'a> {
    choice: &'a UserData,
    /// With LF line ends, as `{file}` reads it.
    text: String,
}

impl<'a> UserDataFile<'a> {
    pub fn read(choice: &'a UserData, folder: &dyn Folder) -> Result<Self, Box<Diagnostic>> {
        let path = &choice.path;
        let text = folder.text(path, limits::FILE_BYTES);
        let text = text
            .map_err(|cause| error(Code::UnreadableFile, format!("cannot read {path}: {cause}")))?;
        if let Some(what) = secret::found_in(&text) {
            return Err(leak(what, Span::NONE)
                .note(format!("it is in {path}"))
                .into());
        }
        let text = text.replace("\r\n", "\n");
        Ok(Self { choice, text })
    }

    /// `inventory` is the file that the rows go into, which the path must start from.
    pub fn give(&self, rows: &mut [Row], inventory: &str) {
        let up = "../".repeat(inventory.matches('/').count());
        let field = json!({ARGUMENT: {"file": format!("{up}{}", self.choice.path)}});
        for row in rows
            .iter_mut()
            .filter(|row| self.names(row) && self.fits(row))
        {
            let patch = if row.kind == RAW {
                json!({"args": field})
            } else {
                field.clone()
            };
            merge(&mut row.fields, patch);
        }
    }

    /// Says so if it fits none of the rows that it names, or not all.
    pub fn report(&self, rows: &[Row], diagnostics: &mut Diagnostics) {
        let UserData { entry, path } = self.choice;
        let with_data = rows.iter().filter(|row| has_user_data(row));
        let named: Vec<&Row> = with_data.clone().filter(|row| self.names(row)).collect();
        let others = named.iter().filter(|row| !is_given(row));
        let others = list(others.map(|row| &row.main().address));
        if named.is_empty() {
            let known: Vec<String> = with_data
                .map(|row| format!("{}.{}", row.kind, row.key))
                .collect();
            let message = format!("`{entry}` is no adopted entry that has user data");
            diagnostics.push(
                error(Code::UnknownReference, message)
                    .suggest(entry, known.iter().map(String::as_str)),
            );
        } else if !named.iter().any(|row| self.fits(row)) {
            let message = format!("{path} is not the user data that `{entry}` was given");
            let problem = error(Code::AdoptIgnored, message)
                .note("its hash differs from the state's")
                .help("if the old code filled in a template, give the result")
                .help(
                    "to use this file all the same, adopt without it, and then add it to the entry",
                );
            diagnostics.push(problem);
        } else if !others.is_empty() {
            let message = format!("{path} is not the user data of all of `{entry}`");
            let problem = warning(Code::AdoptIgnored, message)
                .note(format!("its hash differs from that of {others}"))
                .help("give `--user-data` again for each other file");
            diagnostics.push(problem);
        }
    }

    fn names(&self, row: &Row) -> bool {
        let entry = self.choice.entry.as_str();
        let name = entry
            .strip_prefix(&format!("{}.", row.kind))
            .unwrap_or(entry);
        match name.split_once('.') {
            Some((key, copy)) => key == row.key && Some(copy) == row.copy.as_deref(),
            None => name == row.key,
        }
    }

    /// The old code may have read it with other line ends, or with a byte order mark.
    fn fits(&self, row: &Row) -> bool {
        let unmarked = [self.text.clone(), self.text.replace('\n', "\r\n")];
        let marked = unmarked.clone().map(|text| format!("\u{feff}{text}"));
        let mut spellings = unmarked.iter().chain(&marked);
        has_user_data(row) && spellings.any(|text| row.main().was_given(ARGUMENT, text))
    }
}

pub(super) fn has_user_data(row: &Row) -> bool {
    !row.is_lookup() && row.main().has_unread(ARGUMENT)
}

fn is_given(row: &Row) -> bool {
    let args = row.fields.get("args");
    row.fields.contains_key(ARGUMENT) || args.is_some_and(|args| args.get(ARGUMENT).is_some())
}

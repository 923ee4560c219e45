//! The files and local modules that values name.

use std::collections::HashMap;

use smol_str::SmolStr;

use super::miss::Miss;
use crate::diagnostic::{Code, Diagnostic, error, leak};
use crate::folder::{self, Folder};
use crate::source::{Sources, Span};
use crate::{limits, secret};

const RELATIVE: &str = "the path is relative to the file that names it";

pub(super) struct Files<'a> {
    folder: &'a dyn Folder,
    sources: &'a Sources,
    /// Each file is read once, however many items name it.
    read: HashMap<String, Result<SmolStr, Box<Diagnostic>>>,
    /// The text that files and formats have added to the project.
    bytes: usize,
}

impl<'a> Files<'a> {
    pub fn new(folder: &'a dyn Folder, sources: &'a Sources) -> Self {
        Self {
            folder,
            sources,
            read: HashMap::new(),
            bytes: 0,
        }
    }

    pub fn are_too_large(&self) -> bool {
        self.bytes > limits::ITEM_BYTES
    }

    /// The text of the file whose path is written at `span`.
    pub fn text(&mut self, written: &str, span: Span) -> Result<SmolStr, Miss> {
        let path = self.path(written, span);
        let read = self
            .read
            .entry(path)
            .or_insert_with_key(|path| read(self.folder, path, written));
        let text = read.clone().map_err(|problem| problem.at(span))?;
        self.spend(text.len(), span)?;
        Ok(text)
    }

    /// A local module's path, made relative to the project.
    pub fn module(&self, written: &str, span: Span) -> Result<String, Miss> {
        let path = self.path(written, span);
        // `.tf`, `.tf.json` and `.tofu`.
        let code = self.folder.find(&path, "*.t[fo]*");
        if code.is_ok_and(|files| files.is_empty()) {
            let problem = error(
                Code::UnreadableFile,
                format!("there is no module in {path}"),
            );
            return Err(problem.at(span).help(RELATIVE).into());
        }
        Ok(format!("./{path}"))
    }

    /// Counts text against the project's limit. Only the first excess is reported.
    pub fn spend(&mut self, bytes: usize, span: Span) -> Result<(), Miss> {
        if self.are_too_large() {
            return Err(Miss::AlreadyReported);
        }
        self.bytes += bytes;
        if self.are_too_large() {
            let message = format!(
                "with every copy at every site, files and formats add more than {} MiB",
                limits::ITEM_BYTES >> 20
            );
            return Err(error(Code::OverLimit, message).at(span).into());
        }
        Ok(())
    }

    /// The path that is written at `span`, from the project.
    pub fn path(&self, written: &str, span: Span) -> String {
        let source = self.sources.get(span.file);
        folder::beside(source.map_or("", |source| &source.path), written)
    }
}

fn read(folder: &dyn Folder, path: &str, written: &str) -> Result<SmolStr, Box<Diagnostic>> {
    let text = folder.text(path, limits::FILE_BYTES).map_err(|cause| {
        let help = if written.starts_with('~') {
            "`~` is not expanded: copy the file into the project, so that every checkout has it"
        } else {
            RELATIVE
        };
        error(Code::UnreadableFile, format!("cannot read {path}: {cause}")).help(help)
    })?;
    if let Some(what) = secret::found_in(&text) {
        return Err(leak(what, Span::NONE)
            .note(format!("it is in {path}"))
            .into());
    }
    // A checkout with CRLF must give the same code as one without.
    Ok(text.replace("\r\n", "\n").into())
}

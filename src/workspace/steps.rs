//! The order of writes, which makes it safe to stop between any two.
//!
//! The journal comes first, and says which files may be half done. Then each root is made
//! unplannable. The first inventory file to be replaced commits the edit, and the journal holds the
//! rest of it. Replacing the lock commits the approvals: after it the next run needs none to
//! finish. The markers and the journal go last.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;

use crate::writes::{JOURNAL, Journal, Writes, marker_in};
use crate::{inventory, source};

/// The text of a marker. It is not HCL, so an engine stops at it and shows it.
const UNPARSABLE: &str =
    "scaffold was interrupted while it changed this folder: run `scaffold generate` to finish.\n";

const TEMPORARY_ENDING: &str = "scaffold-tmp";

/// One change to the disk. Each starts with a path in the project.
pub enum Step<'a> {
    /// Writes all of the text or none of it, through a temporary file.
    Replace(&'a str, Cow<'a, str>),
    /// Writes in place, which is quicker, but may be stopped halfway.
    Write(&'a str, &'a str),
    /// Puts a marker in a root.
    Mark(String),
    /// Deletes a file, and the folders that this leaves empty.
    Delete(Cow<'a, str>),
}

pub fn steps(writes: &Writes) -> Vec<Step<'_>> {
    let markers: Vec<String> = writes.roots.iter().map(|root| marker_in(root)).collect();
    let journal = Journal::text(writes);
    let needs_journal = !journal.is_empty();
    let mut steps = Vec::new();
    if needs_journal {
        steps.push(Step::Replace(JOURNAL, journal.into()));
    }
    steps.extend(markers.iter().cloned().map(Step::Mark));
    // Once a new project has its inventory, `generate` can find it and finish it.
    let mut inputs: Vec<_> = writes.inputs.iter().collect();
    inputs.sort_by_key(|change| change.path != inventory::FILE);
    for change in inputs {
        if let Some(text) = &change.after {
            steps.push(Step::Replace(&change.path, text.into()));
        }
    }
    for change in &writes.generated {
        steps.push(match &change.after {
            Some(text) => Step::Write(&change.path, text),
            None => Step::Delete(change.path.as_str().into()),
        });
    }
    for marker in markers {
        steps.push(Step::Delete(marker.into()));
    }
    if needs_journal {
        steps.push(Step::Delete(JOURNAL.into()));
    }
    steps
}

/// The name is always the same, so that what a killed run left can be cleared away.
pub fn temporary_for(path: &str) -> String {
    format!("{path}.{TEMPORARY_ENDING}")
}

impl Step<'_> {
    pub fn path(&self) -> &str {
        match self {
            Self::Replace(path, _) | Self::Write(path, _) => path,
            Self::Mark(path) => path,
            Self::Delete(path) => path,
        }
    }

    pub fn run(&self, root: &Path) -> io::Result<()> {
        let path = root.join(self.path());
        match self {
            Self::Replace(_, text) => in_its_folder(&path, || replace(&path, text)),
            Self::Write(_, text) => in_its_folder(&path, || fs::write(&path, text)),
            Self::Mark(_) => mark(&path),
            Self::Delete(_) => {
                remove_if_present(&path)?;
                remove_empty_folders(&path, root);
                Ok(())
            }
        }
    }
}

/// Runs a write, making the folder only if that turns out to be missing.
fn in_its_folder(path: &Path, write: impl Fn() -> io::Result<()>) -> io::Result<()> {
    match (write(), path.parent()) {
        (Err(cause), Some(folder)) if cause.kind() == ErrorKind::NotFound => {
            fs::create_dir_all(folder)?;
            write()
        }
        (result, _) => result,
    }
}

fn mark(path: &Path) -> io::Result<()> {
    // Writing a marker again would empty it for a moment, and an empty file parses.
    if fs::metadata(path).is_ok_and(|marker| marker.len() > 0) {
        return Ok(());
    }
    in_its_folder(path, || fs::write(path, UNPARSABLE))
}

fn replace(path: &Path, text: &str) -> io::Result<()> {
    let temporary = path.with_added_extension(TEMPORARY_ENDING);
    remove_if_present(&temporary)?;
    let result = write_like(path, &temporary, text).and_then(|()| fs::rename(&temporary, path));
    if result.is_err() {
        let _ = fs::remove_file(&temporary);
    }
    result
}

/// Writes a new file with the permissions and the encoding of `original`, if that exists.
fn write_like(original: &Path, path: &Path, text: &str) -> io::Result<()> {
    let mut file = File::create_new(path)?;
    let mut byte_order_mark = Vec::new();
    if let Ok(original) = File::open(original) {
        file.set_permissions(original.metadata()?.permissions())?;
        original.take(3).read_to_end(&mut byte_order_mark)?;
    }
    file.write_all(&source::encode_like(&byte_order_mark, text))?;
    file.sync_all()
}

fn remove_if_present(path: &Path) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(()),
        result => result,
    }
}

/// Goes up from a deleted file, as far as the first folder that still holds something.
fn remove_empty_folders(deleted: &Path, root: &Path) {
    for folder in deleted.ancestors().skip(1) {
        if folder == root || fs::remove_dir(folder).is_err() {
            break;
        }
    }
}

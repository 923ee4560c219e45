//! The order of writes, which makes it safe to stop between any two.
//!
//! The journal comes first, and says which files may be half done. Then each root is made
//! unplannable. Replacing the lock commits the run: before it nothing has changed, and after it
//! the next run needs no approval to finish. The markers and the journal go last.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use crate::plan::{INCOMPLETE, JOURNAL, Plan};
use crate::source;

const UNPARSABLE: &str =
    "scaffold was interrupted while it changed this folder: run `scaffold generate` to finish.\n";

pub enum Step<'a> {
    /// All or nothing, through a temporary file.
    Replace(Cow<'a, str>, Cow<'a, str>),
    Write(Cow<'a, str>, &'a str),
    /// With the folders that this leaves empty.
    Delete(Cow<'a, str>),
}

pub fn steps(plan: &Plan) -> Vec<Step<'_>> {
    let markers: Vec<String> = plan
        .roots
        .iter()
        .map(|root| format!("{root}/{INCOMPLETE}"))
        .collect();
    let journal = markers
        .iter()
        .chain(plan.files.iter().map(|change| &change.path))
        .flat_map(|path| [path, "\n"])
        .collect::<String>();
    let mut steps = Vec::new();
    steps.extend((!markers.is_empty()).then(|| Step::Replace(JOURNAL.into(), journal.into())));
    steps.extend(
        markers
            .iter()
            .map(|marker| Step::Write(marker.clone().into(), UNPARSABLE)),
    );
    steps.extend(plan.records.iter().filter_map(|change| {
        Some(Step::Replace(
            change.path.as_str().into(),
            change.after.as_deref()?.into(),
        ))
    }));
    steps.extend(plan.files.iter().map(|change| match &change.after {
        Some(text) => Step::Write(change.path.as_str().into(), text),
        None => Step::Delete(change.path.as_str().into()),
    }));
    steps.extend(
        markers
            .iter()
            .map(|marker| Step::Delete(marker.clone().into())),
    );
    steps.extend((!markers.is_empty()).then(|| Step::Delete(JOURNAL.into())));
    steps
}

impl Step<'_> {
    pub fn path(&self) -> &str {
        match self {
            Self::Replace(path, _) | Self::Write(path, _) | Self::Delete(path) => path,
        }
    }

    pub fn run(&self, root: &Path) -> io::Result<()> {
        let path = root.join(self.path());
        match self {
            Self::Replace(_, text) => in_its_folder(&path, || replace(&path, text)),
            // Writing a marker again would empty it for a moment, and an empty file parses.
            Self::Write(_, UNPARSABLE)
                if fs::metadata(&path).is_ok_and(|marker| marker.len() > 0) =>
            {
                Ok(())
            }
            Self::Write(_, text) => in_its_folder(&path, || fs::write(&path, text)),
            Self::Delete(_) => {
                remove(&path)?;
                let folders = path
                    .ancestors()
                    .skip(1)
                    .take_while(|folder| *folder != root);
                // The first that is not empty ends this.
                let _ = folders.into_iter().try_for_each(fs::remove_dir);
                Ok(())
            }
        }
    }
}

/// Runs a write, making the folder only if that turns out to be missing.
fn in_its_folder(path: &Path, write: impl Fn() -> io::Result<()>) -> io::Result<()> {
    match (write(), path.parent()) {
        (Err(cause), Some(folder)) if cause.kind() == ErrorKind::NotFound => {
            fs::create_dir_all(folder).and_then(|()| write())
        }
        (result, _) => result,
    }
}

/// Keeps the file's permissions and encoding. The temporary name is fixed, so a killed run's is reused.
fn replace(path: &Path, text: &str) -> io::Result<()> {
    let temporary = path.with_added_extension("scaffold-tmp");
    let write = || {
        let mut file = File::create_new(&temporary)?;
        let mut start = Vec::new();
        if let Ok(original) = File::open(path) {
            file.set_permissions(original.metadata()?.permissions())?;
            io::Read::read_to_end(&mut io::Read::take(original, 3), &mut start)?;
        }
        file.write_all(&source::encode_like(&start, text))?;
        file.sync_all()?;
        fs::rename(&temporary, path)
    };
    remove(&temporary)?;
    write().inspect_err(|_| drop(fs::remove_file(&temporary)))
}

fn remove(path: &Path) -> io::Result<()> {
    fs::remove_file(path).or_else(|cause| {
        if cause.kind() == ErrorKind::NotFound {
            Ok(())
        } else {
            Err(cause)
        }
    })
}
